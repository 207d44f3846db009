"""Who sits at a table, and what they are called there."""

from collections import Counter
from collections.abc import Collection, Iterable

from msgspec import Struct

from games.models import Seat
from games.records.record import LONGEST_NAME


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
    rows: dict[int, list[tuple[str | None, int, str | None, str | None, int | None, int | None, int | None]]] = {
        pk: [] for pk in table_ids
    }
    seats = Seat.objects.filter(table__in=table_ids).order_by("table_id", "number")
    for row in seats.values_list(
        "table_id", "player__name", "copy", "player__slug", "player__kind", "bot_version", "net", "place"
    ):
        rows[row[0]].append(row[1:])
    seated = {}
    for table_id, table_rows in rows.items():
        names = distinct_names([(row[0] or "Open seat", row[1]) for row in table_rows])
        seated[table_id] = [Seated(seat, names[seat], *row[2:]) for seat, row in enumerate(table_rows)]
    return seated


def names_at(table_id: int) -> list[str]:
    return [seat.name for seat in seated_at([table_id])[table_id]]
