"""How a game ends when the last player in takes the pot."""

from typing import Any

from games.rules.events import GameEnded
from games.rules.state import MOST_DEALS, State


def last_player_in(state: State[Any]) -> GameEnded | None:
    """The end of the game, if the deal that just ended brought it."""
    if len(state.out) == state.size - 1:
        (winner,) = state.turn_order(state.dealer)
        net = [-paid for paid in state.paid]
        net[winner] += state.pot
        return GameEnded(winner, state.pot, tuple(net), _places(state))
    if state.deal >= MOST_DEALS:
        return GameEnded(None, state.pot, (0,) * state.size, _places(state), called_off=True)
    return None


def _places(state: State[Any]) -> tuple[int, ...]:
    lasted = [state.out.get(seat, state.deal + 1) for seat in range(state.size)]
    longest_first = sorted(lasted, reverse=True)
    return tuple([1 + longest_first.index(own) for own in lasted])
