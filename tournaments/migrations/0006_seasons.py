import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0009_count_by_owner"),
        ("tournaments", "0005_copies_of_one_bot"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Placing",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("copy", models.PositiveSmallIntegerField(default=1, help_text="2 for `random#2`.")),
                ("version", models.PositiveIntegerField(blank=True, null=True)),
                ("version_named", models.BooleanField(default=False)),
                ("left_out", models.TextField(blank=True, help_text="Why it could not play.")),
                ("rank", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("games", models.PositiveIntegerField(default=0)),
                ("wins", models.PositiveIntegerField(default=0)),
                ("net", models.BigIntegerField(default=0, help_text="In counters.")),
                ("faults", models.PositiveBigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="PlannedGame",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("date", models.DateField()),
                ("sitting", models.PositiveSmallIntegerField()),
                ("number", models.PositiveSmallIntegerField(help_text="Of its table in the room.")),
            ],
            options={
                "ordering": ("date", "sitting", "number"),
            },
        ),
        migrations.CreateModel(
            name="PlannedSeat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveSmallIntegerField(help_text="The last deals first.")),
            ],
            options={
                "ordering": ("number",),
            },
        ),
        migrations.CreateModel(
            name="Round",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveSmallIntegerField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("finished", "Finished"),
                            ("skipped", "Skipped"),
                            ("cancelled", "Cancelled"),
                            ("failed", "Failed"),
                        ],
                        max_length=10,
                    ),
                ),
                ("reason", models.TextField(blank=True, help_text="Why it was skipped, or failed.")),
                ("started_at", models.DateTimeField(auto_now_add=True)),
                ("ended_at", models.DateTimeField(blank=True, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Season",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("kind", models.CharField(choices=[("bots", "Bots"), ("people", "People")], max_length=10)),
                ("starts_on", models.DateField(blank=True, null=True)),
                ("ends_on", models.DateField(blank=True, null=True)),
                ("timezone", models.CharField(default="UTC", max_length=64)),
                (
                    "points",
                    models.JSONField(
                        blank=True, default=list, help_text="By place. Empty for the number of entrants, and down."
                    ),
                ),
                ("best_of", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("games", models.PositiveIntegerField(blank=True, help_text="In each round.", null=True)),
                ("table_size", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("house_bots", models.JSONField(blank=True, default=list, help_text="As a schedule's lineup.")),
                ("cron", models.CharField(blank=True, max_length=200)),
                ("next_round_at", models.DateTimeField(blank=True, db_index=True, null=True)),
                (
                    "open_games",
                    models.BooleanField(
                        default=False, help_text="Whether its seeds and games are public once it has ended."
                    ),
                ),
                (
                    "ends_at",
                    models.DateTimeField(
                        blank=True, db_index=True, help_text="Until it has ended: when it will.", null=True
                    ),
                ),
                ("ended_at", models.DateTimeField(blank=True, help_text="When it was ended for good.", null=True)),
            ],
        ),
        migrations.CreateModel(
            name="SeasonEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "named_version",
                    models.PositiveIntegerField(blank=True, help_text="Empty for its latest.", null=True),
                ),
                ("entered_at", models.DateTimeField(auto_now=True)),
            ],
            options={
                "verbose_name_plural": "season entries",
            },
        ),
        migrations.AddField(
            model_name="tournament",
            name="club",
            field=models.ForeignKey(
                blank=True,
                help_text="If it is a season's round.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="tournaments",
                to="games.club",
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="sealed",
            field=models.BooleanField(default=False, help_text="Its seed and games stay secret after it has ended."),
        ),
        migrations.AddField(
            model_name="tournament",
            name="weight",
            field=models.PositiveSmallIntegerField(
                default=0, help_text="How many games of its creator's allowance each one takes."
            ),
        ),
        migrations.AddIndex(
            model_name="tournament",
            index=models.Index(
                condition=models.Q(("weight__gt", 0)), fields=["created_by", "created_at"], name="round_by_day"
            ),
        ),
        migrations.AddField(
            model_name="placing",
            name="player",
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="games.player"),
        ),
        migrations.AddField(
            model_name="plannedgame",
            name="table",
            field=models.ForeignKey(
                blank=True,
                db_constraint=False,
                db_index=False,
                help_text="If it was opened live. It may have been removed since.",
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="games.table",
            ),
        ),
        migrations.AddField(
            model_name="plannedgame",
            name="variant",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="planned_games", to="games.variant"
            ),
        ),
        migrations.AddField(
            model_name="plannedseat",
            name="game",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="seats", to="tournaments.plannedgame"
            ),
        ),
        migrations.AddField(
            model_name="plannedseat",
            name="player",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="games.player"),
        ),
        migrations.AddField(
            model_name="round",
            name="tournament",
            field=models.OneToOneField(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="round",
                to="tournaments.tournament",
            ),
        ),
        migrations.AddField(
            model_name="placing",
            name="round",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="placings", to="tournaments.round"
            ),
        ),
        migrations.AddField(
            model_name="season",
            name="club",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="seasons", to="games.club"
            ),
        ),
        migrations.AddField(
            model_name="season",
            name="created_by",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="season",
            name="variant",
            field=models.ForeignKey(
                blank=True,
                help_text="For people it may be empty: all games count.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                to="games.variant",
            ),
        ),
        migrations.AddField(
            model_name="round",
            name="season",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="rounds",
                to="tournaments.season",
            ),
        ),
        migrations.AddField(
            model_name="plannedgame",
            name="season",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="planned_games",
                to="tournaments.season",
            ),
        ),
        migrations.AddField(
            model_name="seasonentry",
            name="member",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="seasonentry",
            name="player",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="games.player"),
        ),
        migrations.AddField(
            model_name="seasonentry",
            name="season",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="entries",
                to="tournaments.season",
            ),
        ),
        migrations.AddConstraint(
            model_name="round",
            constraint=models.UniqueConstraint(fields=("season", "number"), name="round_once"),
        ),
        migrations.AddConstraint(
            model_name="plannedgame",
            constraint=models.UniqueConstraint(fields=("season", "date", "sitting", "number"), name="planned_once"),
        ),
        migrations.AddConstraint(
            model_name="seasonentry",
            constraint=models.UniqueConstraint(fields=("season", "member"), name="one_entry_a_member"),
        ),
    ]
