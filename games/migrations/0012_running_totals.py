import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("games", "0011_history_in_the_feed"),
    ]

    operations = [
        migrations.CreateModel(
            name="Activity",
            fields=[
                ("player_id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("games", models.BigIntegerField()),
                ("deals", models.BigIntegerField()),
            ],
            options={
                "verbose_name_plural": "activities",
            },
        ),
        migrations.CreateModel(
            name="Door",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("seen_at", models.DateTimeField()),
                (
                    "held",
                    models.JSONField(
                        default=list, help_text="The ids of the tables whose move came in time, and is being made."
                    ),
                ),
                (
                    "given_back_until",
                    models.DateTimeField(help_text="The end of the last outage that it made up for.", null=True),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Edition",
            fields=[
                (
                    "owner",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("number", models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Total",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("player_id", models.BigIntegerField()),
                (
                    "origin",
                    models.CharField(
                        choices=[("live", "Live"), ("tournament", "Tournament"), ("import", "Import")], max_length=10
                    ),
                ),
                ("size", models.SmallIntegerField()),
                ("stake", models.SmallIntegerField()),
                ("counts", models.JSONField(default=dict)),
                (
                    "owner_id",
                    models.BigIntegerField(help_text="Of the tables, or 0 for all tables, whoever owns them."),
                ),
            ],
        ),
        migrations.AddField(
            model_name="heartbeat",
            name="disk_full_at",
            field=models.DateTimeField(help_text="When a worker last had no room for its results.", null=True),
        ),
        migrations.AddIndex(
            model_name="tally",
            index=models.Index(
                condition=models.Q(("tournament_id__gt", 0)), fields=["tournament_id"], name="tally_by_tournament"
            ),
        ),
        migrations.AddIndex(
            model_name="tally",
            index=models.Index(fields=["day"], name="tally_by_day"),
        ),
        migrations.AddIndex(
            model_name="activity",
            index=models.Index(fields=["games", "player_id"], name="activity_by_games"),
        ),
        migrations.AddField(
            model_name="total",
            name="ruleset",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="games.ruleset"
            ),
        ),
        migrations.AddConstraint(
            model_name="total",
            constraint=models.UniqueConstraint(
                fields=("owner_id", "player_id", "origin", "ruleset", "size", "stake"), name="total_once"
            ),
        ),
    ]
