"""The ways in which people write names, cards and moves."""

import re
import unicodedata
from functools import lru_cache

from games.common.text import near_match, tidy_name
from games.records.record import UNSEEN
from games.rules.card_names import NAMES
from games.rules.cards import Card, Seen
from games.rules.registry import GAMES, PRESETS

_NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]*)?(?:e[+-]?[0-9]+)?")
_LONGEST_WORD = 250


def folded(word: str) -> str:
    """A word of the game without what does not change its meaning: case, accents, spacing, and the .0 of 7.0."""
    return _folded(word) if len(word) <= _LONGEST_WORD else word


# A sheet says the same few words over and over.
@lru_cache(maxsize=4096)
def _folded(word: str) -> str:
    letters = unicodedata.normalize("NFKD", tidy_name(word)).casefold()
    if _NUMBER.fullmatch(letters) and (number := float(letters.replace(",", "."))).is_integer():
        return str(int(number))
    return re.sub("[\u0300-\u036f]", "", letters).replace("-", " ").replace("_", " ")


# Swedish puts "the" at the end of a word, and has nouns for the numbers.
_SWEDISH_FORMS = {
    Card.MASK: ("Blarren", "Masken"),
    Card.FLOWERPOT: ("Potta", "Blomkruka", "Blomkrukan"),
    Card.INN: ("Värdshuset",),
    Card.CAVALIER: ("Kavallen", "Kavaljer", "Kavaljeren"),
    Card.PIG: ("Husun", "Grisen", "Svinet"),
    Card.HUSSAR: ("Husaren", "Hussen"),
    Card.CUCKOO: ("Kukun", "Kuckun", "Göken"),
    Card.HARLEQUIN: ("Harlekinen", "Killen"),
} | {
    Card(str(number)): (noun, f"{noun}n")
    for number, noun in enumerate(
        ("etta", "tvåa", "trea", "fyra", "femma", "sexa", "sjua", "åtta", "nia", "tia", "elva", "tolva"), 1
    )
}
_CARD_NAMES = {
    name: card
    for card, names in NAMES.items()
    for name in (names.english, names.swedish, *names.others, *_SWEDISH_FORMS.get(card, ()))
}
CARD_WORDS = [*(names.english for names in NAMES.values()), UNSEEN]
CARDS: dict[str, Seen] = {UNSEEN: None} | {
    article + folded(name): card for name, card in _CARD_NAMES.items() for article in ("", "the ")
}

_OTHER_MOVE_NAMES = {
    "stand": ("stands", "nöjd", "står", "stå"),
    "swap": ("swaps", "byte", "byter", "byt"),
    "reenter": ("reenters", "re-enter", "re-enters", "köper", "köper in"),
    "leave": ("leaves", "avstår"),
    "propose_redeal": ("propose", "proposes", "föreslår", "föreslår omgiv"),
    "accept": ("accepts", "accepterar", "godtar"),
    "decline": ("declines", "avböjer"),
    "refer": ("refers", "hänskjuter"),
    "knock": ("knocks", "knack", "knackar"),
    "check": ("checks", "väntar", "avvaktar"),
    "fold": ("folds", "lägger sig", "lägger"),
}
_MOVE_NAMES = {str(move): str(move) for game in GAMES.values() for move in game.moves} | {
    name: move for move, names in _OTHER_MOVE_NAMES.items() for name in names
}
MOVES = {folded(name): move for name, move in _MOVE_NAMES.items()}

_PRESETS = {folded(name): slug for slug, preset in PRESETS.items() for name in (slug, preset.name)}


def preset_slug(name: str) -> str | None:
    """A preset may go by its name."""
    return _PRESETS.get(folded(name))


def no_such_card(word: object) -> str:
    """The end of a message about a word that is no card."""
    return f"is no card{near_match(word, _CARD_NAMES)}"


def no_such_move(word: object, moves: frozenset[str]) -> str:
    """The end of a message about a word that is none of these moves."""
    return f"is no move of this game{near_match(word, (name for name, move in _MOVE_NAMES.items() if move in moves))}"
