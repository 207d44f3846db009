"""Counts on their way into the database, and the running totals that follow them."""

import json
import logging
import operator
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import msgspec
from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from games.rules.game import Game
from games.site.db import bulk, locks
from games.site.scopes import VISITOR
from games.spaces.models import Space
from games.stats.models import ALL_PRIVATE, ALL_PUBLIC, Activity, OfASpace, Tally, Total
from games.tables.derived import counters, ratios
from games.tables.derived.counters import Counter, Counts
from games.tables.models import HiddenChangeset, Rerun, Table

logger = logging.getLogger(__name__)
WHOLE_TABLE = 0
MODELS: tuple[type[OfASpace], ...] = (Tally, Total, Activity)
# By a row's key, in the order of its fields below.
Changes = dict[tuple[Any, ...], dict[Counter, int]]
_OF_A_TOTAL = ("player_id", "space_id", "withheld", "origin", "ruleset_id", "size", "stake")
_OF_A_TALLY = ("player_id", "tournament_id", *_OF_A_TOTAL[1:], "changeset", "day")
_AT_ONCE = 500
_BY_OWN_DAY_SINCE = 3
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_decode = msgspec.json.Decoder(dict[str, int]).decode
ByPlayer = defaultdict[int, Counts]


class _Change(NamedTuple):
    counts: Mapping[Counter, int]
    # As JSON, for a row that is not there yet. None if it takes something away, which such a row cannot have.
    alone: str | None


_Ready = dict[tuple[Any, ...], _Change]


class Pending(NamedTuple):
    """All that can be worked out without the database, and so before any lock is taken."""

    tallies: _Ready
    # By tournament, and then by space. Which sum they go into, if any, is known only under the lock.
    totals: dict[int, _Ready]


def gather(changes: Changes, key: tuple[Any, ...], counts: Mapping[Counter, int]) -> None:
    if (gathered := changes.get(key)) is not None:
        for counter, count in counts.items():
            gathered[counter] = gathered.get(counter, 0) + count
    elif counts:
        changes[key] = dict(counts)


def pending(changes: Changes) -> Pending:
    """For tables that have a changeset it asks the database, and their space must not be changed meanwhile."""
    changesets = {key[-2] for key in changes} - {0}
    hidden = set(HiddenChangeset.objects.values_list("pk", flat=True)) & changesets if changesets else ()
    totals: defaultdict[int, Changes] = defaultdict(dict)
    for (player, tournament, *kind, changeset, _), counts in changes.items():
        if changeset not in hidden:
            gather(totals[tournament], (player, *kind), counts)
    return Pending(_ready(changes), {tournament: _ready(own) for tournament, own in totals.items()})


def in_parts(changes: Pending, size: int) -> Iterator[Pending]:
    """For the counts of a hidden changeset, which have no totals."""
    rows = iter(changes.tallies.items())
    while part := dict(islice(rows, size)):
        yield Pending(part, {})


def of_changeset(changeset: int) -> QuerySet[Tally]:
    # The term that is implied is what lets SQLite use the partial index.
    return Tally.objects.unscoped().filter(changeset=changeset, changeset__gt=0)


def totals_of(changeset: int, *, sign: int = 1) -> Pending:
    """What showing a changeset adds to the totals, or with a minus what hiding it does."""
    return Pending({}, {0: _added_up(of_changeset(changeset), sign)})


def _added_up(tallies: QuerySet[Tally], sign: int) -> _Ready:
    sums: Changes = {}
    for *key, counts in tallies.values_list(*_OF_A_TOTAL, Cast("counts", TextField())):
        gather(sums, tuple(key), _decode(counts))  # type: ignore[arg-type]
    signed = {
        key: {Counter.stored(name): sign * count for name, count in counts.items() if count}
        for key, counts in sums.items()
    }
    return _ready(signed)


