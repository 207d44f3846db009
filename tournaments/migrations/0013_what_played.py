"""Schedules and seating plans keep the table size that was asked for, and bots get totals of their unstored games."""

import django.db.models.deletion
from django.db import migrations, models
from django.db.migrations.state import StateApps

from games.rules.registry import GAMES
from tournaments.scoring.pairing import default_table_size


def empty_default_sizes(apps: StateApps, _schema_editor: object) -> None:
    """An empty size was stored as the default. Any other may have been chosen, and stays."""
    schedules = apps.get_model("tournaments", "Schedule")._base_manager
    for key, size, game, lineup in list(schedules.values_list("pk", "table_size", "variant__game", "lineup")):
        if size == default_table_size(GAMES[game].default_rules, len(lineup)):
            schedules.filter(pk=key).update(table_size=None)


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0012_zones_and_reruns")]

    operations = [
        migrations.AddField(
            model_name="tournament",
            name="in_unstored_totals",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AlterField(
            model_name="schedule",
            name="table_size",
            field=models.PositiveSmallIntegerField(
                blank=True,
                help_text="If it is empty, it follows the entrants: one table for all where the game allows it, or "
                "else 6. A knockout shares its entrants out evenly, so its tables may have other sizes.",
                null=True,
                verbose_name="seats at a table",
            ),
        ),
        migrations.AddField(
            model_name="plannedgame",
            name="most_seats",
            field=models.PositiveSmallIntegerField(blank=True, help_text="As it was asked for, if known.", null=True),
        ),
        migrations.CreateModel(
            name="UnstoredTotal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("space_id", models.BigIntegerField()),
                ("variant_id", models.BigIntegerField()),
                ("latest_id", models.BigIntegerField(help_text="Of the tournaments.")),
                ("tournaments", models.PositiveIntegerField(default=0)),
                ("games", models.PositiveBigIntegerField(default=0)),
                ("wins", models.PositiveBigIntegerField(default=0)),
                ("net", models.BigIntegerField(default=0, help_text="In counters.")),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="games.player"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("player", "space_id", "variant_id"), name="unstored_once")
                ]
            },
        ),
        migrations.RunPython(empty_default_sizes),
    ]
