"""The bots that need no thought, which serve as yardsticks."""

from random import Random
from typing import Any

from games.bots.bot import Bot
from games.common.language import translatable
from games.rules.cards import Card
from games.rules.five_card.events import Bid
from games.rules.five_card.views import FiveCardView
from games.rules.krypkille.views import KrypkilleView
from games.rules.moves import Choice
from games.rules.one_card.moves import SWAP
from games.rules.one_card.views import SwapView
from games.rules.registry import GAMES, SWAPPING_GAMES
from games.rules.relatives.moves import INSIST
from games.rules.views import View


class RandomBot(Bot[View]):
    description = translatable("Makes any legal move, all equally likely.")
    games = tuple(GAMES)

    def choose(self, view: View, rng: Random) -> Choice:
        # Only random() is promised to give the same numbers in every version of Python.
        return view.legal[int(rng.random() * len(view.legal))]


class AlwaysStand(Bot[SwapView[Any]]):
    description = translatable("Always stands.")
    games = tuple(SWAPPING_GAMES)

    def choose(self, view: SwapView[Any], rng: Random) -> Choice:
        return view.passive


class AlwaysSwap(Bot[SwapView[Any]]):
    description = translatable("Always swaps.")
    games = tuple(SWAPPING_GAMES)

    def choose(self, view: SwapView[Any], rng: Random) -> Choice:
        return SWAP if SWAP in view.legal else with_no_swap(view)


class Threshold(Bot[SwapView[Any]]):
    """It plays the games whose packs have its number."""

    def __init__(self, highest: Card) -> None:
        self.description = translatable(
            "Swaps a low Harlequin, and any card up to and including the {card}.", card=str(highest)
        )
        self._highest = str(highest)
        self.named_cards = (self._highest,)
        self.games = tuple(key for key, game in SWAPPING_GAMES.items() if highest in game.pack.by_key)

    def choose(self, view: SwapView[Any], rng: Random) -> Choice:
        if SWAP not in view.legal:
            return with_no_swap(view)
        is_poor = view.card and (view.low_harlequin or view.card.rank <= view.card.pack.rank_by_key[self._highest])
        return SWAP if is_poor else view.passive


def with_no_swap(view: SwapView[Any]) -> Choice:
    """The move where there is no swap to choose. One who has asked for a swap asks again at the Inn."""
    return INSIST if INSIST in view.legal else view.passive


class Knocker(Bot[FiveCardView]):
    description = translatable("Knocks on a high card, and saves it for the fifth trick.")
    games = ("five_card",)

    def choose(self, view: FiveCardView, rng: Random) -> Choice:
        if view.to_bid:
            # The pot pays better than evens against several, so any high card is worth a try; alone, any hand is.
            unopposed = not view.knockers and len(view.to_bid) == 1
            return Bid.KNOCK if unopposed or view.hand[-1] >= Card.NINE else view.passive
        if view.trick or len(view.hand) == 1:
            return view.legal[0]
        # The others must head this, which draws out the cards that could beat its best.
        return view.hand[-2]


class Creeper(Bot[KrypkilleView]):
    description = translatable("Gets rid of its highest cards first, and creeps only when it must.")
    games = ("krypkille",)

    def choose(self, view: KrypkilleView, rng: Random) -> Choice:
        # Creeping spends its lowest card, which is the one that it wants for the last trick.
        return view.legal[-1]
