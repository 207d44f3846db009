"""Every number and letter that stands for something in a stored row.

Rows from every release are read with these tables, so an entry is never changed or reused. The codes of cards and
causes only save room: one that has none is stored as its key, so a new game needs no entry here.
"""

from games.rules import events as shared
from games.rules.events import Event
from games.rules.five_card import events as five_card
from games.rules.one_card import events as one_card
from games.rules.relatives import events as relatives
from games.rules.tricks import events as tricks

# In the log, and in the rows of swaps and exits. A key has one code, in whatever packs it is. A card that nobody saw
# is stored as null.
CARD_CODES: dict[str | None, int | None] = {
    None: None,
    "mask": 0,
    "flowerpot": 1,
    "wreath": 2,
    "1": 3,
    "2": 4,
    "3": 5,
    "4": 6,
    "5": 7,
    "6": 8,
    "7": 9,
    "8": 10,
    "9": 11,
    "10": 12,
    "11": 13,
    "12": 14,
    "inn": 15,
    "cavalier": 16,
    "pig": 17,
    "hussar": 18,
    "cuckoo": 19,
    "harlequin": 20,
    "ace": 21,
    "jack": 22,
    "queen": 23,
    "king": 24,
    "fool": 25,
    "owl": 26,
    "pot": 27,
    "0": 28,
    "house": 29,
    "horse": 30,
    "cat": 31,
    "dragoon": 32,
    "lion": 33,
    "bucket": 34,
    "hunter": 35,
    "witch": 36,
    "glass": 37,
    "sausages": 38,
    "plate": 39,
    "guard": 40,
    "bird": 41,
}

# The causes of an exit, added up in its row.
CAUSE_BITS = {
    "lowest": 1, "low_harlequin": 2, "hussar": 4, "pig": 8, "last_trick": 16, "fool": 32, "cat": 64, "dragoon": 128,
    "guest": 256, "hunter": 512, "inn": 1024, "guard": 2048, "bird": 4096, "plate": 8192,
}  # fmt: skip

# The cards that a swap of a relative went past, added up in its row. Kille's two have a column each.
PASSED_BITS = {"house": 1, "horse": 2}

# In the log. A word that has no code is stored as it is.
WORD_CODES = {
    "showdown": 0,
    "cuckoo": 1,
    "struck": 2,
    "redeal": 3,
    "lowest": 4,
    "low_harlequin": 5,
    "hussar": 6,
    "pig": 7,
    "high": 8,
    "low": 9,
    "timeout": 10,
    "fault": 11,
    "tricks": 12,
    "lone_knocker": 13,
    "no_knocker": 14,
    "skituppslag": 15,
    "last_trick": 16,
    "stopped": 17,
    "fool": 18,
    "cat": 19,
    "dragoon": 20,
    "guest": 21,
    "hunter": 22,
    "inn": 23,
    "guard": 24,
    "bird": 25,
    "plate": 26,
    "unknown": 27,
}

# In the log, where an event's fields follow its code in the order that tests/compatibility pins.
EVENT_TYPES: dict[str, type[Event]] = {
    "G": shared.GameStarted,
    "$": shared.Staked,
    "O": shared.WentOut,
    "Z": shared.GameEnded,
    "?": shared.PlayUnknown,
    "N": shared.MoveNoted,
    "D": one_card.Dealt,
    "v": one_card.Revealed,
    "s": one_card.Stood,
    "o": one_card.Offered,
    "m": one_card.Met,
    "w": one_card.Swapped,
    "u": one_card.SwapUndone,
    "x": one_card.Struck,
    "p": one_card.RedealProposed,
    "a": one_card.RedealAccepted,
    "d": one_card.RedealDeclined,
    "f": one_card.RedealReferred,
    "E": one_card.DealEnded,
    "R": one_card.ReentryOffered,
    "r": one_card.Reentered,
    "l": one_card.Left,
    "H": tricks.HandsDealt,
    "c": tricks.CardPlayed,
    "t": tricks.TrickWon,
    "T": tricks.TricksEnded,
    "-": five_card.Checked,
    "F": five_card.Folded,
    "K": five_card.Knocked,
    "+": five_card.CardsDrawn,
    "S": five_card.SkituppslagShown,
    "M": five_card.PotMatched,
    "P": five_card.PotTaken,
    "!": relatives.LivesLost,
    "j": relatives.TurnsSkipped,
    ".": relatives.TurnsStopped,
    "b": relatives.Withdrew,
    "i": relatives.Insisted,
    "g": relatives.GuestAccepted,
    "n": relatives.GuestDeclined,
    "=": relatives.TieDrawn,
    "L": relatives.LivesCounted,
}

_KEYS_BY_CODE = {code: key for key, code in CARD_CODES.items()}


def code_and_key(card: str | None) -> tuple[int | None, str | None]:
    """For a card's two columns in a row, of which at most one is filled."""
    return (CARD_CODES[card], None) if card in CARD_CODES else (None, str(card))


def key_of(code: int | None, key: str | None) -> str | None:
    return key or _KEYS_BY_CODE[code]
