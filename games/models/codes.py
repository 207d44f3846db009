"""Every number and letter that stands for something in a stored row.

Rows from every release are read with these tables, so an entry is added and never changed or reused.
"""

from games.rules import events as shared
from games.rules.cards import Card, Seen
from games.rules.events import Event
from games.rules.five_card import events as five_card
from games.rules.one_card import events as one_card
from games.rules.tricks import events as tricks

# In the log, and in the rows of swaps and exits. A card that nobody saw is stored as null.
CARD_CODES: dict[Seen, int | None] = {
    None: None,
    Card.MASK: 0,
    Card.FLOWERPOT: 1,
    Card.WREATH: 2,
    Card.ONE: 3,
    Card.TWO: 4,
    Card.THREE: 5,
    Card.FOUR: 6,
    Card.FIVE: 7,
    Card.SIX: 8,
    Card.SEVEN: 9,
    Card.EIGHT: 10,
    Card.NINE: 11,
    Card.TEN: 12,
    Card.ELEVEN: 13,
    Card.TWELVE: 14,
    Card.INN: 15,
    Card.CAVALIER: 16,
    Card.PIG: 17,
    Card.HUSSAR: 18,
    Card.CUCKOO: 19,
    Card.HARLEQUIN: 20,
}
CARDS_BY_CODE = {code: card for card, code in CARD_CODES.items()}

# The causes of an exit, added up in its row.
CAUSE_BITS = {"lowest": 1, "low_harlequin": 2, "hussar": 4, "pig": 8, "last_trick": 16}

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
}

# In the log, where an event's fields follow its code in the order that tests/compatibility pins.
EVENT_TYPES: dict[str, type[Event]] = {
    "G": shared.GameStarted,
    "$": shared.Staked,
    "O": shared.WentOut,
    "Z": shared.GameEnded,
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
}
