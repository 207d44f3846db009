"""How sure a season's mean nets are, and the ranks that they could have come to with other cards."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from games.common.intervals import Interval, Z, rounded, t_factor
from tournaments.scoring.evidence import Evidence

_ALPHA = 0.05


class Errors(Struct):
    """Of one round, and stored with it. `covariances` are of its entrants' total nets, in stakes.

    With fewer than `enough_games` an entrant's interval may be too narrow.
    """

    covariances: list[list[float]]
    enough_games: int


class RoundNets(NamedTuple):
    """For each entrant of a round, in the order of its errors: whose it is, its games, and its total net."""

    keys: Sequence[Hashable]
    games: Sequence[int]
    nets: Sequence[float]
    errors: Errors


class Certainty(NamedTuple):
    """`rank_range` is the best and the worst rank. A `provisional` entrant is told apart from nobody."""

    ci95: Interval
    provisional: bool
    rank_range: tuple[int, int] | None


def errors_of(evidence: Evidence, entrants: int, *, enough_games: int, unseen: float = 0) -> Errors | None:
    """None if somebody has too few blocks to tell. `unseen` adds a block that is so many stakes off, for each.

    They are widened to Student's t, so that any sum of them can be read as normal.
    """
    everybody = range(entrants)
    if any(evidence.blocks(each) < 2 for each in everybody):
        return None
    scale = [evidence.games(each) * t_factor(evidence.blocks(each) - 1) / Z for each in everybody]
    matrix = np.zeros((entrants, entrants))
    for a in everybody:
        for b in range(a + 1):
            matrix[a, b] = matrix[b, a] = evidence.covariance(a, b, "mean_net") * scale[a] * scale[b]
    return Errors((matrix + unseen**2 * np.eye(entrants)).round(3).tolist(), enough_games)


def certainties(rounds: Iterable[RoundNets], ranks: Mapping[Hashable, int]) -> dict[Hashable, Certainty]:
    """Over these rounds together. Only those that have one of the `ranks` get a range, which always takes it in.

    Another is surely better if the difference of their mean nets is beyond its error. That error allows for the
    cards that they shared, and for there being many others to be wrong about (Bonferroni).
    """
    rounds = list(rounds)
    keys = list(dict.fromkeys(key for each in rounds for key in each.keys))
    places, (games, nets, enough) = {key: place for place, key in enumerate(keys)}, np.zeros((3, len(keys)))
    covariances = np.zeros((len(keys), len(keys)))
    for each in rounds:
        own = [places[key] for key in each.keys]
        games[own] += each.games
        nets[own] += each.nets
        enough[own] += np.divide(each.games, each.errors.enough_games)
        covariances[np.ix_(own, own)] += each.errors.covariances
    means, covariances = nets / games, covariances / np.outer(games, games)
    variances, is_sure = covariances.diagonal().clip(0), enough.round(9) >= 1
    counts = is_sure & np.array([key in ranks for key in keys], bool)
    reach = NormalDist().inv_cdf(1 - _ALPHA / 2 / max(1, len(ranks) - 1))
    errors = np.sqrt((np.add.outer(variances, variances) - 2 * covariances).clip(0))
    beats = (np.subtract.outer(means, means) > reach * errors) & np.outer(counts, counts)

    def certainty(place: int, rank: int | None) -> Certainty:
        mean, error = means[place], Z * sqrt(variances[place])
        best, worst = 1 + int(beats[:, place].sum()), len(ranks) - int(beats[place].sum())
        rank_range = None if rank is None else (min(best, rank), max(worst, rank))
        return Certainty((rounded(mean - error), rounded(mean + error)), not is_sure[place], rank_range)

    return {key: certainty(place, ranks.get(key)) for key, place in places.items()}
