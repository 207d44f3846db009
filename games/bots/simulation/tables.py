"""What a simulation needs of each kind of choice: whole tables that agree with the view."""

from collections.abc import Sequence
from typing import Any, Protocol

from games.rules.cards import PackCard
from games.rules.match import Match
from games.rules.options import Rules
from games.rules.registry import game_of
from games.rules.shuffle import Shuffle
from games.rules.state import State


class Tables(Protocol):
    def deal(self, seed: str) -> Match:
        """A game at the seat's choice. The seed places the unseen cards, and shuffles the later deals."""


class _StackedShuffle(Shuffle):
    """A shuffle that begins in the middle of a deal, whose stock is given."""

    def __init__(self, seed: str, state: State[Any], stock: Sequence[PackCard]) -> None:
        super().__init__(seed, state.rules.pack)
        self._first, self._stock = state.deal, stock

    def draw(self, deal: int, position: int) -> PackCard:
        return self._stock[position] if deal == self._first else super().draw(deal, position)


def taken_up(state: State[Any], stock: Sequence[PackCard], seed: str) -> Match:
    """The game that goes on from this state. `stock` is that of the deal in play, with the cards already drawn."""
    return Match([], _StackedShuffle(seed, state, stock), state)


def seated(rules: Rules, paid: Sequence[int], dealer: int, still_in: Sequence[int]) -> Any:
    """A state of the game's own type, before any cards are dealt."""
    game = game_of(rules)
    game.check_size(len(paid), of_record=True)
    state = game.state_type(rules, len(paid), dealer)
    state.paid, state.pot = list(paid), sum(paid)
    state.out = {seat: 0 for seat in range(len(paid)) if seat not in still_in}
    return state
