import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0005_scripts_and_faults"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Alias",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("name_key", models.TextField(db_index=True)),
                ("slug", models.CharField(blank=True, max_length=220, null=True, unique=True)),
            ],
            options={
                "verbose_name_plural": "aliases",
            },
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("replaced_at", models.DateTimeField(auto_now_add=True)),
                ("first_seq", models.IntegerField(help_text="Of its entry in the log.")),
                ("heading", models.JSONField()),
                ("unplayed", models.TextField(blank=True)),
                ("content_hash", models.CharField(db_index=True, max_length=32)),
            ],
        ),
        migrations.CreateModel(
            name="RevisionSeat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.SmallIntegerField()),
                ("removed_name", models.CharField(blank=True, help_text="Once the player is removed.", max_length=100)),
            ],
        ),
        migrations.AddField(
            model_name="table",
            name="may_correct",
            field=models.BigIntegerField(
                blank=True,
                help_text="The table that this import resembled, if nobody said whether it corrects it.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="table",
            name="revision",
            field=models.IntegerField(blank=True, help_text="2 after the first correction.", null=True),
        ),
        migrations.AddField(
            model_name="table",
            name="unplayed",
            field=models.TextField(
                blank=True,
                help_text="As JSON, an import's deals from the one that hangs on a card nobody saw.",
                null=True,
            ),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(
                condition=models.Q(("origin", "import")), fields=["content_hash"], name="table_by_content"
            ),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(
                condition=models.Q(("exported_id__gt", "")), fields=["exported_id"], name="table_by_exported_id"
            ),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(
                condition=models.Q(("origin", "import")), fields=["owner", "id"], name="table_imported_by"
            ),
        ),
        migrations.AddField(
            model_name="alias",
            name="player",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="aliases", to="games.player"
            ),
        ),
        migrations.AddField(
            model_name="revision",
            name="table",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="revisions", to="games.table"
            ),
        ),
        migrations.AddField(
            model_name="revisionseat",
            name="player",
            field=models.ForeignKey(
                blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="games.player"
            ),
        ),
        migrations.AddField(
            model_name="revisionseat",
            name="revision",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="seats", to="games.revision"
            ),
        ),
        migrations.AddConstraint(
            model_name="revision",
            constraint=models.UniqueConstraint(fields=("table", "number"), name="revision_once"),
        ),
    ]
