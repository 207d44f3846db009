"""A copy's number once counted players of one name. Now it counts the seats of one player."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from django.db import migrations


def renumbered(rows: list[Any], version_field: str) -> Iterator[tuple[Any, int | None, int]]:
    """The rows whose number is wrong, each with the version that it named and its right number."""
    seen = Counter[tuple[int, int | None]]()
    for row in rows:
        key = row.player_id, getattr(row, version_field) if row.version_named else None
        seen[key] += 1
        if seen[key] != row.copy:
            yield row, key[1], seen[key]


def renumber(apps: Any, schema_editor: object) -> None:
    entrants, seats = apps.get_model("tournaments", "Entrant").objects, apps.get_model("games", "Seat").objects
    for tournament_id in set(entrants.filter(copy__gt=1).values_list("tournament_id", flat=True)):
        lineup = list(entrants.filter(tournament_id=tournament_id).order_by("number"))
        for entrant, version, copy in renumbered(lineup, "version"):
            own = seats.filter(table__tournament_id=tournament_id, player=entrant.player_id, copy=entrant.copy)
            own = own.filter(version_named=True, bot_version=version) if version else own.exclude(version_named=True)
            own.update(copy=copy)
            entrants.filter(pk=entrant.pk).update(copy=copy)
    live = seats.filter(table__origin="live").exclude(player=None)
    for table_id in set(live.filter(copy__gt=1).values_list("table_id", flat=True)):
        for seat, _, copy in renumbered(list(live.filter(table=table_id).order_by("copy", "number")), "bot_version"):
            seats.filter(table=table_id, number=seat.number).update(copy=copy)


class Migration(migrations.Migration):
    dependencies = [("games", "0007_labels"), ("tournaments", "0004_blocks_of_stored_games")]

    operations = [migrations.RunPython(renumber, migrations.RunPython.noop)]
