"""Whose choice is due, and which moves are legal."""

from games.common.language import _
from games.rules.cards import Seen
from games.rules.moves import Choice, Turn
from games.rules.one_card.events import Met, Swapped
from games.rules.one_card.moves import ACCEPT, DECLINE, STAND, SWAP
from games.rules.one_card.turns import REENTRY, TURN
from games.rules.relatives.events import Insisted, TurnsSkipped
from games.rules.relatives.moves import INSIST, WITHDRAW
from games.rules.relatives.options import RelativeRules
from games.rules.relatives.state import RelativeState

# The passive move comes first in each.
FORCED_STAND = (STAND,)
GUESTS_ANSWER = (WITHDRAW, INSIST)
INNKEEPERS_ANSWER = (ACCEPT, DECLINE)


def next_turn(state: RelativeState) -> Turn | None:
    if not state.in_play:
        return Turn(state.offers[0][0], REENTRY, state.offers[0][1]) if state.offers else None
    last = state.history[-1] if state.history else None
    if type(last) is Met and last.card is state.rules.inn and last.holder is not None:
        return Turn(last.seat, GUESTS_ANSWER)
    if type(last) is Insisted:
        return Turn(at_the_inn(state)[1], INNKEEPERS_ANSWER)
    if state.waiting:
        seat = state.waiting[0]
    elif type(last) is Swapped and last.seat == state.dealer and state.turns_of(last.seat) < state.rules.dealers_draws:
        seat = last.seat
    else:
        return None
    if (legal := moves_with(state.card_of(seat), state.rules)) is TURN or state.held[seat] in state.face_up:
        return Turn(seat, legal)
    return Turn(seat, legal, seeming=TURN)


def moves_with(card: Seen, rules: RelativeRules) -> tuple[Choice, ...]:
    """Those of an ordinary turn."""
    return FORCED_STAND if card in rules.never_offered else TURN


def at_the_inn(state: RelativeState) -> tuple[int, int]:
    """The guest and the innkeeper, while one of them is to answer."""
    met = next(event for event in reversed(state.history) if type(event) is Met)
    return met.seat, state.dealer if met.holder is None else met.holder


def why_not(state: RelativeState, turn: Turn, choice: str) -> str:
    """For one of the game's own moves."""
    if turn.legal is REENTRY:
        return _("an offer of re-entry is waiting for its answer")
    if turn.legal is GUESTS_ANSWER:
        return _("an asker who has met {card} must withdraw or insist", card=state.rules.pack.a_card(state.rules.inn))
    if turn.legal is INNKEEPERS_ANSWER:
        return _("a guest is waiting for the innkeeper's answer")
    if choice == SWAP:
        return _("the holder of {card} can only stand", card=state.rules.pack.a_card(state.card_of(turn.seat)))
    if choice in (*GUESTS_ANSWER, *INNKEEPERS_ANSWER):
        return _("nobody is waiting at {card}", card=state.rules.pack.a_card(state.rules.inn))
    return _("re-entry is offered only after a deal, to a player who is out")


def how_turn_was_lost(state: RelativeState, seat: int) -> str | None:
    if seat not in state.order or state.turns_of(seat):
        return None
    met = None
    for event in state.history:
        if type(event) is Met:
            met = event.card
        elif type(event) is TurnsSkipped and seat in event.seats:
            return _("they lost their turn to {card}", card=state.rules.pack.a_card(met))
    if state.stopped:
        return _("{card} ended the turns", card=state.rules.pack.a_card(met))
    return _("they had no life left at their turn") if not state.lives[seat] else None
