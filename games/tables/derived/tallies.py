"""Counts on their way into the database, and the running totals that follow them."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import msgspec
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from games.rules.game import Game
from games.site.db import locks
from games.spaces.models import Space
from games.stats.models import ALL_PRIVATE, ALL_PUBLIC, Activity, OfASpace, QueuedCounts, Tally, Total
from games.tables.derived import ratios
from games.tables.derived.counters import WHOLE_TABLE, Counter, Counts
from games.tables.derived.tally_rows import (
    OF_A_TOTAL,
    Changes,
    Ready,
    add_to_tallies,
    add_to_totals,
    decode,
    encode,
    gather,
    ready,
    some_at_a_time,
    with_sums,
)
from games.tables.models import HiddenChangeset, Rerun, Table

_MODELS: tuple[type[OfASpace], ...] = (Tally, Total, Activity)
_BY_OWN_DAY_SINCE = 3
_decode_queued = msgspec.json.Decoder(list[tuple[tuple[Any, ...], dict[str, int]]]).decode
ByPlayer = defaultdict[int, Counts]


class Pending(NamedTuple):
    """All that can be worked out without the database, and so before any lock is taken."""

    tallies: Ready
    # By tournament, and then by space. Which sum they go into, if any, is known only under the lock.
    totals: dict[int, Ready]


def pending(changes: Changes) -> Pending:
    """For tables that have a changeset it asks the database, and their space must not be changed meanwhile."""
    changesets = {key[-2] for key in changes} - {0}
    hidden = set(HiddenChangeset.objects.values_list("pk", flat=True)) & changesets if changesets else ()
    totals: defaultdict[int, Changes] = defaultdict(dict)
    for (player, tournament, *kind, changeset, _), counts in changes.items():
        if changeset not in hidden:
            gather(totals[tournament], (player, *kind), counts)
    return Pending(ready(changes), {tournament: ready(own) for tournament, own in totals.items()})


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


def _added_up(tallies: QuerySet[Tally], sign: int) -> Ready:
    sums: Changes = {}
    for *key, counts in tallies.values_list(*OF_A_TOTAL, Cast("counts", TextField())):
        gather(sums, tuple(key), decode(counts))  # type: ignore[arg-type]
    return ready(_as_counters(sums, sign))


def _as_counters(stored: Changes, sign: int = 1) -> Changes:
    return {
        key: {Counter.stored(name): sign * count for name, count in counts.items() if count}
        for key, counts in stored.items()
    }


def add_pending(changes: Pending) -> None:
    """Call it last in a transaction: from here to its end, other writers of counts wait."""
    if not (changes.tallies or changes.totals):
        return
    # These may take away the counts of a table, which must then have been added.
    for tournament in sorted(changes.totals.keys() - {0}):
        add_queued(tournament)
    _add(changes)


def add_queued(tournament_id: int) -> None:
    """Add all that workers have queued for this tournament. As `add_pending`, call it last."""
    queued = QueuedCounts.objects.filter(tournament_id=tournament_id)
    if not queued.exists():
        return
    locks.hold(locks.Lock.TALLIES)
    sums: Changes = {}
    for ids in some_at_a_time(list(queued.values_list("pk", flat=True))):
        some = QueuedCounts.objects.filter(pk__in=ids)
        for changes in some.values_list("changes", flat=True):
            for key, counts in _decode_queued(changes):
                gather(sums, key, counts)  # type: ignore[arg-type]
        some.delete()
    _add(pending(_as_counters(sums)))


def _add(changes: Pending) -> None:
    # Nearly all writers share some total, so with a lock for each row they would wait as long, and could deadlock.
    locks.hold(locks.Lock.TALLIES)
    add_to_tallies(changes.tallies)
    of_tournaments = changes.totals.keys() - {0}
    reruns = Rerun.objects.in_bulk(of_tournaments)
    for tournament in sorted(changes.totals.keys() - reruns.keys()):
        add_to_totals(with_sums(changes.totals[tournament]))


def count_once(tournament_ids: Collection[int], *, counted: int) -> None:
    """Of these tournaments, which played the same games, keep only one in the totals. Call it last."""
    locks.hold(locks.Lock.TALLIES)
    before = set(Rerun.objects.in_bulk(tournament_ids))
    after = set(tournament_ids) - {counted}
    for tournament in sorted(before ^ after):
        # The term that is implied is what lets SQLite use the partial index.
        own = Tally.objects.unscoped().filter(tournament_id=tournament, tournament_id__gt=0)
        add_to_totals(with_sums(_added_up(own, -1 if tournament in after else 1)))
    Rerun.objects.filter(pk__in=before).delete()
    Rerun.objects.bulk_create(Rerun(tournament_id=each, counted_as=counted) for each in after)


def follow_publishing(space: Space) -> None:
    """Move a space's counts to the sum that they belong in, now that its visibility is new. Call it last."""
    locks.hold(locks.Lock.TALLIES)
    source, target = (ALL_PRIVATE, ALL_PUBLIC) if space.is_public else (ALL_PUBLIC, ALL_PRIVATE)
    changes: Changes = {}
    rows = Total.objects.of(space).filter(withheld=False).values_list(*OF_A_TOTAL, "counts")
    for player, _, *kind, counts in rows:
        for key, sign in ((source, -1), (target, 1)):
            changes[player, key, *kind] = {Counter(name, signed=True): sign * count for name, count in counts.items()}
    add_to_totals(ready(changes))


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

    def queue(self, tournament_id: int) -> None:
        """For a running tournament's new tables. It takes no lock, and leaves the counts to `add_queued`."""
        QueuedCounts.objects.create(tournament_id=tournament_id, changes=encode(list(self._take_changes().items())))

    def take(self) -> Pending:
        return pending(self._take_changes())

    def _take_changes(self) -> Changes:
        changes: Changes = {}
        for (scope, version), by_player in self._counts.items():
            for player, counts in by_player.items():
                wanted = {counter: count for counter, count in counts.items() if count and counter.since <= version}
                gather(changes, (player, *scope), wanted)
        self._counts.clear()
        return changes


def move(player_id: int, *, into: int) -> None:
    """Add one person's counts to another's. Call it last in a transaction, as `Tallies.save`."""
    changes: Changes = {}
    for *scope, counts in Tally.objects.unscoped().filter(player_id=player_id).values_list(*Scope._fields, "counts"):
        changes[into, *scope] = {Counter(key, signed=True): count for key, count in counts.items()}
    add_pending(pending(changes))
    forget(player_id)


def forget_all() -> None:
    """For a rebuild, which holds off the writers of tables, and counts those whose counts are queued too."""
    locks.hold(locks.Lock.TALLIES)
    QueuedCounts.objects.all().delete()
    for model in _MODELS:
        model.objects.unscoped().delete()


def forget(player_id: int) -> None:
    for model in _MODELS:
        model.objects.unscoped().filter(player_id=player_id).delete()
