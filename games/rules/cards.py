"""The Kille pack: two cards of each of 21 ranks."""

from enum import StrEnum


class Card(StrEnum):
    """A rank, lowest first. Its value is its key in records and the API; it sorts by rank."""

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

    def __init__(self, _key: str) -> None:
        self.rank: int = len(type(self).__members__)

    def __lt__(self, other: str) -> bool:
        return self.rank < Card(other).rank

    def __le__(self, other: str) -> bool:
        return self.rank <= Card(other).rank

    def __gt__(self, other: str) -> bool:
        return self.rank > Card(other).rank

    def __ge__(self, other: str) -> bool:
        return self.rank >= Card(other).rank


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
Seen = Card | None
Hand = tuple[Seen, ...]
