"""Counts on their way into the Tally table."""

from collections import Counter, defaultdict
from typing import NamedTuple

from games.history.projections.rows import Counts
from games.models import Table, Tally

WHOLE_TABLE = 0
_LOOKUP_SIZE = 500


class Scope(NamedTuple):
    tournament_id: int
    ruleset_id: int
    size: int
    stake: int
    day: str


class Tallies:
    """Gathers the counts of many tables, so that each Tally row is written once."""

    def __init__(self) -> None:
        self._counts: defaultdict[Scope, defaultdict[int, Counts]] = defaultdict(
            lambda: defaultdict(lambda: defaultdict(int))
        )

    def of(self, table: Table) -> defaultdict[int, Counts]:
        """The counts that this table adds to, by player id, and under WHOLE_TABLE for itself."""
        day = table.played_from.date().isoformat() if table.played_from else ""
        return self._counts[Scope(table.tournament_id or 0, table.ruleset_id, table.size, table.stake, day)]

    def subtract(self, other: "Tallies") -> None:
        for scope, by_player in other._counts.items():
            for player, counts in by_player.items():
                for name, count in counts.items():
                    self._counts[scope][player][name] -= count

    def save(self) -> None:
        """Add the counts. Call it last in a transaction: others wait for these rows."""
        # Every writer takes the rows in the same order, so none can deadlock with another.
        for scope, by_player in sorted(self._counts.items()):
            players = sorted(player for player, counts in by_player.items() if counts)
            for start in range(0, len(players), _LOOKUP_SIZE):
                _add(scope, {player: by_player[player] for player in players[start : start + _LOOKUP_SIZE]})
        self._counts.clear()


def _add(scope: Scope, by_player: dict[int, Counts]) -> None:
    key = scope._asdict()
    Tally.objects.bulk_create([Tally(player_id=player, **key) for player in by_player], ignore_conflicts=True)
    rows = list(Tally.objects.select_for_update().filter(player_id__in=by_player, **key).order_by("player_id"))
    for row in rows:
        total = Counter(row.counts)
        for name, count in by_player[row.player_id].items():
            total[":".join(map(str, name))] += count
        row.counts = {name: count for name, count in sorted(total.items()) if count}
    Tally.objects.bulk_update(rows, ["counts"])
