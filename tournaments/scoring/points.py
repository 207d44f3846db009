"""From the places in a season's rounds to its table."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from games.common.alphabet import alphabetical
from games.common.intervals import ratio
from tournaments.scoring.totals import plus, ranks_of


class Name(NamedTuple):
    player: str
    name: str
    owner: str | None


class Played(NamedTuple):
    """Somebody's games in a round or a season. `net` is in stakes."""

    games: int = 0
    wins: int = 0
    net: Fraction | int = 0
    games_with_net: int = 0

    @property
    def mean_net(self) -> float | None:
        return ratio(self.net, self.games_with_net)


class Score(NamedTuple):
    """How somebody did in a round. `key` is their row in the standings."""

    key: Hashable
    who: Name
    rank: int
    played: Played


@dataclass
class Total:
    """Somebody's row. `by_round` has their points by the index of each round that they played in."""

    key: Hashable
    who: Name
    best_of: int | None
    by_round: dict[int, Fraction] = field(default_factory=dict)
    played: Played = field(default_factory=Played)

    @property
    def points(self) -> Fraction:
        return sum((self.by_round[index] for index in self.counted()), Fraction())

    def counted(self, *, until: int | None = None) -> list[int]:
        """The rounds that are not dropped. Of two that are as good, the earlier is kept."""
        played = [index for index in self.by_round if until is None or index <= until]
        return sorted(played, key=lambda index: -self.by_round[index])[: self.best_of]

    def points_after(self, index: int) -> Fraction:
        return sum((self.by_round[each] for each in self.counted(until=index)), Fraction())


def points_for(ranks: Sequence[int], scale: Sequence[float]) -> list[Fraction]:
    """Those who tie share the points of the places that they take up. A place past the scale scores nothing.

    With no scale, first place scores the number of entrants, and each place one less than the one above.
    """
    by_place = [Fraction(str(points)) for points in scale or range(len(ranks), 0, -1)]
    shared = {rank: sum(by_place[rank - 1 :][:tied], Fraction()) / tied for rank, tied in Counter(ranks).items()}
    return [shared[rank] for rank in ranks]


def standings_of(
    rounds: Iterable[Sequence[Score]], scale: Sequence[float], best_of: int | None
) -> list[tuple[int, Total]]:
    """Each row with its rank, the best first. Equal points share a rank, and are listed by mean net."""
    totals: dict[Hashable, Total] = {}
    for index, scores in enumerate(rounds):
        for score, points in zip(scores, points_for([each.rank for each in scores], scale), strict=True):
            total = totals.setdefault(score.key, Total(score.key, score.who, best_of))
            total.who, total.by_round[index] = score.who, points
            total.played = plus(total.played, score.played)
    ranked = zip(ranks_of([total.points for total in totals.values()]), totals.values(), strict=True)
    return sorted(ranked, key=lambda row: (row[0], -(row[1].played.mean_net or 0), alphabetical(row[1].who.name)))
