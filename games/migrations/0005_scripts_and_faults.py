import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0004_blocks_and_named_versions"),
    ]

    operations = [
        migrations.RenameModel("PolicyVersion", "BotVersion"),
        migrations.AddField(
            model_name="botversion",
            name="script",
            field=models.TextField(
                blank=True, help_text="For a local class, the text of its file, which is never run."
            ),
        ),
        migrations.AddField(
            model_name="botversion",
            name="trial",
            field=models.JSONField(blank=True, help_text="How a script did when it was uploaded.", null=True),
        ),
        migrations.AddField(
            model_name="player",
            name="private",
            field=models.BooleanField(default=False, help_text="Only its owner may seat, enter or analyse it."),
        ),
        migrations.AddField(
            model_name="table",
            name="bot_clocks",
            field=models.JSONField(editable=False, help_text="The seconds left for each seat's script.", null=True),
        ),
        migrations.AddField(
            model_name="table",
            name="illegal_at",
            field=models.IntegerField(editable=False, help_text="The `seq` at a remote bot's illegal move.", null=True),
        ),
        migrations.AlterField(
            model_name="botversion",
            name="player",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="versions", to="games.player"
            ),
        ),
        migrations.AlterField(
            model_name="botversion",
            name="policy",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name="player",
            name="games",
            field=models.JSONField(
                blank=True, help_text="Those that a script or remote bot plays; empty for all.", null=True
            ),
        ),
        migrations.AlterField(
            model_name="player",
            name="kind",
            field=models.CharField(
                choices=[
                    ("person", "Person"),
                    ("bot", "Built-in or plug-in bot"),
                    ("policy", "Policy bot"),
                    ("script", "Script"),
                    ("remote", "Remote bot"),
                    ("local", "Class from a local file"),
                ],
                default="person",
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="Fault",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField(blank=True, null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[("error", "error"), ("illegal", "illegal"), ("timeout", "timeout")], max_length=10
                    ),
                ),
                (
                    "cause",
                    models.TextField(
                        help_text="A fault that comes again in the same place is counted, and not stored."
                    ),
                ),
                ("count", models.PositiveBigIntegerField(default=1)),
                ("message", models.TextField()),
                ("line", models.PositiveIntegerField(blank=True, null=True)),
                ("traceback", models.TextField(blank=True)),
                ("printed", models.TextField(blank=True)),
                ("view", models.TextField(help_text="As JSON. A JSON column would not keep its fields in order.")),
                ("table_id", models.BigIntegerField(blank=True, null=True)),
                ("tournament_id", models.BigIntegerField(blank=True, null=True)),
                ("experiment_id", models.BigIntegerField(blank=True, null=True)),
                ("in_others_experiment", models.BooleanField(default=False)),
                ("tournament_game", models.IntegerField(blank=True, null=True)),
                ("seq", models.IntegerField(blank=True, help_text="Of the move that it was asked for.", null=True)),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="faults",
                        to="games.player",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["player", "kind", "id"], name="fault_by_player")],
            },
        ),
    ]
