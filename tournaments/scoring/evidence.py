"""What the totals show, and how surely.

The games of a block share their cards, so the block is the unit that errors are counted over.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from math import sqrt
from typing import Literal

from games.common.intervals import Clustered, Interval, Z, rounded, t_factor, z_at_every_look
from games.rules.options import Rules
from tournaments.scoring.totals import Own, Pair, Totals, plus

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


class Evidence:
    """The totals of one or more groups, brought together by entrant."""

    def __init__(self, stake: int, groups: Iterable[tuple[int, Totals]]) -> None:
        """Each group is a table size and its totals."""
        self._units: dict[Measure, int] = {"mean_net": stake, "win_rate": 1}
        # With the size of table that each is of.
        self._own: defaultdict[int, list[tuple[int, Own]]] = defaultdict(list)
        self.pairs: dict[tuple[int, int], list[tuple[int, Pair]]] = {}
        self.exits: defaultdict[int, Counter[str]] = defaultdict(Counter)
        for size, totals in groups:
            for entrant, own in totals.own.items():
                self._own[entrant].append((size, own))
                self.exits[entrant].update(totals.exits.get(entrant, {}))
            for first, pairs in totals.pairs.items():
                for second in pairs:
                    self.pairs.setdefault((first, second), []).append((size, totals.with_leads(first, second)))

    def own(self, entrant: int) -> Own:
        return reduce(plus, (own for _, own in self._own[entrant]), Own(0, 0, 0, 0, 0, 0, 0))

    def lead_interval(self, a: int, b: int) -> Interval | None:
        """For the lead in stakes a game of the first, who has the lower number, over the blocks that the two shared."""
        if any(pair.lead_blocks < pair.blocks for _, pair in self.pairs[a, b]):
            return None
        stake, parts = self._units["mean_net"], []
        for size, pair in self.pairs[a, b]:
            lead, squares = Fraction(pair.first_net - pair.second_net, stake), Fraction(pair.lead_squared, stake**2)
            parts.append(Clustered(pair.blocks, pair.blocks * size, lead, squares, lead * size, pair.blocks * size**2))
        return reduce(plus, parts).mean_interval()

    def blocks(self, entrant: int) -> int:
        return sum(own.blocks for _, own in self._own[entrant])

    def games(self, entrant: int) -> int:
        return sum(size * own.blocks for size, own in self._own[entrant])

    def total(self, entrant: int, measure: Measure) -> Fraction:
        own = self.own(entrant)
        return Fraction(own.net if measure == "mean_net" else own.wins, self._units[measure])

    def mean(self, entrant: int, measure: Measure) -> Fraction:
        return self.total(entrant, measure) / (self.games(entrant) or 1)

    def interval(self, entrant: int, measure: Measure) -> Interval | None:
        """None from one block, or from blocks that all came out alike: they say nothing of the error."""
        variance = self.covariance(entrant, entrant, measure)
        if variance <= 0:
            return None
        mean, reach = self.mean(entrant, measure), t_factor(self.blocks(entrant) - 1) * sqrt(variance)
        low, high = rounded(mean - reach), rounded(mean + reach)
        return (max(low, 0.0), min(high, 1.0)) if measure == "win_rate" else (low, high)

    def differ(self, a: int, b: int, measure: Measure, *, is_final: bool = True) -> bool:
        """Whether the difference's 95% interval leaves out zero. It allows for one winning what the other loses.

        Unless the number of games was fixed beforehand and is complete, that is the interval for every look.
        """
        variance = self.covariance(a, a, measure) + self.covariance(b, b, measure) - 2 * self.covariance(a, b, measure)
        freedom = min(self.blocks(a), self.blocks(b)) - 1
        widening = 1 if is_final else z_at_every_look(freedom + 1) / Z
        return (
            variance > 0
            and freedom > 0
            and abs(self.mean(a, measure) - self.mean(b, measure)) > widening * t_factor(freedom) * sqrt(variance)
        )

    def covariance(self, a: int, b: int, measure: Measure) -> Fraction:
        """Of the two entrants' means."""
        blocks = min(self.blocks(a), self.blocks(b))
        if blocks < 2:
            return Fraction()
        (a, b), unit, products = sorted((a, b)), self._units[measure], Fraction()
        mean_a, mean_b = self.mean(a, measure) * unit, self.mean(b, measure) * unit
        shared = [(size, own.with_itself()) for size, own in self._own[a]] if a == b else self.pairs.get((a, b), [])
        for size, pair in shared:
            of_nets = pair.first_net, pair.second_net, pair.net_product
            first, second, product = (
                of_nets if measure == "mean_net" else (pair.first_wins, pair.second_wins, pair.wins_product)
            )
            products += product - size * (mean_b * first + mean_a * second) + mean_a * mean_b * pair.blocks * size**2
        return products * blocks / ((blocks - 1) * self.games(a) * self.games(b) * unit * unit)
