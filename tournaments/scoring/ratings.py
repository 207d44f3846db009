"""A ladder across tournaments, fitted to all results at once so that their order cannot matter.

The model: in a game, a player expects to net its rating less the mean rating at its table, in
stakes. Ratings are the least-squares fit, with a mean of zero among those linked by games.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import fsum
from typing import NamedTuple

import numpy as np

from games.common.intervals import Interval, Z, rounded
from tournaments.scoring.totals import Totals

# A player's id and the version of its bot.
Rated = tuple[int, int]


class GroupResults(NamedTuple):
    table_size: int
    stake: int
    enough_blocks: int
    totals: Totals
    # By entrant number.
    players: Sequence[Rated]


class Fit(NamedTuple):
    rating: float
    interval: Interval | None
    games: int
    provisional: bool
    # Ratings can be compared only within a pool: players linked by games, directly or not.
    pool: int


def fit(groups: Iterable[GroupResults]) -> dict[Rated, Fit]:
    # Terms are listed and then summed exactly, since the order of adding floats changes their sum.
    design: defaultdict[tuple[Rated, Rated], list[float]] = defaultdict(list)
    noise: defaultdict[tuple[Rated, Rated], list[float]] = defaultdict(list)
    nets: defaultdict[Rated, list[float]] = defaultdict(list)
    sureness: defaultdict[Rated, list[float]] = defaultdict(list)
    games: defaultdict[Rated, int] = defaultdict(int)
    for size, stake, enough, totals, players in groups:
        # One block has no spread about its own mean, so a short group is measured about zero.
        means = {entrant: own.net / own.blocks if own.blocks >= enough else 0 for entrant, own in totals.own.items()}
        for entrant, own in totals.own.items():
            player = players[entrant]
            games[player] += own.blocks * size
            nets[player].append(own.net / stake)
            sureness[player].append(own.blocks / enough)
            design[player, player].append(own.blocks * (size - 1))
            noise[player, player].append((own.net_squared - own.net * means[entrant]) / stake**2)
        for first, pairs in totals.pairs.items():
            for second, pair in pairs.items():
                about_means = (
                    pair.net_product
                    - means[first] * pair.second_net
                    - means[second] * pair.first_net
                    + pair.blocks * means[first] * means[second]
                )
                for cell in ((players[first], players[second]), (players[second], players[first])):
                    design[cell].append(-pair.blocks)
                    noise[cell].append(about_means / stake**2)

    rated = sorted(games)
    if not rated:
        return {}
    links = _matrix(design, rated)
    pools = _pools(links)
    # Within a pool only differences are known. Adding this and taking it away again pins each mean at zero.
    same_pool = pools[:, None] == pools
    level = same_pool / same_pool.sum(axis=1)
    inverse = np.linalg.inv(links + level) - level
    ratings = inverse @ np.array([fsum(nets[player]) for player in rated])
    errors = np.sqrt(np.maximum(np.diag(inverse @ _matrix(noise, rated) @ inverse), 0))
    fits = {}
    for player, rating, error, pool in zip(rated, ratings, errors, pools, strict=True):
        interval = (rounded(rating - Z * error), rounded(rating + Z * error)) if rounded(error) else None
        fits[player] = Fit(
            rounded(rating), interval, games[player], interval is None or fsum(sureness[player]) < 1, int(pool)
        )
    return fits


def _matrix(cells: dict[tuple[Rated, Rated], list[float]], rated: Sequence[Rated]) -> np.ndarray:
    index = {player: row for row, player in enumerate(rated)}
    matrix = np.zeros((len(rated), len(rated)))
    for (a, b), terms in cells.items():
        matrix[index[a], index[b]] = fsum(terms)
    return matrix


def _pools(links: np.ndarray) -> np.ndarray:
    pools = np.zeros(len(links), int)
    while (unplaced := np.flatnonzero(pools == 0)).size:
        pool, reached = pools.max() + 1, unplaced[:1]
        while reached.size:
            pools[reached] = pool
            reached = np.flatnonzero(links[reached].any(axis=0) & (pools == 0))
    return pools
