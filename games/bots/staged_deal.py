"""One deal of a game of one card each, that can be dealt again and again with chosen cards."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from games.rules.cards import Hand, PackCard
from games.rules.events import Event
from games.rules.match import Match
from games.rules.one_card.base import SwappingGame
from games.rules.one_card.pieces import PieceState


class EmptyStockError(Exception):
    pass


class Layout(NamedTuple):
    """The cards of a deal: those dealt, in turn order, and the stock from its top."""

    dealt: Sequence[PackCard]
    stock: Sequence[PackCard] = ()

    def hands(self, deal: int, seats: Sequence[int], size: int) -> list[Hand]:
        return [(card,) for card in self.dealt]

    def draw(self, deal: int, position: int) -> PackCard:
        if position >= len(self.stock):
            raise EmptyStockError
        return self.stock[position]


class StagedDeal(Match):
    """A match that does nothing by itself: it is dealt on request, and stops short of the showdown."""

    game: SwappingGame[Any]

    def __init__(self, before: PieceState[Any]) -> None:
        """`before` is the table just before the deal. It is left as it is."""
        self._before = before
        super().__init__([], Layout(()), before.copy())

    def deal(self, layout: Layout) -> None:
        """Begin again, with these cards."""
        self.state, self.events, self.cards = self._before.copy(), [], layout
        self.apply(self.game.deal(self.state, layout))

    def fork(self) -> Self:
        twin = super().fork()
        twin._before = self._before
        return twin

    def view(self) -> Any:
        """Of the type that the game has."""
        return super().view()

    def _advance(self) -> Sequence[Event]:
        return ()
