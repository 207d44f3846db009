import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0012_running_totals"),
        ("tournaments", "0007_history_in_the_feed"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Ladder",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("club_id", models.BigIntegerField(help_text="Whose rounds they are; 0 for all other tournaments.")),
                (
                    "variants",
                    models.JSONField(default=dict, help_text="How many of its tournaments each variant has, by id."),
                ),
                ("sums", models.TextField(blank=True)),
                (
                    "digest",
                    models.CharField(
                        blank=True, help_text="Of the sums, to know a fit by that is remembered.", max_length=32
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LadderEntry",
            fields=[
                (
                    "tournament",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="tournaments.tournament",
                    ),
                ),
                (
                    "fingerprint",
                    models.CharField(help_text="Of its ladder, seed, pairing, table size and bots.", max_length=32),
                ),
                ("games", models.PositiveIntegerField()),
                ("stake", models.PositiveIntegerField()),
            ],
            options={
                "verbose_name_plural": "ladder entries",
            },
        ),
        migrations.CreateModel(
            name="ScheduleSums",
            fields=[
                (
                    "schedule",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="tournaments.schedule",
                    ),
                ),
                ("series", models.JSONField(default=dict)),
            ],
            options={
                "verbose_name_plural": "schedule sums",
            },
        ),
        migrations.AddField(
            model_name="schedule",
            name="keep_runs",
            field=models.PositiveIntegerField(
                blank=True,
                help_text="How many of the latest runs keep their games. The others keep their standings. By default all.",
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(10000),
                ],
            ),
        ),
        migrations.AddField(
            model_name="schedule",
            name="skip_while_running",
            field=models.BooleanField(
                default=False, help_text="Leave out a run that falls due while an earlier one has not ended."
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="games_removed",
            field=models.BooleanField(default=False, help_text="Its schedule keeps only later runs' games."),
        ),
        migrations.AddField(
            model_name="tournament",
            name="summed",
            field=models.BooleanField(
                default=False, help_text="Whether it is in its ladder's and its schedule's sums."
            ),
        ),
        migrations.AddIndex(
            model_name="tournament",
            index=models.Index(fields=["schedule", "id"], name="run_by_schedule"),
        ),
        migrations.AddIndex(
            model_name="tournament",
            index=models.Index(condition=models.Q(("summed", False)), fields=["schedule", "id"], name="run_not_summed"),
        ),
        migrations.AddIndex(
            model_name="tournament",
            index=models.Index(
                condition=models.Q(("games_removed", False), ("keep", "games")),
                fields=["schedule", "id"],
                name="run_with_games",
            ),
        ),
        migrations.AddField(
            model_name="ladder",
            name="ruleset",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="games.ruleset"
            ),
        ),
        migrations.AddIndex(
            model_name="ladderentry",
            index=models.Index(fields=["fingerprint", "games", "stake", "tournament"], name="entry_by_length"),
        ),
        migrations.AddConstraint(
            model_name="ladder",
            constraint=models.UniqueConstraint(fields=("club_id", "ruleset"), name="ladder_once"),
        ),
    ]
