"""Counts on their way into the Tally table."""

import logging
from collections import defaultdict
from functools import partial
from typing import NamedTuple

from games.history import ratios
from games.history.counters import Counter, Counts
from games.models import Table, Tally

logger = logging.getLogger(__name__)

WHOLE_TABLE = 0
_LOOKUP_SIZE = 500


class Scope(NamedTuple):
    tournament_id: int
    owner_id: int
    origin: str
    ruleset_id: int
    size: int
    stake: int
    day: str


ByPlayer = defaultdict[int, Counts]


def _by_player() -> ByPlayer:
    return defaultdict(partial(defaultdict, int))


class Tallies:
    """Gathers the counts of many tables, so that each Tally row is written once."""

    def __init__(self) -> None:
        # Kept apart by the version of the counters that the tables go by.
        self._counts: defaultdict[tuple[Scope, int], ByPlayer] = defaultdict(_by_player)

    def of(self, table: Table) -> ByPlayer:
        """The counts that this table adds to, by player id, and under WHOLE_TABLE for itself."""
        day = table.played_from.date().isoformat() if table.played_from else ""
        scope = Scope(
            table.tournament_id or 0, table.owner_id or 0, table.origin, table.ruleset_id, table.size, table.stake, day
        )
        return self._counts[scope, table.tally_version]

    def add(self, other: "Tallies", *, sign: int = 1) -> None:
        for key, by_player in other._counts.items():
            for player, counts in by_player.items():
                own = self._counts[key][player]
                for counter, count in counts.items():
                    own[counter] += sign * count

    def count_as_one_block(self) -> None:
        """For the counts of one duplicate block, and of nothing else."""
        for by_player in self._counts.values():
            for player, counts in by_player.items():
                ratios.count_as_one_observation(
                    counts, ratios.OF_A_TABLE if player == WHOLE_TABLE else ratios.OF_A_PLAYER
                )

    def save(self, *, upgrading_to: int | None = None) -> None:
        """Add the counts. Call it last in a transaction: others wait for these rows.

        With `upgrading_to`, the tables have been counted under their own version, and only the rest is added.
        """
        changes: defaultdict[Scope, ByPlayer] = defaultdict(_by_player)
        for (scope, version), by_player in self._counts.items():
            oldest, newest = (1, version) if upgrading_to is None else (version + 1, upgrading_to)
            for player, counts in by_player.items():
                for counter, count in counts.items():
                    if count and oldest <= counter.since <= newest:
                        changes[scope][player][counter] += count
        # Every writer takes the rows in the same order, so none can deadlock with another.
        for scope, by_player in sorted(changes.items()):
            players = sorted(by_player)
            for start in range(0, len(players), _LOOKUP_SIZE):
                _add(scope, {player: by_player[player] for player in players[start : start + _LOOKUP_SIZE]})
        self._counts.clear()


def move(player_id: int, *, into: int) -> None:
    """Add one person's counts to another's. Call it last in a transaction, as `Tallies.save`."""
    rows = Tally.objects.filter(player_id=player_id).values_list(*Scope._fields, "counts")
    for *scope, counts in sorted(rows, key=lambda row: row[:-1]):
        moved = {Counter(key, signed=True): count for key, count in counts.items()}
        _add(Scope(*scope), {into: defaultdict(int, moved)})
    forget(player_id)


def forget(player_id: int) -> None:
    Tally.objects.filter(player_id=player_id).delete()


def _add(scope: Scope, by_player: dict[int, Counts]) -> None:
    key = scope._asdict()
    Tally.objects.bulk_create([Tally(player_id=player, **key) for player in by_player], ignore_conflicts=True)
    rows = list(Tally.objects.select_for_update().filter(player_id__in=by_player, **key).order_by("player_id"))
    for row in rows:
        totals = dict(row.counts)
        for counter, count in by_player[row.player_id].items():
            total = totals.get(counter, 0) + count
            if total < 0 and not counter.signed:
                logger.warning("Tally %s has too few of %r. Run `kille rebuild_history`.", row.pk, counter)
                total = 0
            totals[counter] = total
        row.counts = {name: total for name, total in sorted(totals.items()) if total}
    Tally.objects.bulk_update(rows, ["counts"])
