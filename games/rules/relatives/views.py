"""What a seat of a relative has seen: in an event, at its turn, and on the table."""

from collections.abc import Hashable
from typing import Any

from games.common.language import Message, translatable
from games.rules.cards import Seen
from games.rules.events import Event
from games.rules.moves import Turn
from games.rules.one_card import views as one_card
from games.rules.one_card.events import Stood
from games.rules.relatives.options import RelativeRules
from games.rules.relatives.state import RelativeState
from games.rules.relatives.turns import GUESTS_ANSWER, INNKEEPERS_ANSWER
from games.rules.views import EYES_OF, Eyes, SeatSnapshot, Snapshot, seat_fields


class RelativeView(one_card.SwapView[RelativeRules], frozen=True):
    # By seat, as they are now.
    lives: tuple[int, ...]
    # The seats that have lost no life in this game.
    unscathed: tuple[int, ...]

    def as_dict(self) -> dict[str, Any]:
        return {**super().as_dict(), "rules": self.rules.options}

    @property
    def facing(self) -> Hashable:
        return self.price or (self.legal, self.card)

    @property
    def translatable_situation(self) -> Message:
        if self.legal == GUESTS_ANSWER:
            return translatable("at the Inn, holding {card}", card=self.rules.pack.translatable_phrase(self.card))
        if self.legal == INNKEEPERS_ANSWER:
            return translatable("keeping the Inn, with a guest at the door")
        return super().translatable_situation


class RelativeSeat(SeatSnapshot, kw_only=True):
    """A seat. `card` is null when it is hidden or the seat has none.

    `losses` are the causes of the lives lost in this deal, and `host` the innkeeper whose guest it is.
    """

    card: Seen
    face_up: bool
    lives: int
    losses: list[str]
    host: int | None
    reentries: int


class RelativeSnapshot(Snapshot, kw_only=True):
    """A table of a game with lives after one event. `card` is that of `seat`; `stock` counts the cards left.

    `lives` is how many each began with.
    """

    card: Seen
    seats: list[RelativeSeat]
    stock: int
    set_aside: list[Seen]
    lives: int


def conceal(event: Event, eyes: Eyes, rules: RelativeRules) -> Event:
    # A bot that tries to swap a card that cannot be offered is made to stand, and its fault would show the card.
    if type(event) is Stood and event.forced == "fault" and rules.never_offered and event.seat not in eyes:
        return Stood(event.seat)
    return one_card.conceal(event, eyes)


def view(state: RelativeState, turn: Turn) -> RelativeView:
    seat, history = turn.seat, state.history.copy()
    for index in state.hiding_at:
        history[index] = conceal(history[index], EYES_OF[seat], state.rules)
    # By position, which is quicker than by name.
    return RelativeView(
        seat,
        turn.legal,
        turn.legal[0],
        state.rules,
        state.card_of(seat) if seat in state.held else None,
        state.cards.get(seat),
        False,
        state.order,
        tuple(history),
        state.pot,
        turn.price,
        state.size - len(state.out),
        tuple(state.reentries),
        0,
        tuple(state.paid),
        state.order if state.in_play else state.turn_order(state.dealer),
        tuple(state.offers) if state.offers else (),
        0,
        tuple(state.lives),
        state.unscathed,
    )


def snapshot_fields(known: RelativeState, seat: int | None) -> dict[str, Any]:
    """Those that RelativeSnapshot adds."""
    cards = {each: known.card_of(each) for each in known.held}
    seats = [
        RelativeSeat(
            **seat_fields(known, each),
            card=cards.get(each),
            face_up=known.held.get(each) in known.face_up,
            lives=known.lives[each],
            losses=sorted(known.causes.get(each, ())),
            host=known.hosts.get(each),
            reentries=known.reentries[each],
        )
        for each in range(known.size)
    ]
    return {
        "card": None if seat is None else cards.get(seat),
        "seats": seats,
        "stock": known.stock_size,
        "set_aside": [known.cards[piece] for piece in known.set_aside],
        "lives": known.rules.lives,
    }
