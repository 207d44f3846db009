import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("games", "0001_initial"),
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
        migrations.CreateModel(
            name="Schedule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                (
                    "pairing",
                    models.CharField(
                        choices=[("league", "League"), ("knockout", "Knockout")], default="league", max_length=10
                    ),
                ),
                (
                    "table_size",
                    models.PositiveSmallIntegerField(
                        blank=True, help_text="By default the number of entrants where the game allows it, or else 6."
                    ),
                ),
                (
                    "games",
                    models.PositiveIntegerField(
                        help_text="The number of tables in all, which is rounded up to whole blocks."
                    ),
                ),
                (
                    "rank_by",
                    models.CharField(
                        choices=[("mean_net", "Mean Net"), ("win_rate", "Win Rate")], default="mean_net", max_length=10
                    ),
                ),
                (
                    "move_seconds",
                    models.PositiveIntegerField(default=10, help_text="How long a remote bot has for a move."),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("lineup", models.JSONField(help_text="The entrants' player ids, in order.")),
                (
                    "cron",
                    models.CharField(
                        help_text="Minute, hour, day of month, month and day of week, as in `30 2 * * *`.",
                        max_length=200,
                    ),
                ),
                (
                    "timezone",
                    models.CharField(default="UTC", help_text="An IANA name, such as Europe/Stockholm.", max_length=64),
                ),
                ("paused", models.BooleanField(default=False)),
                ("next_run_at", models.DateTimeField(blank=True, db_index=True, null=True)),
                (
                    "created_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("variant", models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="games.variant")),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Tournament",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                (
                    "pairing",
                    models.CharField(
                        choices=[("league", "League"), ("knockout", "Knockout")], default="league", max_length=10
                    ),
                ),
                (
                    "table_size",
                    models.PositiveSmallIntegerField(
                        blank=True, help_text="By default the number of entrants where the game allows it, or else 6."
                    ),
                ),
                (
                    "games",
                    models.PositiveIntegerField(
                        help_text="The number of tables in all, which is rounded up to whole blocks."
                    ),
                ),
                (
                    "rank_by",
                    models.CharField(
                        choices=[("mean_net", "Mean Net"), ("win_rate", "Win Rate")], default="mean_net", max_length=10
                    ),
                ),
                (
                    "move_seconds",
                    models.PositiveIntegerField(default=10, help_text="How long a remote bot has for a move."),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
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
                (
                    "duplicate",
                    models.BooleanField(
                        default=True, help_text="False with a remote bot, which could remember the cards."
                    ),
                ),
                ("seed", models.CharField(blank=True, help_text="By default 128 secret bits.", max_length=200)),
                ("salt", models.CharField(max_length=32)),
                (
                    "occurrence",
                    models.DateTimeField(
                        blank=True, help_text="The time in its schedule that it is the run for.", null=True
                    ),
                ),
                ("starts_at", models.DateTimeField(blank=True, help_text="By default now.")),
                ("started_at", models.DateTimeField(blank=True, null=True)),
                ("ended_at", models.DateTimeField(blank=True, null=True)),
                (
                    "worked_at",
                    models.DateTimeField(
                        blank=True, help_text="When a batch was last claimed or committed.", null=True
                    ),
                ),
                ("stage", models.PositiveSmallIntegerField(default=0)),
                ("games_played", models.PositiveIntegerField(default=0)),
                ("failure", models.TextField(blank=True)),
                (
                    "created_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "schedule",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="runs",
                        to="tournaments.schedule",
                    ),
                ),
                ("variant", models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="games.variant")),
            ],
        ),
        migrations.CreateModel(
            name="Group",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("stage", models.PositiveSmallIntegerField()),
                ("number", models.PositiveSmallIntegerField()),
                ("members", models.JSONField(help_text="Entrant numbers.")),
                ("table_size", models.PositiveSmallIntegerField()),
                ("first_game", models.PositiveIntegerField()),
                ("totals", models.JSONField(default=dict)),
                (
                    "tournament",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="groups",
                        to="tournaments.tournament",
                    ),
                ),
            ],
            options={
                "ordering": ("tournament_id", "stage", "number"),
            },
        ),
        migrations.CreateModel(
            name="Entrant",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveSmallIntegerField()),
                ("copy", models.PositiveSmallIntegerField(help_text="2 for `random#2`.")),
                (
                    "version",
                    models.PositiveIntegerField(
                        blank=True, help_text="Of the bot, pinned when the tournament starts.", null=True
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="entries", to="games.player"
                    ),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entrants",
                        to="tournaments.tournament",
                    ),
                ),
            ],
            options={
                "ordering": ("tournament_id", "number"),
            },
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("first_block", models.PositiveIntegerField()),
                ("blocks", models.PositiveIntegerField()),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("leased_until", models.DateTimeField(blank=True, null=True)),
                ("error", models.TextField(blank=True)),
                (
                    "group",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="batches", to="tournaments.group"
                    ),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="batches",
                        to="tournaments.tournament",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "batches",
            },
        ),
        migrations.AddIndex(
            model_name="tournament",
            index=models.Index(fields=["status", "starts_at"], name="tournament_by_status"),
        ),
        migrations.AddConstraint(
            model_name="tournament",
            constraint=models.UniqueConstraint(fields=("schedule", "occurrence"), name="occurrence_starts_once"),
        ),
        migrations.AddConstraint(
            model_name="group",
            constraint=models.UniqueConstraint(fields=("tournament", "stage", "number"), name="group_once"),
        ),
        migrations.AddConstraint(
            model_name="entrant",
            constraint=models.UniqueConstraint(fields=("tournament", "number"), name="entrant_once"),
        ),
        migrations.AddIndex(
            model_name="batch",
            index=models.Index(fields=["tournament", "id"], name="batch_by_tournament"),
        ),
    ]
