from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0003_clocks_and_tally_versions"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="seat",
            name="version_named",
            field=models.BooleanField(blank=True, help_text="Whether it was seated as `slug@VERSION`.", null=True),
        ),
        migrations.AddField(
            model_name="table",
            name="block",
            field=models.IntegerField(
                blank=True,
                help_text="If it shared its shuffles with other tables: the `tournament_game` of the first.",
                null=True,
            ),
        ),
        migrations.AlterField(
            model_name="elimination",
            name="card",
            field=models.SmallIntegerField(help_text="The code of the card that they went out with.", null=True),
        ),
        migrations.AlterField(
            model_name="table",
            name="tally_version",
            field=models.SmallIntegerField(default=2, help_text="Of the counters that it is counted in."),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(condition=models.Q(("tally_version__lt", 2)), fields=["id"], name="table_to_recount"),
        ),
    ]
