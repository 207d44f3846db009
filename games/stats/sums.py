"""Tallies added up, and the means and shares that they give."""

import collections
from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction

from msgspec import Struct

from games.common.intervals import Clustered, Interval, ratio
from games.rules.events import UNKNOWN
from games.rules.registry import GAMES, RELATIVES
from games.tables.derived import counters
from games.tables.derived.counters import Counter
from games.tables.derived.ratios import Ratio


class Share(Struct):
    """`count` times out of `of`."""

    count: int
    of: int
    rate: float | None
    rate_ci95: Interval | None


class Sums:
    """Tallies added up, kept apart by stake until money is asked for."""

    def __init__(self) -> None:
        self._by_stake: defaultdict[int, collections.Counter[str]] = defaultdict(collections.Counter)
        self._games: set[str] = set()

    @property
    def causes(self) -> list[str]:
        """The ways of going out in the games that were counted."""
        return self._causes_in(GAMES, counters.exits(""))

    @property
    def causes_of_lost_lives(self) -> list[str]:
        return self._causes_in(RELATIVES, counters.lives_lost(""))

    def _causes_in(self, games: Iterable[str], prefix: str) -> list[str]:
        """Those of our own games, and any more that users' games have come to."""
        ours = [cause for game in games if game in self._games for cause in GAMES[game].causes]
        counted = {key for counts in self._by_stake.values() for key in counts if key.startswith(prefix)}
        return list(dict.fromkeys([*ours, *sorted({key.removeprefix(prefix) for key in counted} - {UNKNOWN})]))

    def add(self, game: str, stake: int, counts: dict[str, int]) -> None:
        self._games.add(game)
        self._by_stake[stake].update(counts)

    def __getitem__(self, counter: Counter) -> int:
        return sum(counts[counter] for counts in self._by_stake.values())

    def stakes(self, counter: Counter, power: int = 1) -> Fraction:
        return sum((Fraction(counts[counter], stake**power) for stake, counts in self._by_stake.items()), Fraction())

    def clustered(self, of: Ratio, *, money: bool = False) -> Clustered:
        """With each duplicate block as one observation. `money` is turned into stakes."""

        def value(counter: Counter, power: int) -> int | Fraction:
            return self.stakes(counter, power) if money else self[counter]

        trials, total = sum(self[part] for part in of.trials.parts), value(of.total, 1)
        trials -= self[of.unknown] if of.unknown else 0
        return Clustered(
            groups=trials - self[of.trials.merged],
            trials=trials,
            total=total,
            total_squared=value(of.squares, 2) + value(of.block_squares, 2),
            total_by_trials=total + value(of.block_products, 1),
            trials_squared=trials + self[of.trials.squares],
        )

    def interval(self, of: Ratio, *, money: bool = False) -> Interval | None:
        return self.clustered(of, money=money).mean_interval()

    def share(self, of: Ratio) -> Share:
        counted = self.clustered(of)
        return Share(int(counted.total), counted.trials, ratio(counted.total, counted.trials), counted.share_interval())
