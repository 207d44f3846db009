"""A view as scripts and remote bots get it, with what the seat has seen since its last choice."""

from collections.abc import Iterator, Sequence
from typing import Any

from games.rules.events import Chose, Event
from games.rules.match import fold
from games.rules.registry import game_of
from games.rules.views import EYES_OF, View


def plain_view(view: View, events: Sequence[Event]) -> dict[str, Any]:
    """`events` are the game's so far. `since` begins with the seat's own last choice, or else with the game."""
    fields, eyes = view.as_dict(), EYES_OF[view.seat]
    conceal = game_of(view.rules).conceal
    fields["since"] = [conceal(event, eyes) for event in events[last_choice(events, view.seat) :]]
    return fields


def last_choice(events: Sequence[Event], seat: int) -> int:
    """The index of its event, or 0 if the seat has made none."""
    for index in range(len(events) - 1, 0, -1):
        if isinstance(event := events[index], Chose) and event.seat == seat:
            return index
    return 0


def earlier_views(events: Sequence[Event], seat: int, *, after: int) -> Iterator[dict[str, Any]]:
    """Those that the seat had for its choices after the event with this index."""
    state, folded = fold(events[:1]), 1
    game = game_of(state.rules)
    for index, event in enumerate(events):
        if index > after and isinstance(event, Chose) and event.seat == seat:
            state.apply(events[folded:index])
            folded = index
            # Under a what-if's other rules, that choice may never have been due.
            if (turn := game.turn(state)) and turn.seat == seat:
                yield plain_view(game.view(state, turn), events[:index])
