"""What a seat of one-card Kille has seen: in an event, at its turn, and on the table."""

from collections.abc import Hashable
from typing import Any

from games.rules.cards import HARLEQUIN, PACK, Hand, Seen
from games.rules.events import Event
from games.rules.moves import Turn
from games.rules.one_card.events import DealEnded, Dealt, HarlequinRank, Swapped
from games.rules.one_card.options import OneCardRules
from games.rules.one_card.state import FACE_UP, OneCardState, Piece
from games.rules.views import Eyes, SeatSnapshot, Snapshot, View, seat_fields


class OneCardView(View, frozen=True):
    rules: OneCardRules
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

    @property
    def facing(self) -> Hashable:
        return self.price or (self.passive, self.card, self.low_harlequin)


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
    match event:
        case Dealt():
            return Dealt(event.seats, _own_cards(event.seats, event.cards, eyes))
        case DealEnded(ending="redeal"):
            return DealEnded(event.ending, event.seats, _own_cards(event.seats, event.cards, eyes))
        case Swapped() if event.seat not in eyes and event.holder not in eyes:
            return _from_outside(event)
    return event


def view(state: OneCardState, turn: Turn) -> OneCardView:
    seat = turn.seat
    held = state.held.get(seat)
    history = state.history.copy() if state.swaps_at else state.history
    for index, swap in state.swaps_at:
        if seat != swap.seat and seat != swap.holder:
            history[index] = _from_outside(swap)
    return OneCardView(
        seat,
        turn.legal,
        turn.legal[0],
        state.rules,
        held.card if held else None,
        state.as_dealt[seat].card if held else None,
        held is not None and held.low and held.card is HARLEQUIN,
        state.order,
        tuple(history),
        state.pot,
        turn.price,
        state.size - len(state.out),
        tuple(state.reentries),
        state.chances_used,
    )


def snapshot(state: OneCardState, eyes: Eyes, shared: dict[str, Any]) -> OneCardSnapshot:
    # The bit above the seats is set only on a card that is face up.
    watchers = sum(1 << seat for seat in eyes) | 1 << state.size

    def known(piece: Piece | None) -> Seen:
        return piece.card if piece and piece.seen_by & watchers else None

    def seat_snapshot(seat: int) -> OneCardSeat:
        piece = state.held.get(seat)
        return OneCardSeat(
            **seat_fields(state, seat),
            card=known(piece),
            face_up=piece is not None and piece.seen_by == FACE_UP,
            harlequin=("low" if piece.low else "high") if piece and known(piece) is HARLEQUIN else None,
            struck=sorted(state.struck.get(seat, ())),
            reentries=state.reentries[seat],
        )

    return OneCardSnapshot(
        **shared,
        card=known(state.held.get(shared["seat"])),
        seats=[seat_snapshot(seat) for seat in range(state.size)],
        stock=len(PACK) - len(state.order) - state.drawn,
        set_aside=[known(piece) for piece in state.set_aside],
    )


def _own_cards(seats: tuple[int, ...], cards: Hand, eyes: Eyes) -> Hand:
    return tuple(card if seat in eyes else None for seat, card in zip(seats, cards, strict=True))


def _from_outside(swap: Swapped) -> Swapped:
    if not swap.gave_face_up and not swap.got_face_up:
        return Swapped(swap.seat, swap.holder, None, None)
    gave = swap.gave if swap.gave_face_up else None
    got = swap.got if swap.got_face_up else None
    return Swapped(swap.seat, swap.holder, gave, got, swap.gave_face_up, swap.got_face_up, swap.harlequin)
