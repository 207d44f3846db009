"""Who sits at a table, and what they are called there."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from msgspec import Struct

from games.models import Seat
from games.models.players import with_version
from games.records.record import LONGEST_NAME

OPEN_SEAT = "Open seat"
_FIELDS = (
    "table_id",
    "player__name",
    "player__slug",
    "player__kind",
    "copy",
    "bot_version",
    "version_named",
    "net",
    "place",
)


class Seated(Struct):
    """A seat. `player` is a slug, and null while the seat is open; `net` is in counters."""

    seat: int
    name: str
    player: str | None
    kind: str | None
    bot_version: int | None
    net: int | None
    place: int | None


def copies(names: Iterable[str]) -> list[int]:
    """For each name, how often it has come so far."""
    seen: Counter[str] = Counter()
    numbers = []
    for name in map(str.casefold, names):
        seen[name] += 1
        numbers.append(seen[name])
    return numbers


def distinct_names(names: Iterable[tuple[str, int]]) -> list[str]:
    """From names and copy numbers to `random`, `random#2`. They differ even if a player has been renamed."""
    taken: dict[str, str] = {}
    for name, copy in names:
        number = copy
        while (full := name if number == 1 else f"{name[: LONGEST_NAME - 4]}#{number}").casefold() in taken:
            number += 1
        taken[full.casefold()] = full
    return list(taken.values())


def seated_at(table_ids: Collection[int]) -> dict[int, list[Seated]]:
    """The seats of each of these tables, in one query."""
    rows: dict[int, list[Any]] = {pk: [] for pk in table_ids}
    seats = Seat.objects.filter(table__in=table_ids).order_by("table_id", "number")
    for row in seats.values_list(*_FIELDS, named=True):
        rows[row.table_id].append(row)
    return {table_id: _seated(table_rows) for table_id, table_rows in rows.items()}


def _seated(rows: Sequence[Any]) -> list[Seated]:
    names = distinct_names(
        [
            (with_version(row.player__name or OPEN_SEAT, row.bot_version if row.version_named else None), row.copy)
            for row in rows
        ]
    )
    return [
        Seated(seat, names[seat], row.player__slug, row.player__kind, row.bot_version, row.net, row.place)
        for seat, row in enumerate(rows)
    ]


def names_at(table_id: int) -> list[str]:
    return [seat.name for seat in seated_at([table_id])[table_id]]
