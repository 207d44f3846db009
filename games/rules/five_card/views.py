"""What a seat at five-card Kille has seen."""

from typing import Any

from games.common.language import Message, translatable
from games.rules.events import Event
from games.rules.five_card.events import Bid, CardsDrawn
from games.rules.five_card.options import FiveCardRules
from games.rules.five_card.state import FiveCardState
from games.rules.moves import Turn
from games.rules.tricks.events import HandsDealt
from games.rules.tricks.views import (
    TrickSeat,
    TrickSnapshot,
    TrickView,
    conceal_hands,
    hidden,
    trick_fields,
    trick_seat_fields,
)
from games.rules.views import Eyes


class FiveCardView(TrickView, frozen=True):
    rules: FiveCardRules
    knockers: tuple[int, ...]
    # Those who have still to knock or fold, in order.
    to_bid: tuple[int, ...]
    # The deal's number, from 1, and what each seat has taken from the pot in this game.
    deal: int
    taken: tuple[int, ...]

    @property
    def translatable_situation(self) -> Message:
        if not self.to_bid:
            return super().translatable_situation
        best = self.rules.pack.english_phrase(self.hand[-1])
        if self.knockers:
            return translatable("bidding after a knock, with {card} as the best card", card=Message(best))
        return translatable("bidding before any knock, with {card} as the best card", card=Message(best))


class FiveCardSeat(TrickSeat, kw_only=True):
    """A seat. `bid` is its last word in this deal, and `taken` what it has had from the pot in the game."""

    bid: Bid | None
    taken: int


class FiveCardSnapshot(TrickSnapshot, kw_only=True, tag="five_card"):
    """A table of five-card Kille after one event. `hand` is that of `seat`; `deals` is the length of the game."""

    seats: list[FiveCardSeat]
    deals: int


def conceal(event: Event, eyes: Eyes) -> Event:
    match event:
        case HandsDealt():
            return conceal_hands(event, eyes)
        case CardsDrawn() if event.seat not in eyes:
            return CardsDrawn(event.seat, hidden(event.cards))
    return event


def view(state: FiveCardState, turn: Turn) -> FiveCardView:
    table = (state.order, tuple(state.trick), tuple(state.tricks), state.pot, tuple(state.paid))
    return FiveCardView(
        turn.seat,
        turn.legal,
        turn.legal[0],
        state.held_by(turn.seat),
        *table,
        state.rules,
        state.who(Bid.KNOCK),
        tuple(state.to_bid),
        state.deal,
        tuple(state.taken),
    )


def snapshot(known: FiveCardState, shared: dict[str, Any]) -> FiveCardSnapshot:
    seats = [
        FiveCardSeat(**trick_seat_fields(known, seat), bid=known.bids.get(seat), taken=known.taken[seat])
        for seat in range(known.size)
    ]
    return FiveCardSnapshot(**shared, **trick_fields(known, shared["seat"]), seats=seats, deals=known.deals_in_game)
