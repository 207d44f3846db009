"""A record that has been read: names are seats, keys are cards, and every option is known."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from msgspec import Struct, structs

from games.rules.cards import Hand, PackCard
from games.rules.moves import Forced
from games.rules.one_card.turns import REENTRY
from games.rules.options import Rules
from games.rules.sources import Marks

FORMAT = 1
# A card that nobody saw, or a move that nobody noted.
UNSEEN = "?"

# A record that gives all of these needs no variant. The sets are fixed for this format: an option that came later
# is one that older exports lack, and its default must be the way that they were played.
FORMAT_OPTIONS = {
    "one_card": {
        "stake", "harlequin", "pig_undoes", "pig_knocks_out", "stock_matadors", "struck_cards_count",
        "two_player_rules", "redeal_proposal", "reentry", "second_reentry_price", "ante",
    },
    "five_card": {"stake", "deals", "skituppslag"},
    "krypkille": {"stake", "hold_back", "beat", "must_beat"},
    "coucou": {"stake", "lives", "ties", "king_stops"},
    "gnav": {"stake", "lives"},
    "cuccu": {"stake", "lives", "lions", "reentry"},
    "hexenspiel": {"stake", "lives"},
}  # fmt: skip

LONGEST_NAME = 100
# The text fields of a record, and the most characters that each may hold.
LONGEST = {
    "id": 200, "title": 200, "source": 1000, "source_url": 2000, "notes": 10_000, "played_at": 40, "variant": 220,
}  # fmt: skip
# A date in words may be longer than it is kept.
LONGEST_WRITTEN_DATE = 100


class RecordedMove(Struct, frozen=True, gc=False):
    seat: int
    # A move's name, or the card played.
    choice: str
    forced: Forced | None = None

    @property
    def answers_an_offer(self) -> bool:
        """Of re-entry, which comes after the play."""
        return self.choice in REENTRY


class RecordedDeal(Struct, frozen=True):
    """A table stores the deals that could not be played in this form, so a field is only added, with a default."""

    hands: Mapping[int, tuple[PackCard | None, ...]]
    stock: tuple[PackCard | None, ...]
    moves: tuple[RecordedMove, ...]
    # Whether `hands` are the cards shown at the deal's end, and not those dealt.
    shown: bool = False
    out: frozenset[int] | None = None
    winner: int | None = None
    # In a game with lives: how many were left after the deal, for the seats for which that is noted.
    lives: Mapping[int, int] | None = None
    # Where `hands` are as dealt: those of the cards shown at the end that are noted too.
    ended: Mapping[int, PackCard] | None = None
    # By seat, why they went out or lost lives.
    causes: Mapping[int, frozenset[str]] | None = None

    def with_cards(self, dealt: Mapping[int, Hand], shown: Mapping[int, Hand]) -> Self:
        """The cards shown take the place of those dealt if none of those is known."""
        ended = {seat: card for seat, (card,) in shown.items() if card}
        if shown and not (dealt and not ended) and not any(map(any, dealt.values())):
            return structs.replace(self, hands={**dealt, **shown}, shown=True)
        return structs.replace(self, hands=dealt, ended=ended or None)

    @property
    def marks(self) -> Marks:
        return Marks(self.out, self.lives or {}, self.stock, self.causes or {}, self.ended or {}, self.winner)

    @property
    def has_moves(self) -> bool:
        """Whether it says anything of the play, if only that a move is unknown."""
        return not all(move.answers_an_offer for move in self.moves)

    @property
    def has_unknown_moves(self) -> bool:
        return any(move.choice == UNSEEN for move in self.moves)

    @property
    def is_bare(self) -> bool:
        """Whether every move of its play is `?`."""
        return self.has_moves and all(move.choice == UNSEEN or move.answers_an_offer for move in self.moves)

    @property
    def has_cards(self) -> bool:
        return any(map(any, self.hands.values()))


@dataclass(frozen=True, slots=True)
class Heading:
    """What a record says about a game, beside the play."""

    variant: str = ""
    id: str = ""
    title: str = ""
    source: str = ""
    notes: str = ""
    played_at: str = ""
    source_url: str = ""


@dataclass(frozen=True, slots=True)
class Outcome:
    """By seat, for a game of which nothing else is known. `net` is empty if that is not known either."""

    places: tuple[int, ...]
    net: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Record:
    heading: Heading
    rules: Rules
    players: tuple[str, ...]
    dealer: int
    deals: tuple[RecordedDeal, ...]
    result: Outcome | None = None
    # Whether Kille wrote it, from a game that was stored.
    is_an_export: bool = False
