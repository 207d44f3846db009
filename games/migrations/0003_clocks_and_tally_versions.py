from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0002_append_only_log"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="player",
            name="player_name_once_for_an_owner",
        ),
        migrations.RemoveField(
            model_name="player",
            name="missed_since",
        ),
        migrations.RemoveField(
            model_name="table",
            name="exit_count",
        ),
        migrations.RemoveField(
            model_name="table",
            name="swap_count",
        ),
        migrations.AddField(
            model_name="table",
            name="bot_states",
            field=models.JSONField(editable=False, help_text="Of each seat's generator, between moves.", null=True),
        ),
        migrations.AddField(
            model_name="table",
            name="tally_version",
            field=models.SmallIntegerField(default=1, help_text="Of the counters that it is counted in."),
        ),
        migrations.AddConstraint(
            model_name="player",
            constraint=models.UniqueConstraint(
                fields=("owner", "name_key", "kind"), name="player_name_once_for_a_kind"
            ),
        ),
    ]
