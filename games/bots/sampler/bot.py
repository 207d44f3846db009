"""The strongest bot in the games of tricks.

It counts in whole numbers, so every machine plays alike.
"""

from random import Random
from typing import cast

import numpy as np

from games.bots.bot import Bot
from games.bots.sampler import suppositions
from games.bots.sampler.hands import Bits, bit_of, rank_of
from games.bots.sampler.playouts import last_trick, winner_of
from games.bots.thrifty import Thrifty, is_unopposed
from games.common.language import translatable
from games.rules.cards import Card
from games.rules.five_card.events import Bid
from games.rules.five_card.game import FIRST_CARDS, FURTHER_CARDS
from games.rules.five_card.views import FiveCardView
from games.rules.krypkille.views import KrypkilleView
from games.rules.moves import Choice

_DEALS_FOR_A_BID = 384
# The cards that it may play share these, with at most so many deals each.
_PLAYOUTS, _MOST_DEALS = 900, 224
# A deal scores from 0 to this.
_FULL_SCORE = 8
# A card must do better than the usual one by one part in so many. Less than that is mostly noise.
_DOUBT = 40
_THRIFTY = Thrifty()


class Sampler(Bot[FiveCardView | KrypkilleView]):
    description = translatable("Deals the unseen cards in many ways, plays each out, and makes the move that did best.")
    games = ("five_card", "krypkille")
    # Its choice, against a whole choice by a bot that needs no thought.
    slowness = 40

    def choose(self, view: FiveCardView | KrypkilleView, rng: Random) -> Choice:
        if len(view.legal) == 1:
            return view.passive
        return _bid(view, rng) if isinstance(view, FiveCardView) and view.to_bid else _card(view, rng)


def _bid(view: FiveCardView, rng: Random) -> Choice:
    if is_unopposed(view):
        return Bid.KNOCK
    hands, own = suppositions.after_a_knock(view, _DEALS_FOR_A_BID, rng)
    knockers = np.count_nonzero(hands, axis=0)
    table, places = last_trick(view.rules, hands, FIRST_CARDS + FURTHER_CARDS, (), own, None)
    pots = int(np.where(winner_of(table) == places, knockers, -1).sum())
    # To check costs nothing and shows who knocks, so it knocks at once only for half a pot or more.
    enough = _DEALS_FOR_A_BID // 2 if Bid.CHECK in view.legal else 0
    return Bid.KNOCK if pots > enough else view.passive


def _card(view: FiveCardView | KrypkilleView, rng: Random) -> Choice:
    legal = cast("tuple[Card, ...]", view.legal)
    deals = min(_PLAYOUTS // len(legal), _MOST_DEALS)
    # Every card is tried on the same deals.
    hands = np.tile(suppositions.in_play(view, deals, rng), len(legal))
    chosen = np.repeat(np.array([bit_of(card.rank) for card in legal], np.int64), deals)
    trick = [play.card for play in view.trick]
    table, places = last_trick(view.rules, hands, len(view.hand), trick, len(trick), chosen)

    scores = _FULL_SCORE * (winner_of(table) == places) if isinstance(view, FiveCardView) else _safety(table, places)
    totals = scores.reshape(len(legal), deals).sum(axis=1)
    totals[legal.index(_THRIFTY.choose(view, rng))] += _FULL_SCORE * deals // _DOUBT
    return legal[int(totals.argmax())]


def _safety(table: Bits, places: Bits) -> Bits:
    """How far its last card is below the highest other. Near misses count in part, which steadies a small sample."""
    columns = np.arange(len(places))
    own = table[places, columns]
    table[places, columns] = 0
    # A tie puts both out, unless they are the last two.
    margin = 2 * (rank_of(table.max(axis=0)) - rank_of(own)) - (len(table) > 2)
    scores: Bits = np.clip(margin + _FULL_SCORE // 2, 0, _FULL_SCORE)
    return scores
