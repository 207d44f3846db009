"""Adding to the rows of tallies and totals. Whoever writes here holds the lock on the tallies."""

import json
import logging
import operator
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec
from django.db.models import Q, TextField
from django.db.models.functions import Cast

from games.site.db import bulk
from games.site.scopes import VISITOR
from games.spaces.models import Space
from games.stats.models import ALL_PRIVATE, ALL_PUBLIC, Activity, Tally, Total
from games.tables.derived import counters
from games.tables.derived.counters import WHOLE_TABLE, Counter

logger = logging.getLogger(__name__)
# By a row's key, in the order of its fields below.
Changes = dict[tuple[Any, ...], dict[Counter, int]]
OF_A_TOTAL = ("player_id", "space_id", "withheld", "origin", "ruleset_id", "size", "stake")
OF_A_TALLY = ("player_id", "tournament_id", *OF_A_TOTAL[1:], "changeset", "day")
_AT_ONCE = 500
encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
decode = msgspec.json.Decoder(dict[str, int]).decode


class _Change(NamedTuple):
    counts: Mapping[Counter, int]
    # As JSON, for a row that is not there yet. None if it takes something away, which such a row cannot have.
    alone: str | None


Ready = dict[tuple[Any, ...], _Change]


def gather(changes: Changes, key: tuple[Any, ...], counts: Mapping[Counter, int]) -> None:
    if (gathered := changes.get(key)) is not None:
        for counter, count in counts.items():
            gathered[counter] = gathered.get(counter, 0) + count
    elif counts:
        changes[key] = dict(counts)


def add_to_tallies(tallies: Ready) -> None:
    _write(Tally, OF_A_TALLY, tallies)


def with_sums(by_space: Ready) -> Ready:
    spaces = {key[1] for key in by_space} - {Space.SITE}
    public = {Space.SITE, *Space.objects.visible_to(VISITOR).filter(pk__in=spaces).values_list("pk", flat=True)}
    totals = {key: change for key, change in by_space.items() if key[1] != Space.SITE}
    for (player, space, withheld, *kind), change in by_space.items():
        key = (player, ALL_PUBLIC if space in public and not withheld else ALL_PRIVATE, False, *kind)
        if key in totals:
            both: Changes = {key: dict(totals[key].counts)}
            gather(both, key, change.counts)
            totals |= ready(both)
        else:
            totals[key] = change
    return totals


def add_to_totals(totals: Ready) -> None:
    _write(Total, OF_A_TOTAL, totals)
    activity: defaultdict[tuple[int, bool], dict[int, tuple[int, int]]] = defaultdict(dict)
    for (player, space, withheld, *_), (counts, _) in totals.items():
        if player != WHOLE_TABLE:
            games, deals = activity[space, withheld].get(player, (0, 0))
            more = games + counts.get(counters.GAMES, 0), deals + counts.get(counters.DEALS, 0)
            activity[space, withheld][player] = more
    for (space, withheld), changes in activity.items():
        _add_activity(space, withheld, changes)


def ready(changes: Changes) -> Ready:
    def alone(counts: dict[Counter, int]) -> str | None:
        only_adds = all(count > 0 or (count and counter.signed) for counter, count in counts.items())
        return encode(counts) if only_adds else None

    return {key: _Change(counts, alone(counts)) for key, counts in changes.items()}


def _write(model: type[Tally | Total], fields: Sequence[str], changes: Ready) -> None:
    stored = {key: (row_id, counts) for key, row_id, counts in _stored(model, fields, changes)}
    new, changed, emptied = [], [], []
    for key, change in changes.items():
        row_id, before = stored.get(key, (None, "{}"))
        if row_id is None and change.alone:
            new.append((*key, change.alone))
        elif not (counts := _added(decode(before), change.counts)):
            emptied += [row_id] if row_id else []
        elif row_id is None:
            new.append((*key, encode(counts)))
        else:
            changed.append((encode(counts), row_id))
    bulk.insert_values(model, [*fields, "counts"], new)
    bulk.update_values(model, ["counts"], changed)
    for some in some_at_a_time(emptied):
        model.objects.unscoped().filter(pk__in=some).delete()


def _stored(model: type[Tally | Total], fields: Sequence[str], changes: Ready) -> Iterator[tuple[Any, int, str]]:
    """The key, id and counts of each row that is there already."""
    has_days = fields[-1] == "day"
    by_kind: defaultdict[tuple[Any, ...], defaultdict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for player, *rest in changes:
        by_kind[tuple(rest[:-1] if has_days else rest)][player].append(rest[-1])
    for kind, days_by_player in by_kind.items():
        of_kind = model.objects.unscoped().filter(**dict(zip(fields[1:], kind, strict=False)))
        for players in some_at_a_time(list(days_by_player)):
            rows = of_kind.filter(player_id__in=players)
            if has_days:
                # A range reads some rows that are not wanted, but takes one step in the index for each player.
                days = [day for player in players for day in days_by_player[player]]
                rows = rows.filter(Q(day__range=(min(days), max(days))))
            for *key, row_id, counts in rows.values_list(*fields, "pk", Cast("counts", TextField())):
                if tuple(key) in changes:
                    yield tuple(key), row_id, counts


def _added(counts: dict[str, int], change: Mapping[Counter, int]) -> dict[str, int]:
    for counter, count in change.items():
        total = counts.pop(counter, 0) + count
        if total < 0 and not counter.signed:
            logger.warning("A tally has too few of %r. Run `kille rebuild_history`.", counter)
        elif total:
            counts[counter] = total
    return counts


def _add_activity(space: int, withheld: bool, changes: Mapping[int, tuple[int, int]]) -> None:
    for players in some_at_a_time(list(changes)):
        stored = Activity.objects.of(space).filter(withheld=withheld, player_id__in=players)
        before = {player: counts for player, *counts in stored.values_list("player_id", "games", "deals")}
        after = ((each, *map(operator.add, before.get(each, (0, 0)), changes[each])) for each in players)
        if before:
            stored.delete()
        rows = [
            (space, withheld, each, max(0, games), max(0, deals))
            for each, games, deals in after
            if max(games, deals) > 0
        ]
        bulk.insert_values(Activity, ["space_id", "withheld", "player_id", "games", "deals"], rows)


def some_at_a_time(ids: Sequence[int]) -> Iterator[Sequence[int]]:
    return (ids[start : start + _AT_ONCE] for start in range(0, len(ids), _AT_ONCE))
