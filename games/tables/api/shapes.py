"""The shapes of events, records and results, for the OpenAPI document."""

from functools import reduce
from operator import or_
from typing import Any, Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType

from games.rules.moves import Forced
from games.rules.options import Options
from games.tables.codes import EVENT_TYPES


def _as_told(event: type[Struct]) -> type[Struct]:
    return msgspec.defstruct(
        f"{event.__name__}Event",
        [("seq", int), ("deal", int), ("text", str)],
        bases=(event,),
        namespace={"__doc__": event.__doc__},
        tag=event.__struct_config__.tag,
        kw_only=True,
        frozen=True,
    )


ToldEvent: Any = reduce(or_, map(_as_told, EVENT_TYPES.values()))


class RecordMove(Struct):
    """`card` goes with the move `play`. `forced` says why a move was made for the player."""

    player: str
    move: str
    card: str | UnsetType = UNSET
    forced: Forced | UnsetType = UNSET


class RecordDeal(Struct):
    """`cards` are as dealt and `shown` at the end; a game of tricks has `hands`. A card or a move is `?` if unknown.

    With `out`, `lives` or `winner`, the cards and the moves may be left out, but for the re-entries.

    `stock` has the cards that were drawn, in order. `out`, `winner`, `lives` and `causes` are checked against the
    replay. In a whole export, a deal with moves and something unknown must have `causes`, even as `{}`. Without them it
    is taken to be from a release that filled in `stand`, and its stands are dropped.
    """

    cards: dict[str, str] | UnsetType = UNSET
    shown: dict[str, str] | UnsetType = UNSET
    hands: dict[str, list[str]] | UnsetType = UNSET
    stock: list[str] | UnsetType = UNSET
    moves: list[RecordMove] | UnsetType = UNSET
    out: list[str] | UnsetType = UNSET
    winner: str | UnsetType = UNSET
    lives: dict[str, int] | UnsetType = UNSET
    causes: dict[str, list[str]] | UnsetType = UNSET


class RecordResult(Struct):
    """By name. Players may share a place, and a net is in counters."""

    places: dict[str, int]
    net: dict[str, int] | UnsetType = UNSET


class Record(Struct):
    """The portable form of a game: what was dealt and what was chosen.

    If only its outcome is known it has `result`. Its `deals` are then empty, and need not be sent.

    `players` sit clockwise, and `dealer` deals first: by default the last. `variant` is `classic` by default, and
    `rules` are the options that differ. If `rules` has every option, as in an export, `variant` is only a label. `id`
    is what makes two imports the same game. `format` and `game` are optional. An unknown field is refused.
    """

    players: list[str]
    deals: list[RecordDeal]
    result: RecordResult | UnsetType = UNSET
    format: Literal[1] | UnsetType = UNSET
    id: str | UnsetType = UNSET
    game: str | UnsetType = UNSET
    variant: str | UnsetType = UNSET
    rules: Options | UnsetType = UNSET
    dealer: str | UnsetType = UNSET
    title: str | UnsetType = UNSET
    source: str | UnsetType = UNSET
    source_url: str | UnsetType = UNSET
    notes: str | UnsetType = UNSET
    played_at: str | UnsetType = UNSET


class DealResult(Struct):
    """`cards` is how they lay at the end; a game of tricks has `hands` and `winner` in its place.

    A game with lives has `lives`: everybody's after the deal, before anybody pays to re-enter.
    If the play is not known the `ending` is `unknown`, and a player in `out` may have no cause.
    """

    number: int
    dealer: str
    ending: str
    out: dict[str, list[str]]
    cards: dict[str, str] | UnsetType = UNSET
    hands: dict[str, list[str]] | UnsetType = UNSET
    winner: str | UnsetType | None = UNSET
    lives: dict[str, int] | UnsetType = UNSET


class Result(Struct):
    """`net` and `places` come with a finished game, and `stopped` when the outcome hung on something unknown.

    `doubted_deals` are those whose cards shown fit more than one deal.
    """

    finished: bool
    winner: str | None
    pot: int | None
    deals: list[DealResult]
    events: list[ToldEvent]
    net: dict[str, int] | UnsetType = UNSET
    places: dict[str, int] | UnsetType = UNSET
    stopped: str | UnsetType = UNSET
    doubted_deals: list[int] | UnsetType = UNSET


class EventPage(Struct):
    """`seq` is that of the table's last event so far."""

    next: str | None
    previous: str | None
    results: list[ToldEvent]
    seq: int
    status: str
