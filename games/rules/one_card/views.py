"""What a seat of one-card Kille has seen: in an event, at its turn, and on the table."""

from collections.abc import Hashable
from typing import Any, Generic

from msgspec.structs import replace

from games.common.language import Message, gettext_noop, translatable
from games.rules.cards import HARLEQUIN, Seen
from games.rules.events import UNKNOWN, Event
from games.rules.moves import Turn
from games.rules.one_card.events import DealEnded, Dealt, HarlequinRank, Swapped
from games.rules.one_card.moves import ACCEPT
from games.rules.one_card.options import OneCardRules
from games.rules.one_card.state import OneCardState
from games.rules.state import RulesT
from games.rules.views import EYES_OF, Eyes, SeatSnapshot, Snapshot, View, seat_fields


class SwapView(View, Generic[RulesT], frozen=True):
    """The relatives' views have all these fields too, so that one bot can play every game of one card."""

    rules: RulesT
    # The card held now, and the card dealt. None for a player who sat this deal out.
    card: Seen
    dealt: Seen
    low_harlequin: bool
    # The deal's turn order, the dealer last.
    order: tuple[int, ...]
    # This deal's choices and what came of them, as this seat saw them.
    history: tuple[Event, ...]
    pot: int
    price: int | None
    players_in: int
    # How often each seat has re-entered.
    reentries: tuple[int, ...]
    # How many of the table's two chances under `twice` have come.
    chances_used: int
    # What each seat has paid in this game.
    paid: tuple[int, ...]
    # The seats that are in the game now, from the dealer's left.
    still_in: tuple[int, ...]
    # Each seat that has still to answer an offer of re-entry, and its price. This seat is the first.
    offers: tuple[tuple[int, int], ...]
    # How many proposals of a new deal have been accepted since a deal was last played out.
    proposals_accepted: int

    @property
    def facing(self) -> Hashable:
        return self.price or (self.passive, self.card, self.low_harlequin)

    @property
    def translatable_situation(self) -> Message:
        if self.price is not None:
            number = self.chances_used or self.reentries[self.seat] + 1
            words = gettext_noop("offered re-entry number {number}, with {count} still in")
            return translatable(words, number=number, count=self.players_in)
        card = translatable("a low Harlequin") if self.low_harlequin else self.rules.pack.translatable_phrase(self.card)
        if ACCEPT in self.legal:
            words = gettext_noop("asked for a new deal, holding {card}")
        elif self.seat == self.order[-1]:
            words = gettext_noop("holding {card} as the dealer, with {count} in the deal")
        else:
            words = gettext_noop("holding {card} before the dealer, with {count} in the deal")
        return translatable(words, card=card, count=len(self.order))

    def as_dict(self) -> dict[str, Any]:
        return {**super().as_dict(), "rank": self.card and self.card.rank}


class OneCardView(SwapView[OneCardRules], frozen=True):
    """What a seat of one-card Kille knows at its turn."""


class OneCardSeat(SeatSnapshot, kw_only=True):
    """A seat. `card` is null when it is hidden or the seat has none; `harlequin` is a known Harlequin's rank."""

    card: Seen
    face_up: bool
    harlequin: HarlequinRank | None
    struck: list[str]
    reentries: int


class OneCardSnapshot(Snapshot, kw_only=True, tag="one_card"):
    """A table of one-card Kille after one event. `card` is that of `seat`; `stock` counts the cards left."""

    card: Seen
    seats: list[OneCardSeat]
    stock: int
    set_aside: list[Seen]


def conceal(event: Event, eyes: Eyes) -> Event:
    """Views and snapshots are both made from what this lets through."""
    if type(event) is Swapped:
        if event.seat in eyes or event.holder in eyes:
            return event
        if not event.gave_face_up and not event.got_face_up:
            return Swapped(event.seat, event.holder, None, None)
        return replace(
            event, gave=event.gave if event.gave_face_up else None, got=event.got if event.got_face_up else None
        )
    if type(event) is Dealt or (type(event) is DealEnded and not event.played_out):
        own = (card if seat in eyes else None for seat, card in zip(event.seats, event.cards, strict=True))
        return replace(event, cards=tuple(own))
    return event


def view(state: OneCardState, turn: Turn) -> OneCardView:
    seat, history = turn.seat, state.history
    # A swap is the only event of the history that can hide a card, and this is the hottest path of play.
    if state.hiding_at:
        history, eyes = history.copy(), EYES_OF[seat]
        for index in state.hiding_at:
            history[index] = conceal(history[index], eyes)
    piece = state.held.get(seat)
    card = None if piece is None else state.cards[piece]
    return OneCardView(
        seat,
        turn.legal,
        turn.legal[0],
        state.rules,
        card,
        state.cards.get(seat),
        card is HARLEQUIN and piece in state.low,
        state.order,
        tuple(history),
        state.pot,
        turn.price,
        state.size - len(state.out),
        tuple(state.reentries),
        state.chances_used,
        tuple(state.paid),
        state.order if state.in_play else state.turn_order(state.dealer),
        tuple(state.offers) if state.offers else (),
        state.proposals_accepted,
    )


def snapshot(known: OneCardState, shared: dict[str, Any]) -> OneCardSnapshot:
    cards, is_ranked = {seat: known.card_of(seat) for seat in known.held}, known.ending != UNKNOWN

    def seat_snapshot(seat: int) -> OneCardSeat:
        piece, card = known.held.get(seat), cards.get(seat)
        return OneCardSeat(
            **seat_fields(known, seat),
            card=card,
            face_up=piece in known.face_up,
            harlequin=("low" if piece in known.low else "high") if card is HARLEQUIN and is_ranked else None,
            struck=sorted(known.struck.get(seat, ())),
            reentries=known.reentries[seat],
        )

    return OneCardSnapshot(
        **shared,
        card=cards.get(shared["seat"]),
        seats=[seat_snapshot(seat) for seat in range(known.size)],
        stock=known.stock_size,
        set_aside=[known.cards[piece] for piece in known.set_aside],
    )
