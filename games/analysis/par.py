"""Par: what a deal may be expected to cost before its cards are dealt, when the model plays every seat."""

from collections.abc import Sequence
from functools import lru_cache
from math import sqrt
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from games.analysis.trial_deal import TrialDeal
from games.bots.bot import Bot
from games.bots.supervised import Supervised
from games.common.intervals import Z, share_interval
from games.rules.options import Rules
from games.rules.relatives.options import MOST_LIVES, RelativeRules

# A deal takes time in step with its players, so fewer of the large ones are played.
_HANDS = 9000
# A script is started anew for each choice, so it gets so many times fewer.
USERS_CODE = 8


class Estimate(NamedTuple):
    """`error` is how far its 95% interval reaches, on the longer side."""

    value: float
    error: float = 0.0


def sampled_share(share: float, samples: float) -> Estimate:
    count = max(1, int(samples))
    low, high = share_interval(round(share * count), count) or (0.0, 1.0)
    return Estimate(share, max(share - low, high - share))


def sampled_mean(values: NDArray[np.float64], samples: float) -> Estimate:
    # One more case each way, or a sample in which nothing varies would claim to be exact.
    return Estimate(float(values.mean()), Z * sqrt((float(values.var()) + 2 / samples) / samples))


def par(rules: Rules, players: int, bot: Bot[Any], proposals_accepted: int = 0) -> tuple[Estimate, ...]:
    """The chance of going out, by place in the turn order. Redeals are followed until a deal is played out."""
    costs = _costs(rules, players, bot, proposals_accepted)
    return tuple(sampled_share(share, len(costs)) for share in costs.mean(axis=0).tolist())


def par_in_lives(rules: RelativeRules, lives: Sequence[int], bot: Bot[Any]) -> tuple[Estimate, ...]:
    """The lives lost, by place in the turn order, when the players have these.

    One sample of deals serves for any lives, so it leaves out that a model may play otherwise with few.
    """
    costs = np.minimum(_costs(rules.changed({"lives": MOST_LIVES}), len(lives), bot, 0), lives)
    costs[(costs == lives).all(axis=1)] = 0
    return tuple(sampled_mean(column, len(column)) for column in costs.T)


def _costs(rules: Rules, players: int, bot: Bot[Any], proposals_accepted: int) -> NDArray[np.float64]:
    """Users' code is loaded for one request, and the cache would keep all its files."""
    if isinstance(bot, Supervised):
        return sampled_costs.__wrapped__(rules, players, bot, proposals_accepted, _HANDS // USERS_CODE)
    return sampled_costs(rules, players, bot, proposals_accepted, _HANDS)


@lru_cache(maxsize=128)
def sampled_costs(rules: Rules, players: int, bot: Bot[Any], accepted: int, hands: int) -> NDArray[np.float64]:
    """A row for each of many deals, and a column for each place."""
    trial, rng = TrialDeal.of(rules, players, proposals_accepted=accepted), Random(0)
    outcomes = [trial.play_anew([bot] * players, rng) for _ in range(hands // players)]
    return np.array([[outcome.cost(place) for place in range(players)] for outcome in outcomes], np.float64)