def add_pending(changes: Pending) -> None:
    """Call it last in a transaction: from here to its end, other writers of counts wait."""
    if not (changes.tallies or changes.totals):
        return
    # Nearly all writers share some total, so with a lock for each row they would wait as long, and could deadlock.
    locks.hold(locks.Lock.TALLIES)
    _write(Tally, _OF_A_TALLY, changes.tallies)
    of_tournaments = changes.totals.keys() - {0}
    reruns = Rerun.objects.in_bulk(of_tournaments)
    for tournament in sorted(changes.totals.keys() - reruns.keys()):
        _add_to_totals(_with_sums(changes.totals[tournament]))


def count_once(tournament_ids: Collection[int], *, counted: int) -> None:
    """Of these tournaments, which played the same games, keep only one in the totals. As `add`, call it last."""
    locks.hold(locks.Lock.TALLIES)
    before = set(Rerun.objects.in_bulk(tournament_ids))
    after = set(tournament_ids) - {counted}
    for tournament in sorted(before ^ after):
        # The term that is implied is what lets SQLite use the partial index.
        own = Tally.objects.unscoped().filter(tournament_id=tournament, tournament_id__gt=0)
        _add_to_totals(_with_sums(_added_up(own, -1 if tournament in after else 1)))
    Rerun.objects.filter(pk__in=before).delete()
    Rerun.objects.bulk_create(Rerun(tournament_id=each, counted_as=counted) for each in after)


def follow_publishing(space: Space) -> None:
    """Move a space's counts to the sum that they belong in, now that its visibility is new. As `add`, call it last."""
    locks.hold(locks.Lock.TALLIES)
    source, target = (ALL_PRIVATE, ALL_PUBLIC) if space.is_public else (ALL_PUBLIC, ALL_PRIVATE)
    changes: Changes = {}
    rows = Total.objects.of(space).filter(withheld=False).values_list(*_OF_A_TOTAL, "counts")
    for player, _, *kind, counts in rows:
        for key, sign in ((source, -1), (target, 1)):
            changes[player, key, *kind] = {Counter(name, signed=True): sign * count for name, count in counts.items()}
    _add_to_totals(_ready(changes))


def _with_sums(by_space: _Ready) -> _Ready:
    spaces = {key[1] for key in by_space} - {Space.SITE}
    public = {Space.SITE, *Space.objects.visible_to(VISITOR).filter(pk__in=spaces).values_list("pk", flat=True)}
    totals = {key: change for key, change in by_space.items() if key[1] != Space.SITE}
    for (player, space, withheld, *kind), change in by_space.items():
        key = (player, ALL_PUBLIC if space in public and not withheld else ALL_PRIVATE, False, *kind)
        if key in totals:
            both: Changes = {key: dict(totals[key].counts)}
            gather(both, key, change.counts)
            totals |= _ready(both)
        else:
            totals[key] = change
    return totals


def _add_to_totals(totals: _Ready) -> None:
    _write(Total, _OF_A_TOTAL, totals)
    activity: defaultdict[tuple[int, bool], dict[int, tuple[int, int]]] = defaultdict(dict)
    for (player, space, withheld, *_), (counts, _) in totals.items():
        if player != WHOLE_TABLE:
            games, deals = activity[space, withheld].get(player, (0, 0))
            more = games + counts.get(counters.GAMES, 0), deals + counts.get(counters.DEALS, 0)
            activity[space, withheld][player] = more
    for (space, withheld), changes in activity.items():
        _add_activity(space, withheld, changes)


def _ready(changes: Changes) -> _Ready:
    def alone(counts: dict[Counter, int]) -> str | None:
        only_adds = all(count > 0 or (count and counter.signed) for counter, count in counts.items())
        return _encode(counts) if only_adds else None

    return {key: _Change(counts, alone(counts)) for key, counts in changes.items()}


def _write(model: type[Tally | Total], fields: Sequence[str], changes: _Ready) -> None:
    stored = {key: (row_id, counts) for key, row_id, counts in _stored(model, fields, changes)}
    new, changed, emptied = [], [], []
    for key, change in changes.items():
        row_id, before = stored.get(key, (None, "{}"))
        if row_id is None and change.alone:
            new.append((*key, change.alone))
        elif not (counts := _added(_decode(before), change.counts)):
            emptied += [row_id] if row_id else []
        elif row_id is None:
            new.append((*key, _encode(counts)))
        else:
            changed.append((_encode(counts), row_id))
    bulk.insert_values(model, [*fields, "counts"], new)
    bulk.update_values(model, ["counts"], changed)
    for some in _some_at_a_time(emptied):
        model.objects.unscoped().filter(pk__in=some).delete()


