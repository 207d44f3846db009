"""Par: the chance of going out of a deal before its cards are dealt, when the model plays every seat."""

from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

from games.analysis.trial_deal import TrialDeal
from games.bots.bot import Bot
from games.bots.side_by_side import side_by_side
from games.common.intervals import share_interval
from games.rules.one_card.options import OneCardRules

# A deal takes time in step with its players, so fewer of the large ones are played.
_HANDS = 9000


class Estimate(NamedTuple):
    """`error` is how far its 95% interval reaches, on the longer side."""

    value: float
    error: float = 0.0


def sampled_share(share: float, samples: float) -> Estimate:
    count = max(1, int(samples))
    low, high = share_interval(round(share * count), count) or (0.0, 1.0)
    return Estimate(share, max(share - low, high - share))


@lru_cache(maxsize=1024)
def par(rules: OneCardRules, players: int, bot: Bot[Any], proposals_accepted: int = 0) -> tuple[Estimate, ...]:
    """By place in the turn order. Redeals are followed until a deal is played out."""
    trial, rng = TrialDeal.of(rules, players, proposals_accepted=proposals_accepted), Random(0)
    deals, exits = _HANDS // players, [0] * players
    for went_out in side_by_side(lambda _: trial.play_anew([bot] * players, rng), range(deals)):
        for seat in went_out:
            exits[seat] += 1
    return tuple(sampled_share(count / deals, deals) for count in exits)
