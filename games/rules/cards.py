"""What a card is, and the Kille pack: two cards of each of 21 ranks."""

from enum import StrEnum
from typing import TYPE_CHECKING, ClassVar, Self

# An enum may have only one base that is a str, and every card has it through `Ranks`.
if TYPE_CHECKING:
    from games.rules.packs import Pack

    _Key = str
else:
    _Key = object


class PackCard(_Key):
    """A card of any pack. It is its key in records and the API, and `rank` counts from 0, the lowest of its pack."""

    rank: int
    pack: ClassVar["Pack"]


class Ranks(PackCard, StrEnum):  # type: ignore[misc]
    """The base of each pack's cards, which are listed from the lowest and sort by rank."""

    def __new__(cls, key: str) -> Self:
        card = str.__new__(cls, key)
        card._value_, card.rank = key, len(cls.__members__)
        return card

    def __lt__(self, other: str) -> bool:
        return self.rank < type(self)(other).rank

    def __le__(self, other: str) -> bool:
        return self.rank <= type(self)(other).rank

    def __gt__(self, other: str) -> bool:
        return self.rank > type(self)(other).rank

    def __ge__(self, other: str) -> bool:
        return self.rank >= type(self)(other).rank


class Card(Ranks):
    """A rank of the Kille pack."""

    MASK = "mask"
    FLOWERPOT = "flowerpot"
    WREATH = "wreath"
    ONE = "1"
    TWO = "2"
    THREE = "3"
    FOUR = "4"
    FIVE = "5"
    SIX = "6"
    SEVEN = "7"
    EIGHT = "8"
    NINE = "9"
    TEN = "10"
    ELEVEN = "11"
    TWELVE = "12"
    INN = "inn"
    CAVALIER = "cavalier"
    PIG = "pig"
    HUSSAR = "hussar"
    CUCKOO = "cuckoo"
    HARLEQUIN = "harlequin"


COPIES = 2
RANKS = tuple(Card)
PACK = tuple(card for card in RANKS for _ in range(COPIES))

# Looking a member up on its enum is slow, and these are read at every swap.
INN = Card.INN
CAVALIER = Card.CAVALIER
PIG = Card.PIG
HUSSAR = Card.HUSSAR
CUCKOO = Card.CUCKOO
HARLEQUIN = Card.HARLEQUIN


# A card as somebody sees it: None when it is hidden from them, or when nobody ever saw it.
Seen = PackCard | None
Hand = tuple[Seen, ...]
