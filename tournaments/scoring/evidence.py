"""What the totals show, and how surely.

The games of a block share their cards, so the block is the unit that errors are counted over.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import sqrt
from typing import Literal

from games.common.intervals import Clustered, Interval, rounded, t_factor
from games.rules.options import Rules
from tournaments.scoring.totals import Totals

Measure = Literal["mean_net", "win_rate"]


def enough_blocks(rules: Rules, table_size: int) -> int:
    """The fewest blocks from which an interval holds the truth about as often as it says.

    Each re-entry multiplies the pot, so rare games carry much of the mean, and more so the more
    players there are to re-enter. benchmarks/intervals.py checks these numbers.
    """
    if not rules.most_reentries:
        return 100
    if rules.most_reentries < 3:
        return 200
    return 400 << max(0, table_size - 6)


@dataclass
class _Sums:
    """Over blocks, of a block's total x: x, and x times the block's number of games."""

    total: int = 0
    weighted: int = 0


@dataclass
class Shared:
    """Sums over the blocks that two entrants shared. An entrant shares all its own with itself."""

    blocks: int = 0
    games: int = 0
    games_squared: int = 0
    first: defaultdict[Measure, _Sums] = field(default_factory=lambda: defaultdict(_Sums))
    second: defaultdict[Measure, _Sums] = field(default_factory=lambda: defaultdict(_Sums))
    product: Counter[Measure] = field(default_factory=Counter)

    def add(self, size: int, blocks: int, sums: Mapping[Measure, tuple[int, int, int]]) -> None:
        self.blocks += blocks
        self.games += blocks * size
        self.games_squared += blocks * size * size
        for measure, (first, second, product) in sums.items():
            for side, total in ((self.first, first), (self.second, second)):
                side[measure].total += total
                side[measure].weighted += total * size
            self.product[measure] += product


class Evidence:
    """The totals of one or more groups, brought together by entrant."""

    def __init__(self, stake: int) -> None:
        self._units: dict[Measure, int] = {"mean_net": stake, "win_rate": 1}
        self._own: defaultdict[int, Shared] = defaultdict(Shared)
        self._parts: list[tuple[int, Totals, Mapping[int, int]]] = []
        self.places = Counter[int]()
        self.faults = Counter[int]()
        self.exits: defaultdict[int, Counter[str]] = defaultdict(Counter)
        # For each two entrants, both ways round: games together, and the first's games ahead and net in them.
        self.meetings: defaultdict[tuple[int, int], list[int]] = defaultdict(lambda: [0, 0, 0])

    def add(self, table_size: int, totals: Totals, numbers: Sequence[int]) -> None:
        """Add a group. `numbers` gives, for each of its tournament's entrants, the number to count it under."""
        self._parts.append((table_size, totals, {number: entrant for entrant, number in enumerate(numbers)}))
        for entrant, own in totals.own.items():
            number = numbers[entrant]
            self._own[number].add(
                table_size,
                own.blocks,
                {"mean_net": (own.net, own.net, own.net_squared), "win_rate": (own.wins, own.wins, own.wins_squared)},
            )
            self.places[number] += own.places
            self.faults[number] += own.faults
            self.exits[number].update(totals.exits.get(entrant, {}))
        for first, pairs in totals.pairs.items():
            for second, pair in pairs.items():
                for a, b, ahead, net in (
                    (first, second, pair.first_ahead, pair.first_net),
                    (second, first, pair.second_ahead, pair.second_net),
                ):
                    meeting = self.meetings[numbers[a], numbers[b]]
                    meeting[0] += pair.blocks * table_size
                    meeting[1] += ahead
                    meeting[2] += net

    def lead_interval(self, a: int, b: int) -> Interval | None:
        """For the first's lead in stakes a game, over the blocks that the two shared."""
        blocks = games = games_squared = lead = squares = weighted = 0
        for size, totals, entrants in self._parts:
            first, second = sorted((entrants.get(a, -1), entrants.get(b, -1)))
            if second not in totals.pairs.get(first, {}):
                continue
            if (pair := totals.with_leads(first, second)) is None:
                return None
            squares += pair.lead_squared
            here = (pair.first_net - pair.second_net) * (1 if entrants[a] == first else -1)
            blocks, games, games_squared = (
                blocks + pair.blocks,
                games + pair.blocks * size,
                games_squared + pair.blocks * size**2,
            )
            lead, weighted = lead + here, weighted + here * size
        stake = self._units["mean_net"]
        return Clustered(
            blocks, games, Fraction(lead, stake), Fraction(squares, stake**2), Fraction(weighted, stake), games_squared
        ).mean_interval()

    def blocks(self, entrant: int) -> int:
        return self._own[entrant].blocks

    def games(self, entrant: int) -> int:
        return self._own[entrant].games

    def total(self, entrant: int, measure: Measure) -> Fraction:
        return Fraction(self._own[entrant].first[measure].total, self._units[measure])

    def mean(self, entrant: int, measure: Measure) -> Fraction:
        return self.total(entrant, measure) / (self.games(entrant) or 1)

    def interval(self, entrant: int, measure: Measure) -> Interval | None:
        """None from one block, or from blocks that all came out alike: they say nothing of the error."""
        variance = self._covariance(entrant, entrant, measure)
        if variance <= 0:
            return None
        mean, reach = self.mean(entrant, measure), t_factor(self.blocks(entrant) - 1) * sqrt(variance)
        low, high = rounded(mean - reach), rounded(mean + reach)
        return (max(low, 0.0), min(high, 1.0)) if measure == "win_rate" else (low, high)

    def differ(self, a: int, b: int, measure: Measure) -> bool:
        """Whether the difference's 95% interval leaves out zero. It allows for one winning what the other loses."""
        variance = (
            self._covariance(a, a, measure) + self._covariance(b, b, measure) - 2 * self._covariance(a, b, measure)
        )
        freedom = min(self.blocks(a), self.blocks(b)) - 1
        return (
            variance > 0
            and freedom > 0
            and abs(self.mean(a, measure) - self.mean(b, measure)) > t_factor(freedom) * sqrt(variance)
        )

    def _covariance(self, a: int, b: int, measure: Measure) -> Fraction:
        """Of the two entrants' means."""
        blocks = min(self.blocks(a), self.blocks(b))
        if blocks < 2:
            return Fraction()
        shared, unit = self._own[a] if a == b else self._shared(a, b), self._units[measure]
        mean_a, mean_b = self.mean(a, measure) * unit, self.mean(b, measure) * unit
        products = (
            shared.product[measure]
            - mean_b * shared.first[measure].weighted
            - mean_a * shared.second[measure].weighted
            + mean_a * mean_b * shared.games_squared
        )
        return products * blocks / ((blocks - 1) * self.games(a) * self.games(b) * unit * unit)

    def _shared(self, a: int, b: int) -> Shared:
        shared = Shared()
        for size, totals, entrants in self._parts:
            if a in entrants and b in entrants:
                first, second = entrants[a], entrants[b]
                if pair := totals.pairs.get(min(first, second), {}).get(max(first, second)):
                    way = 1 if first < second else -1
                    (net_a, net_b), (wins_a, wins_b) = (
                        (pair.first_net, pair.second_net)[::way],
                        (pair.first_wins, pair.second_wins)[::way],
                    )
                    shared.add(
                        size,
                        pair.blocks,
                        {"mean_net": (net_a, net_b, pair.net_product), "win_rate": (wins_a, wins_b, pair.wins_product)},
                    )
        return shared
