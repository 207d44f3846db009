"""The results of the latest finished games, for the figures that no running total can give."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from games.common import limits
from games.common.finishes import Finish
from games.players.models import Player
from games.tables.history_keys import day_in, id_in
from games.tables.models import Seat, Table
from games.tables.search import Search


class Result(NamedTuple):
    """It has a `day` only if that is sure."""

    day: date | None
    stake: int
    finishes: Sequence[Finish]


class Latest(NamedTuple):
    """The latest game is first. It is `limited` if there are earlier ones."""

    games: Sequence[Result]
    limited: bool


def games(search: Search) -> Latest:
    found = search.latest_finished(limits.RECENT_GAMES)
    return Latest(results(found[: limits.RECENT_GAMES]), limited=len(found) > limits.RECENT_GAMES)


def with_player(history_keys: Sequence[int], player: Player) -> list[int]:
    """Those of the games that this player was in."""
    seats = Seat.objects.unscoped().filter(player=player, history_key__in=history_keys)
    return list(seats.values_list("history_key", flat=True).distinct())


def results(history_keys: Sequence[int]) -> list[Result]:
    """In the order of the keys, which must have come from a `Search`: that is where the reader is checked."""
    ids = list(map(id_in, history_keys))
    finishes: defaultdict[int, list[Finish]] = defaultdict(list)
    # A filter on players here would tempt the database to read all of their seats.
    seats = Seat.objects.unscoped().filter(table_id__in=ids).values_list("table_id", "player_id", "place", "net")
    for table_id, *finish in seats:
        finishes[table_id].append(Finish._make(finish))
    tables = list(Table.objects.unscoped().filter(pk__in=ids).values_list("pk", "stake", "latest_day"))
    stakes, unsure = {pk: stake for pk, stake, _ in tables}, {pk for pk, _, latest in tables if latest}
    # A game may have been removed, or corrected to an unfinished one, since its key was read.
    return [
        Result(None if pk in unsure else day_in(key), stakes[pk], finishes[pk])
        for key, pk in zip(history_keys, ids, strict=True)
        if pk in stakes and all(each.place for each in finishes[pk])
    ]