def _stored(model: type[Tally | Total], fields: Sequence[str], changes: _Ready) -> Iterator[tuple[Any, int, str]]:
    """The key, id and counts of each row that is there already."""
    has_days = fields[-1] == "day"
    by_kind: defaultdict[tuple[Any, ...], defaultdict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for player, *rest in changes:
        by_kind[tuple(rest[:-1] if has_days else rest)][player].append(rest[-1])
    for kind, days_by_player in by_kind.items():
        of_kind = model.objects.unscoped().filter(**dict(zip(fields[1:], kind, strict=False)))
        for players in _some_at_a_time(list(days_by_player)):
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
    for players in _some_at_a_time(list(changes)):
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


def _some_at_a_time(ids: Sequence[int]) -> Iterator[Sequence[int]]:
    return (ids[start : start + _AT_ONCE] for start in range(0, len(ids), _AT_ONCE))


class Scope(NamedTuple):
    tournament_id: int
    space_id: int
    withheld: bool
    origin: str
    ruleset_id: int
    size: int
    stake: int
    changeset: int
    day: str


def _by_player() -> ByPlayer:
    return defaultdict(partial(defaultdict, int))


class Tallies:
    """Gathers the counts of many tables, so that each Tally row is written once."""

    def __init__(self) -> None:
        # Kept apart by the version of the counters that the tables go by.
        self._counts: defaultdict[tuple[Scope, int], ByPlayer] = defaultdict(_by_player)

    def of(self, table: Table) -> ByPlayer:
        """The counts that this table adds to, by player id, and under WHOLE_TABLE for itself."""
        is_by_utc = table.tally_version < _BY_OWN_DAY_SINCE
        day = table.played_from.date() if table.played_from and is_by_utc else table.period
        scope = Scope(
            table.tournament_id or 0,
            table.space_id,
            table.withheld,
            table.origin,
            table.ruleset_id,
            table.size,
            table.stake,
            table.changeset or 0,
            str(day),
        )
        return self._counts[scope, table.tally_version]

    def add(self, other: "Tallies", *, sign: int = 1) -> None:
        for key, by_player in other._counts.items():
            for player, counts in by_player.items():
                own = self._counts[key][player]
                for counter, count in counts.items():
                    own[counter] += sign * count

    def count_as_one_block(self, game: Game[Any]) -> None:
        """For the counts of one duplicate block, and of nothing else."""
        for by_player in self._counts.values():
            for player, counts in by_player.items():
                trials = ratios.of_a_table(game) if player == WHOLE_TABLE else ratios.of_a_player(game)
                ratios.count_as_one_observation(counts, trials)

    def save(self) -> None:
        """Add the counts. Call it last in a transaction: from here to its end, other writers of counts wait."""
        add_pending(self.take())

    def take(self) -> Pending:
        changes: Changes = {}
        for (scope, version), by_player in self._counts.items():
            for player, counts in by_player.items():
                wanted = {counter: count for counter, count in counts.items() if count and counter.since <= version}
                gather(changes, (player, *scope), wanted)
        self._counts.clear()
        return pending(changes)


def move(player_id: int, *, into: int) -> None:
    """Add one person's counts to another's. Call it last in a transaction, as `Tallies.save`."""
    changes: Changes = {}
    for *scope, counts in Tally.objects.unscoped().filter(player_id=player_id).values_list(*Scope._fields, "counts"):
        changes[into, *scope] = {Counter(key, signed=True): count for key, count in counts.items()}
    add_pending(pending(changes))
    forget(player_id)


def forget(player_id: int) -> None:
    for model in MODELS:
        model.objects.unscoped().filter(player_id=player_id).delete()
