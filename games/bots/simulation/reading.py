"""Reading a view as a script has it. It may be anything at all, so each field gets a type and a bound."""

from collections.abc import Mapping
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from games.common.language import _
from games.rules.cards import Card, PackCard, Seen
from games.rules.one_card import events as one_card
from games.rules.options import Rules
from games.rules.refusals import InvalidOptionError
from games.rules.registry import GAMES, RELATIVES
from games.rules.relatives import events as relatives
from games.rules.relatives.options import MOST_LIVES
from games.rules.state import MOST_SEATS
from games.rules.views import View

_LONGEST_REASON = 300
_Seat = Annotated[int, Meta(ge=0, lt=MOST_SEATS)]
_Count = Annotated[int, Meta(ge=0, le=2**62)]
_Seats = Annotated[tuple[_Seat, ...], Meta(max_length=MOST_SEATS)]
_Order = Annotated[tuple[_Seat, ...], Meta(min_length=2, max_length=MOST_SEATS)]
_BySeat = Annotated[tuple[_Count, ...], Meta(max_length=MOST_SEATS)]
# No deal has as many events in its history, nor a hand as many cards.
_Bounded = Meta(max_length=128)
_SwapEvent = (
    one_card.Stood | one_card.Offered | one_card.Met | one_card.Swapped | one_card.SwapUndone | one_card.Revealed
)
_KilleEvent = (
    one_card.Struck
    | one_card.RedealProposed
    | one_card.RedealAccepted
    | one_card.RedealDeclined
    | one_card.RedealReferred
)
_RelativeEvent = (
    relatives.LivesLost
    | relatives.TurnsSkipped
    | relatives.TurnsStopped
    | relatives.Withdrew
    | relatives.Insisted
    | relatives.GuestAccepted
    | relatives.GuestDeclined
)


class Fields(Struct):
    seat: _Seat
    legal: Annotated[tuple[str, ...], _Bounded]
    order: _Order
    pot: Annotated[int, Meta(ge=1, le=2**62)]
    paid: _BySeat

    def check_against(self, view: View) -> None:
        """Refuse these fields unless they are those of this view."""
        if _convert(msgspec.to_builtins(view.as_dict()), type(self), view.rules) != self:
            raise ValueError("the rules give another view")


class SwapFields(Fields):
    card: Seen
    dealt: Seen
    low_harlequin: bool
    history: Annotated[tuple[_SwapEvent | _KilleEvent, ...], _Bounded]
    price: _Count | None
    players_in: _Count
    reentries: Annotated[tuple[Annotated[int, Meta(ge=0, le=100)], ...], Meta(max_length=MOST_SEATS)]
    chances_used: Annotated[int, Meta(ge=0, le=2)]
    still_in: Annotated[tuple[_Seat, ...], Meta(min_length=1, max_length=MOST_SEATS)]
    offers: Annotated[tuple[tuple[_Seat, _Count], ...], Meta(max_length=MOST_SEATS)]
    proposals_accepted: _Count


class RelativeFields(SwapFields):
    history: Annotated[tuple[_SwapEvent | _RelativeEvent, ...], _Bounded]  # type: ignore[assignment]
    lives: Annotated[tuple[Annotated[int, Meta(ge=0, le=MOST_LIVES)], ...], Meta(max_length=MOST_SEATS)]
    unscathed: _Seats


class Played(Struct):
    seat: _Seat
    card: Card


_Trick = Annotated[tuple[Played, ...], Meta(max_length=MOST_SEATS)]


class TrickFields(Fields):
    hand: Annotated[tuple[Card, ...], _Bounded]
    trick: _Trick
    tricks: Annotated[tuple[_Trick, ...], _Bounded]

    @property
    def plays(self) -> list[Played]:
        return [play for trick in (*self.tricks, self.trick) for play in trick]


class FiveCardFields(TrickFields):
    knockers: _Seats
    to_bid: _Seats
    deal: Annotated[int, Meta(ge=1)]
    taken: _BySeat


_FIELDS: dict[str, type[SwapFields | TrickFields]] = {
    "one_card": SwapFields,
    "five_card": FiveCardFields,
    "krypkille": TrickFields,
    **dict.fromkeys(RELATIVES, RelativeFields),
}


def read(view: object) -> tuple[Rules, SwapFields | TrickFields, float]:
    """The view's rules, its fields, and its `random`."""
    if not isinstance(view, Mapping):
        raise TypeError(_("The view must be the dict that `choose` was given."))
    game, options, number = view.get("game"), view.get("rules"), view.get("random", 0)
    if not isinstance(game, str) or game not in GAMES or not isinstance(options, Mapping):
        raise ValueError(_("The view must have the `game` and the `rules` that it came with."))
    if not isinstance(number, int | float) or not abs(number) < 2**64:
        raise ValueError(_("The view's `random` must be a number, such as one from 0 up to 1."))
    try:
        rules = GAMES[game].default_rules.changed(options)
        fields = _convert(view, _FIELDS[game], rules)
    except (InvalidOptionError, msgspec.ValidationError) as error:
        raise ValueError(_("The view cannot be read: {reason}", reason=str(error)[:_LONGEST_REASON])) from None
    return rules, fields, float(number)


def _convert(view: Mapping[str, Any], kind: type[Fields], rules: Rules) -> Any:
    def card(_kind: type, key: object) -> PackCard:
        if not isinstance(key, str) or key not in rules.pack.by_key:
            raise ValueError(_("that is no card of this pack"))
        return rules.pack.by_key[key]

    return msgspec.convert(view, kind, dec_hook=card)
