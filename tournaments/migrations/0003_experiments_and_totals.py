import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0002_absent_entrants"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="FaultyGame",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "tournament", "number", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("format", models.SmallIntegerField()),
                ("events", models.TextField()),
                (
                    "tournament",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="faulty_games",
                        to="tournaments.tournament",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="batch",
            name="stop",
            field=models.PositiveIntegerField(default=0, help_text="The first block that is past the end."),
        ),
        migrations.AddField(
            model_name="batch",
            name="stride",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="entrant",
            name="version_named",
            field=models.BooleanField(default=False, help_text="Whether it was entered as `slug@VERSION`."),
        ),
        migrations.AddField(
            model_name="schedule",
            name="keep",
            field=models.CharField(
                choices=[("games", "Games"), ("totals", "Totals")],
                default="games",
                help_text="With totals no game is stored, and any can be played again.",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="keep",
            field=models.CharField(
                choices=[("games", "Games"), ("totals", "Totals")],
                default="games",
                help_text="With totals no game is stored, and any can be played again.",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="pairing_version",
            field=models.PositiveSmallIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="tournament",
            name="rules_version",
            field=models.PositiveSmallIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="tournament",
            name="shuffle_version",
            field=models.PositiveSmallIntegerField(default=1),
        ),
        migrations.AlterField(
            model_name="batch",
            name="group",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="batches", to="tournaments.group"
            ),
        ),
        migrations.AlterField(
            model_name="batch",
            name="tournament",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="batches",
                to="tournaments.tournament",
            ),
        ),
        migrations.AlterField(
            model_name="schedule",
            name="lineup",
            field=models.JSONField(
                help_text="The entrants' player ids, in order. One in a named version is [id, version]."
            ),
        ),
        migrations.CreateModel(
            name="Checksums",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "tournament", "first_game", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("first_game", models.PositiveIntegerField()),
                ("digits", models.TextField(help_text="A few hexadecimal digits for each block.")),
                (
                    "tournament",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="checksums",
                        to="tournaments.tournament",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "checksums",
            },
        ),
        migrations.CreateModel(
            name="Experiment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("scheduled", "Scheduled"),
                            ("running", "Running"),
                            ("finished", "Finished"),
                            ("cancelled", "Cancelled"),
                            ("failed", "Failed"),
                        ],
                        default="scheduled",
                        max_length=10,
                    ),
                ),
                ("started_at", models.DateTimeField(blank=True, null=True)),
                ("ended_at", models.DateTimeField(blank=True, null=True)),
                (
                    "worked_at",
                    models.DateTimeField(
                        blank=True, help_text="When a batch was last claimed or committed.", null=True
                    ),
                ),
                ("games_played", models.PositiveIntegerField(default=0)),
                ("failure", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("kind", models.CharField(choices=[("bots", "Bots"), ("rules", "Rules")], max_length=10)),
                ("name", models.TextField()),
                (
                    "design",
                    models.JSONField(help_text="All that decides its games, with every option and each bot's version."),
                ),
                ("games", models.PositiveIntegerField(help_text="The most that it will play.")),
                (
                    "weight",
                    models.PositiveSmallIntegerField(
                        default=1, help_text="How many games of the allowance each one takes."
                    ),
                ),
                ("sums", models.JSONField(default=dict, help_text="Over the unbroken run of batches from the first.")),
                (
                    "waiting",
                    models.JSONField(
                        default=dict, help_text="By first block, the sums of batches that came before their turn."
                    ),
                ),
                ("result", models.JSONField(blank=True, null=True)),
                (
                    "trace",
                    models.JSONField(
                        default=list, help_text="The difference and its interval, at some points on the way."
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="experiments",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="batch",
            name="experiment",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="batches",
                to="tournaments.experiment",
            ),
        ),
        migrations.AddIndex(
            model_name="batch",
            index=models.Index(fields=["experiment", "id"], name="batch_by_experiment"),
        ),
        migrations.AddIndex(
            model_name="experiment",
            index=models.Index(fields=["owner", "id"], name="experiment_by_owner"),
        ),
        migrations.AddIndex(
            model_name="experiment",
            index=models.Index(fields=["owner", "created_at"], name="experiment_by_day"),
        ),
        migrations.AddIndex(
            model_name="experiment",
            index=models.Index(fields=["status"], name="experiment_by_status"),
        ),
    ]
