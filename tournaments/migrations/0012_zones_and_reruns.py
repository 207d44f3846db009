from datetime import UTC, datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.db import migrations, models
from django.db.models import Value
from django.db.models.functions import Cast, Concat, Least


def give_clubs_their_zones(apps: Any, schema_editor: object) -> None:
    """That of its latest season that has one, and of a season of people if it can."""
    seasons = apps.get_model("tournaments", "Season").objects
    chosen = seasons.exclude(timezone="UTC").order_by("kind", "pk")
    for club_id, zone in dict(chosen.values_list("club_id", "timezone")).items():
        apps.get_model("games", "Space").objects.filter(pk=club_id).update(timezone=zone)
        seasons.filter(club=club_id, kind="people", timezone=zone).update(timezone="")
        date_live_games(apps, club_id, ZoneInfo(zone))
    seasons.filter(kind="people", timezone="UTC", club__timezone="").update(timezone="")


def date_live_games(apps: Any, club_id: int, zone: ZoneInfo) -> None:
    """Their times are written in UTC. Where that shows the wrong day or evening, they get the club's offset."""

    def night_of(moment: datetime) -> object:
        return moment.date(), moment.hour < 5

    tables = apps.get_model("games", "Table").objects
    for pk, moment in list(tables.filter(space=club_id, origin="live").values_list("pk", "played_from")):
        if moment and night_of(there := moment.astimezone(zone)) != night_of(moment.astimezone(UTC)):
            key = int(f"{there:%Y%m%d}") * 10**10 + pk
            tables.filter(pk=pk).update(
                played_at=there.isoformat(), history_key=key, tally_version=Least("tally_version", 2)
            )
            for name in ("Seat", "Deal", "Swap", "Elimination"):
                apps.get_model("games", name).objects.filter(table=pk).update(history_key=key)


def mark_the_demo(apps: Any, schema_editor: object) -> None:
    demo = apps.get_model("tournaments", "Tournament").objects.filter(
        pk=1, name="Demo league", games=600, space=0, created_by=None
    )
    if demo.update(demo=True):
        title = Concat(Value("Demo league, game "), Cast("tournament_game", models.CharField()))
        apps.get_model("games", "Table").objects.filter(tournament_id=1).update(title=title)


def empty_the_sums(apps: Any, schema_editor: object) -> None:
    """They are made anew after the migrations, with cancelled tournaments in them, and reruns out of the statistics."""
    apps.get_model("tournaments", "Tournament").objects.update(summed=False)
    for name in ("Ladder", "ScheduleSums"):
        apps.get_model("tournaments", name).objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0023_days"),
        ("tournaments", "0011_stored_reasons"),
    ]
    # That one indexes the titles and the history keys that this one gives.
    run_before = [("games", "0029_sources")]

    operations = [
        migrations.AddField(
            model_name="tournament",
            name="demo",
            field=models.BooleanField(
                default=False, editable=False, help_text="It was made to give a new site something to show."
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="fingerprint",
            field=models.CharField(
                blank=True,
                editable=False,
                help_text="Once it has started: a hash of all that decides its games.",
                max_length=32,
            ),
        ),
        migrations.AlterField(
            model_name="season",
            name="timezone",
            field=models.CharField(
                blank=True,
                help_text="Of its start, its end and its cron line. Empty for its club's.",
                max_length=64,
                verbose_name="time zone",
            ),
        ),
        migrations.AddIndex(
            model_name="tournament",
            index=models.Index(fields=["fingerprint"], name="tournament_by_fingerprint"),
        ),
        migrations.AddIndex(
            model_name="tournament",
            index=models.Index(condition=models.Q(("demo", True)), fields=["id"], name="demo_tournament"),
        ),
        migrations.DeleteModel(
            name="LadderEntry",
        ),
        migrations.RunPython(give_clubs_their_zones),
        migrations.RunPython(mark_the_demo),
        migrations.RunPython(empty_the_sums),
    ]
