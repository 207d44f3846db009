"""The bases of what a seat is shown: a lean view for bots, and a full snapshot for clients."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

from msgspec import Struct, structs

from games.common.language import Message
from games.rules.cards import Card
from games.rules.moves import Choice, Turn
from games.rules.options import Rules
from games.rules.state import MOST_SEATS, State

# The seats whose knowledge somebody has: none for a bystander, one for a player, all for the record.
Eyes = frozenset[int]
BYSTANDER: Eyes = frozenset()
EYES_OF: tuple[Eyes, ...] = tuple(frozenset([seat]) for seat in range(MOST_SEATS))


class View(Struct, frozen=True, gc=False):
    """What a seat knows when it must choose. It holds no path to the real state."""

    seat: int
    legal: tuple[Choice, ...]
    # The safe choice, which is made for a player who makes none.
    passive: Choice

    if TYPE_CHECKING:
        # Each game's view has this field, in a place of its own.
        @property
        def rules(self) -> Rules: ...

    @property
    def facing(self) -> Hashable:
        """The choice and the cards that it is made with. A what-if repeats a move only where this is the same."""
        raise NotImplementedError

    @property
    def situation(self) -> str:
        """The choice in a few English words. Comparisons count choices under these, so there should not be many."""
        return self.translatable_situation.english

    @property
    def translatable_situation(self) -> Message:
        raise NotImplementedError

    def describe(self, choice: Choice) -> str:
        """A legal choice: a move's key, or English words that mean the same wherever the `situation` is the same."""
        return str(choice)

    def as_dict(self) -> dict[str, Any]:
        """For scripts and remote bots, once it is made into JSON. They cannot ask a card for its rank."""
        fields = structs.asdict(self)
        return {"game": fields["rules"].game, **fields, "ranks": fields["rules"].pack.rank_by_key}


class SeatSnapshot(Struct, kw_only=True):
    seat: int
    in_game: bool
    in_deal: bool
    paid: int
    net: int | None
    place: int | None


class Snapshot(Struct, kw_only=True, tag_field="game"):
    """The table after one event. `order` is the deal's turn order, and `turn` the seat that chooses next."""

    seq: int
    seat: int | None
    deal: int
    dealer: int
    order: tuple[int, ...]
    in_play: bool
    ending: str | None
    pot: int
    turn: int | None
    legal_moves: list[str]
    legal_cards: list[Card]
    price: int | None
    finished: bool
    winner: int | None


def table_fields(state: State[Any], *, seq: int, seat: int | None, turn: Turn | None, eyes: Eyes) -> dict[str, Any]:
    """The fields of Snapshot, for a game to build its own on."""
    return {
        "seq": seq,
        "seat": seat,
        "deal": state.deal,
        "dealer": state.dealer,
        "order": state.order,
        "in_play": state.in_play,
        "ending": state.ending,
        "pot": state.pot,
        "turn": turn.seat if turn else None,
        "legal_moves": (turn.moves if turn.seat in eyes else turn.public_moves) if turn else [],
        "legal_cards": turn.cards if turn and turn.seat in eyes else [],
        "price": turn.price if turn else None,
        "finished": state.result is not None,
        "winner": state.result.winner if state.result else None,
    }


def seat_fields(state: State[Any], seat: int) -> dict[str, Any]:
    """The fields of SeatSnapshot, for a game to build its own on."""
    return {
        "seat": seat,
        "in_game": seat not in state.out,
        "in_deal": seat in state.order,
        "paid": state.paid[seat],
        "net": state.result.net[seat] if state.result else None,
        "place": state.result.places[seat] if state.result else None,
    }
