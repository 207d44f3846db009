"""What a seat at a game of tricks has seen: its own hand, and the cards that were played."""

from collections.abc import Hashable
from typing import Any

from games.common.language import Message, gettext_noop, translatable
from games.rules.cards import Card, Hand, Seen
from games.rules.moves import Choice
from games.rules.tricks.events import HandsDealt
from games.rules.tricks.state import Play, TrickState
from games.rules.views import Eyes, SeatSnapshot, Snapshot, View, seat_fields


class TrickView(View, frozen=True):
    # The lowest first.
    hand: tuple[Card, ...]
    # The deal's turn order, the dealer last.
    order: tuple[int, ...]
    trick: tuple[Play, ...]
    # This deal's earlier tricks.
    tricks: tuple[tuple[Play, ...], ...]
    pot: int
    # What each seat of the table has paid in this game.
    paid: tuple[int, ...]

    @property
    def facing(self) -> Hashable:
        return self.hand, self.legal

    @property
    def translatable_situation(self) -> Message:
        if self.trick:
            return translatable("following, with {count} cards left", count=len(self.hand))
        return translatable("leading, with {count} cards left", count=len(self.hand))

    def describe(self, choice: Choice) -> str:
        if not isinstance(choice, Card):
            return str(choice)
        if choice is self.legal[0]:
            return gettext_noop("the lowest legal card")
        return gettext_noop("the highest legal card") if choice is self.legal[-1] else gettext_noop("a middle card")


class TrickSeat(SeatSnapshot, kw_only=True):
    """A seat. Its `hand` has the lowest card first, and a null for each card that is hidden."""

    hand: list[Seen]
    tricks_won: int


class TrickSnapshot(Snapshot, kw_only=True):
    hand: list[Seen]
    trick: list[Play]
    last_trick: list[Play]
    tricks_played: int


def trick_fields(state: TrickState[Any], seat: int | None) -> dict[str, Any]:
    """The fields that TrickSnapshot adds."""
    return {
        "hand": [] if seat is None else _hand(state, seat),
        "trick": list(state.trick),
        "last_trick": list(state.tricks[-1]) if state.tricks else [],
        "tricks_played": len(state.tricks),
    }


def trick_seat_fields(state: TrickState[Any], seat: int) -> dict[str, Any]:
    return {**seat_fields(state, seat), "hand": _hand(state, seat), "tricks_won": state.tricks_won[seat]}


def hidden(cards: Hand) -> Hand:
    return (None,) * len(cards)


def conceal_hands(event: HandsDealt, eyes: Eyes) -> HandsDealt:
    hands = zip(event.seats, event.hands, strict=True)
    return HandsDealt(event.seats, tuple(hand if seat in eyes else hidden(hand) for seat, hand in hands))


def _hand(state: TrickState[Any], seat: int) -> list[Seen]:
    known = state.held_by(seat)
    return [*known, *[None] * (len(state.hands.get(seat, ())) - len(known))]
