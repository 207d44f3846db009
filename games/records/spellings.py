"""The ways in which people write names, cards and moves."""

from functools import lru_cache
from typing import Any

from games.common import language
from games.common.language import _
from games.common.text import Memo, folded_word, near_match, quoted
from games.records.record import UNSEEN
from games.rules.card_names import KILLE_PACK
from games.rules.cards import PackCard, Seen
from games.rules.game import Game
from games.rules.packs import PACKS_KEPT, Pack
from games.rules.registry import GAMES, PRESETS

_NOUNS = ("nolla", "etta", "tvåa", "trea", "fyra", "femma", "sexa", "sjua", "åtta", "nia", "tia", "elva", "tolva")
_SWEDISH_NUMBERS = {str(number): (noun, f"{noun}n") for number, noun in enumerate(_NOUNS)}


folded = Memo(folded_word).__getitem__


@lru_cache(maxsize=PACKS_KEPT)
def cards_of(pack: Pack) -> dict[str, Seen]:
    """Every way of writing a card of the pack, folded. It has the cards that these rules leave out, too."""
    plain = {folded(name): card for name, card in _card_names(pack).items()}
    suited = {
        spelling: card
        for name, card in plain.items()
        for suit in map(folded, pack.suits)
        for spelling in (f"{name} {suit}", f"{suit} {name}", *([name + suit, suit + name] if len(suit) == 1 else ()))
    }
    return {UNSEEN: None} | {
        article + name: card for name, card in (suited | plain).items() for article in ("", "the ")
    }


def is_a_card(word: str) -> bool:
    """Of any game."""
    return any(folded(word) in cards_of(game.pack) for game in GAMES.values())


def why_no_card(word: object, pack: Pack) -> str | None:
    """None if the word is a card of the pack."""
    cards = cards_of(pack)
    if not isinstance(word, str | int | float) or (key := folded(str(word))) not in cards:
        hint = near_match(word, _card_names(pack))
        if pack is KILLE_PACK:
            return _("{word} is no card{hint}", word=quoted(word), hint=hint)
        return _("{word} is no card of this game{hint}", word=quoted(word), hint=hint)
    if (card := cards[key]) and not pack.copies[card]:
        return _("{word} is not in the pack of {count} that these rules have", word=quoted(word), count=len(pack.cards))
    return None


@lru_cache(maxsize=PACKS_KEPT)
def _card_names(pack: Pack) -> dict[str, PackCard]:
    nouns = {noun: card for card in pack.ranks for noun in _SWEDISH_NUMBERS.get(card, ())}
    names = {name: card for card, own in pack.names.items() for name in (*own.every, *pack.spellings.get(card, ()))}
    return nouns | names | (pack.by_key if pack.is_own else {})


# Each with its usual Swedish name first.
OTHER_MOVE_NAMES = {
    "stand": ("nöjd", "står", "stå", "stands"),
    "swap": ("byter", "byte", "byt", "swaps"),
    "reenter": ("köper", "köper in", "reenters", "re-enter", "re-enters"),
    "leave": ("avstår", "leaves"),
    "propose_redeal": ("föreslår", "föreslår omgiv", "propose", "proposes"),
    "accept": ("godtar", "accepterar", "accepts"),
    "decline": ("avböjer", "declines"),
    "refer": ("hänskjuter", "refers"),
    "insist": ("insisterar", "envisas", "insists"),
    "withdraw": ("backar", "drar tillbaka", "withdraws"),
    "knock": ("knackar", "knack", "knocks"),
    "check": ("väntar", "avvaktar", "checks"),
    "fold": ("lägger sig", "lägger", "folds"),
}
_MOVE_NAMES = {str(move): str(move) for game in GAMES.values() for move in game.moves} | {
    name: move for move, names in OTHER_MOVE_NAMES.items() for name in names
}
MOVES = {folded(name): move for name, move in _MOVE_NAMES.items()}

_PRESETS = {folded(name): slug for slug, preset in PRESETS.items() for name in (slug, preset.name)}


def preset_slug(name: str) -> str | None:
    """A preset may go by its name."""
    return _PRESETS.get(folded(name))


def no_such_move(word: object, moves: frozenset[str]) -> str:
    """The reason for refusing a word that is none of these moves."""
    hint = near_match(word, (name for name, move in _MOVE_NAMES.items() if move in moves))
    return _("{word} is no move of this game{hint}", word=quoted(word), hint=hint)


_OTHER_CAUSE_NAMES = {
    "lowest": ("lägst", "lägsta", "lowest card", "lägsta kort"),
    "low_harlequin": ("låg harlekin", "låg kille", "harlequin", "harlekin", "kille"),
    "last_trick": ("sista sticket", "sista stick"),
    "guest": ("gäst",),
}


@lru_cache(maxsize=PACKS_KEPT)
def causes_of(game: Game[Any]) -> dict[str, str | None]:
    """Every way of writing a cause of the game, folded. One that is a card goes by the card's names."""
    causes = game.causes
    by_card = {name: str(card) for name, card in cards_of(game.pack).items() if card in causes}
    named = {folded(name): cause for cause in causes for name in (cause, *_OTHER_CAUSE_NAMES.get(cause, ()))}
    return {UNSEEN: None, **by_card, **named}


def no_such_cause(word: object, game: Game[Any]) -> str:
    causes = ", ".join(game.causes)
    if not causes:
        return _("{word} is no cause: this game has none", word=quoted(word))
    return _("{word} is no cause of this game, which has {causes}", word=quoted(word), causes=causes)


def as_written(choice: str, pack: Pack) -> str:
    """A move, a cause or a card, as a scoresheet in the reader's language has it."""
    if choice in pack.by_key:
        name = pack.name_of(pack.by_key[choice])
        # A cell of several cards is split at spaces and marks.
        return name if name.isalnum() else str(choice)
    names = OTHER_MOVE_NAMES.get(choice) or _OTHER_CAUSE_NAMES.get(choice)
    return names[0] if names and language.current() == "sv" else str(choice)
