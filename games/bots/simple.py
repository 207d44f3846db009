"""The bots that need no thought, which serve as yardsticks."""

from random import Random

from games.bots.bot import Bot
from games.rules.cards import Card
from games.rules.moves import Choice
from games.rules.one_card.moves import SWAP
from games.rules.one_card.views import OneCardView
from games.rules.registry import GAMES
from games.rules.views import View


class RandomBot(Bot[View]):
    description = "Makes any legal move, all equally likely."
    games = tuple(GAMES)

    def choose(self, view: View, rng: Random) -> Choice:
        # Only random() is promised to give the same numbers in every version of Python.
        return view.legal[int(rng.random() * len(view.legal))]


class AlwaysStand(Bot[OneCardView]):
    description = "Always stands."

    def choose(self, view: OneCardView, rng: Random) -> Choice:
        return view.passive


class AlwaysSwap(Bot[OneCardView]):
    description = "Always swaps."

    def choose(self, view: OneCardView, rng: Random) -> Choice:
        return SWAP if SWAP in view.legal else view.passive


class Threshold(Bot[OneCardView]):
    def __init__(self, highest: Card) -> None:
        self.highest = highest
        self.description = f"Swaps a low Harlequin, and any card up to and including the {highest}."

    def choose(self, view: OneCardView, rng: Random) -> Choice:
        if SWAP in view.legal and view.card and (view.low_harlequin or view.card.rank <= self.highest.rank):
            return SWAP
        return view.passive
