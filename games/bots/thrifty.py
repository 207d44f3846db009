"""Rules of thumb for the games of tricks: what `sampler` expects of the others, and what `simulate` plays by.

The numbers were found by playing each against the rest, until no change gained much.
"""

from random import Random
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from games.bots.bot import Bot
from games.rules.five_card.events import Bid
from games.rules.five_card.views import FiveCardView
from games.rules.krypkille.views import KrypkilleView
from games.rules.moves import Choice

# `sampler` asks about many hands at once.
NumberT = TypeVar("NumberT", int, NDArray[np.int64])


def strength(best: NumberT, second: NumberT) -> NumberT:
    """Of a hand in five-card Kille, from the ranks of its two highest cards."""
    return 2 * best + second


def strength_to_knock(players: int, knockers: NumberT) -> NumberT:
    return 2 * knockers + min(36 + 2 * players, 46)


def place_to_lead(cards: int) -> int:
    """Which card of a hand to lead in Krypkille, from 0 for the lowest."""
    return 2 * cards // 3


def lowest_to_spend(players: int) -> int:
    """The rank below which a follower in Krypkille saves its cards for the last trick."""
    return players + 2 if players > 3 else 0


class Thrifty(Bot[FiveCardView | KrypkilleView]):
    """It heads a trick as cheaply as it can. A change here changes `sampler`, and what scripts simulate."""

    games = ("five_card", "krypkille")

    def choose(self, view: FiveCardView | KrypkilleView, rng: Random) -> Choice:
        if isinstance(view, FiveCardView):
            return _bid(view) if view.to_bid else view.legal[0]
        if view.to_beat is None:
            return view.hand[place_to_lead(len(view.hand))]
        # Its high cards are what keep it from having to creep, and its lowest is for the last trick.
        spent = max(lowest_to_spend(len(view.order)), view.to_beat.rank)
        return next((card for card in view.hand[1:] if card.rank >= spent), view.legal[-1])


def is_unopposed(view: FiveCardView) -> bool:
    return not view.knockers and len(view.to_bid) == 1


def _bid(view: FiveCardView) -> Choice:
    own = strength(view.hand[-1].rank, view.hand[-2].rank)
    needed = strength_to_knock(len(view.order), len(view.knockers))
    return Bid.KNOCK if own >= needed or is_unopposed(view) else view.passive
