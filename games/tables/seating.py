"""Who sits at a table, and what they are called there."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from games.bots.names import shown_name, translations_of
from games.players.models import Entry, Player, with_owner, with_version
from games.records.record import LONGEST_NAME
from games.tables.models import Seat

# In English for every reader, since records have it and an import knows it by these words.
OPEN_SEAT = "Open seat"
_FIELDS = (
    "table_id",
    "player_id",
    "player__name",
    "player__qualified_name",
    "player__slug",
    "player__kind",
    "copy",
    "bot_version",
    "version_named",
    "net",
    "place",
)


class Seated(Struct):
    """A seat. `player` is a slug, and null while the seat is open; `net` is in counters. The feed uses `player_id`."""

    seat: int
    name: str
    player: str | None
    kind: str | None
    bot_version: int | None
    net: int | None
    place: int | None
    player_id: str | None

    @property
    def shown_name(self) -> str:
        """For a page or a story, in the reader's language."""
        return shown_name(self.name, self.player)


class Naming(NamedTuple):
    """What a player's name at a table, or in standings, is made from. An open seat has no slug."""

    slug: str
    label: str
    is_person: bool
    named_version: int | None
    copy: int

    @classmethod
    def of(cls, entry: Entry, copy: int) -> "Naming":
        player = entry.player
        return cls(player.slug, player.label, player.kind == Player.Kind.PERSON, entry.named_version, copy)


def copies(entries: Iterable[Entry | None]) -> list[int]:
    """For each entry or open seat, how often it has come so far."""
    seen: Counter[Entry | None] = Counter()
    numbers = []
    for entry in entries:
        seen[entry] += 1
        numbers.append(seen[entry])
    return numbers


def names_together(players: Sequence[Naming]) -> list[str]:
    """A bot has its label. People's names need not differ, so one that clashes here is followed by its owner's.

    So is a name that a built-in bot at this table has in another language.
    """
    names = [_numbered(with_version(each.label, each.named_version), each.copy) for each in players]
    times = Counter(map(str.casefold, names))
    translated = {name for each in players for name in translations_of(each.slug)}
    if len(times) == len(names) and translated.isdisjoint(times):
        return names
    return distinct_names(
        (with_owner(each.label, each.slug), 1)
        if (each.is_person and times[name.casefold()] > 1) or name.casefold() in translated
        else (with_version(each.label, each.named_version), each.copy)
        for each, name in zip(players, names, strict=True)
    )


def _numbered(name: str, copy: int) -> str:
    return name if copy == 1 else f"{name[: LONGEST_NAME - 4]}#{copy}"


def distinct_names(names: Iterable[tuple[str, int]]) -> list[str]:
    """From names and copy numbers to `random`, `random#2`. They differ whatever is given."""
    taken: dict[str, str] = {}
    for name, copy in names:
        number = copy
        while (full := _numbered(name, number)).casefold() in taken:
            number += 1
        taken[full.casefold()] = full
    return list(taken.values())


def seated_at(table_ids: Collection[int]) -> dict[int, list[Seated]]:
    """The seats of each of these tables, in one query."""
    rows: dict[int, list[Any]] = {pk: [] for pk in table_ids}
    seats = Seat.objects.unscoped().filter(table__in=table_ids).order_by("table_id", "number")
    for row in seats.values_list(*_FIELDS, named=True):
        rows[row.table_id].append(row)
    return {table_id: _seated(table_rows) for table_id, table_rows in rows.items()}


def _seated(rows: Sequence[Any]) -> list[Seated]:
    names = names_together(
        [
            Naming(
                row.player__slug or "",
                row.player__qualified_name or row.player__name or OPEN_SEAT,
                row.player__kind == Player.Kind.PERSON,
                row.bot_version if row.version_named else None,
                row.copy,
            )
            for row in rows
        ]
    )
    return [
        Seated(
            seat,
            names[seat],
            row.player__slug,
            row.player__kind,
            row.bot_version,
            row.net,
            row.place,
            row.player_id and str(row.player_id),
        )
        for seat, row in enumerate(rows)
    ]


def names_at(table_id: int) -> list[str]:
    return [seat.name for seat in seated_at([table_id])[table_id]]


def shown_names_at(table_id: int) -> list[str]:
    return [seat.shown_name for seat in seated_at([table_id])[table_id]]


def players_at(table_ids: Collection[int]) -> dict[int, list[Player | None]]:
    players: dict[int, list[Player | None]] = {table_id: [] for table_id in table_ids}
    for seat in (
        Seat.objects.unscoped().filter(table__in=table_ids).select_related("player").order_by("table_id", "number")
    ):
        players[seat.table_id].append(seat.player)
    return players
