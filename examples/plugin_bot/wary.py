from random import Random

from games.bots.bot import Bot
from games.rules.cards import Card
from games.rules.moves import Choice
from games.rules.one_card.moves import SWAP
from games.rules.one_card.views import OneCardView


class Wary(Bot[OneCardView]):
    description = "Swaps fewer cards the more players there are to be lower."

    def choose(self, view: OneCardView, rng: Random) -> Choice:
        highest = Card.FOUR if len(view.order) > 4 else Card.SIX
        if SWAP in view.legal and view.card and (view.low_harlequin or view.card <= highest):
            return SWAP
        return view.passive
