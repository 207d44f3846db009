"""Deals of one-card Kille with stacked cards, written short."""

from games.rules.cards import Card
from games.rules.match import Match
from games.rules.one_card.options import OneCardRules


class Stacked:
    """The same cards at every deal, by seat, for so many deals."""

    def __init__(self, cards, stock, deals):
        self.cards, self.stock, self.deals = [list(map(Card, text.split())) for text in (cards, stock)] + [deals]

    def hands(self, deal, seats, size):
        return [(self.cards[seat],) for seat in seats] if deal <= self.deals else None

    def draw(self, deal, position):
        return self.stock[position]


def play(cards, moves="", *, stock="", deals=1, **options):
    match = Match.start(OneCardRules(**options), len(cards.split()), Stacked(cards, stock, deals))
    for move in moves.split():
        match.play(match.turn.seat, move)
    return match
