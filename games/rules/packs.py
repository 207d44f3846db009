"""A pack of cards: its ranks, how many there are of each, and what they are called."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

from games.common import language
from games.common.language import Message, _, gettext_noop, translatable
from games.rules.cards import PackCard, Seen

# Users make packs, so whatever is cached for each must be bounded.
PACKS_KEPT = 32
UNSEEN_PHRASE = gettext_noop("a card")
_PHRASES = (
    gettext_noop("a 0"),
    gettext_noop("a 1"),
    gettext_noop("a 2"),
    gettext_noop("a 3"),
    gettext_noop("a 4"),
    gettext_noop("a 5"),
    gettext_noop("a 6"),
    gettext_noop("a 7"),
    gettext_noop("an 8"),
    gettext_noop("a 9"),
    gettext_noop("a 10"),
    gettext_noop("an 11"),
    gettext_noop("a 12"),
    gettext_noop("the Mask"),
    gettext_noop("the Flowerpot"),
    gettext_noop("the Wreath"),
    gettext_noop("the Inn"),
    gettext_noop("the Cavalier"),
    gettext_noop("the Pig"),
    gettext_noop("the Hussar"),
    gettext_noop("the Cuckoo"),
    gettext_noop("the Harlequin"),
    gettext_noop("an Ace"),
    gettext_noop("a Jack"),
    gettext_noop("a Queen"),
    gettext_noop("a King"),
    gettext_noop("the Fool"),
    gettext_noop("the Owl"),
    gettext_noop("the Pot"),
    gettext_noop("the House"),
    gettext_noop("the Horse"),
    gettext_noop("the Cat"),
    gettext_noop("the Dragoon"),
    gettext_noop("the Lion"),
    gettext_noop("the Bucket"),
    gettext_noop("the Hunter"),
    gettext_noop("the Witch"),
    gettext_noop("the Glass"),
    gettext_noop("the Sausages"),
    gettext_noop("the Plate"),
    gettext_noop("the Guard"),
    gettext_noop("the Bird"),
)
# Each card as it reads in a sentence, by its English name.
PHRASE_BY_NAME = {phrase.partition(" ")[2]: phrase for phrase in _PHRASES}


class Call(NamedTuple):
    """What is called out when a card is shown. `native` is for a game that is not Swedish."""

    swedish: str
    english: str
    native: str = ""

    @property
    def meaning(self) -> str:
        """In the reader's language, or nothing if that is what is called."""
        meaning = self.swedish if language.current() == "sv" else self.english
        return "" if meaning == (self.native or self.swedish) else meaning


class Names(NamedTuple):
    """`native` is the name where the game comes from, if that is not Sweden."""

    english: str
    swedish: str
    others: tuple[str, ...] = ()
    call: Call | None = None
    native: str = ""

    @property
    def every(self) -> tuple[str, ...]:
        return tuple(filter(None, [self.english, self.swedish, self.native, *self.others]))


@dataclass(frozen=True, eq=False)
class Pack:
    # It names the file of the cards' faces.
    key: str
    # Both from the lowest rank up.
    copies: Mapping[PackCard, int]
    names: Mapping[PackCard, Names]
    # That of `native` names and calls.
    language_code: str = "sv"
    # These are read in records, and never shown. A suit may stand beside any card, and is dropped.
    spellings: Mapping[PackCard, tuple[str, ...]] = field(default_factory=dict)
    suits: tuple[str, ...] = ()
    # Whether a user has made it. Its `key` is then that of the pack that it began as.
    is_own: bool = False
    # From the stock in one deal, in a game with lives.
    most_drawn: int = 0

    @cached_property
    def ranks(self) -> tuple[PackCard, ...]:
        """Also those of which these rules leave no copy, so that a card's `rank` is its index."""
        return tuple(self.copies)

    @cached_property
    def cards(self) -> tuple[PackCard, ...]:
        return tuple(card for card, copies in self.copies.items() for _ in range(copies))

    @cached_property
    def fewest_copies(self) -> int:
        return min(filter(None, self.copies.values()))

    @cached_property
    def by_key(self) -> dict[str, PackCard]:
        return {str(card): card for card in self.ranks}

    @cached_property
    def rank_by_key(self) -> dict[str, int]:
        return {str(card): card.rank for card in self.ranks}

    def lacking(self, keys: Iterable[str]) -> set[str]:
        return set(keys) - self.by_key.keys()

    def without(self, card: PackCard) -> Self:
        return replace(self, copies={**self.copies, card: 0})

    def name_of(self, card: PackCard) -> str:
        """In the reader's language."""
        names = self.names[card]
        return names.swedish if language.current() == "sv" else names.english

    def a_card(self, card: Seen) -> str:
        """The card as it reads in a sentence: "a 7", "an 8", "the Pig", "a King", or "a card" if unseen."""
        if card is None:
            return _(UNSEEN_PHRASE)
        names, english = self.names[card], self.english_phrase(card)
        if not self.is_own or language.current() != "sv":
            return _(english)
        # The catalogue has our own cards' names, which a user's pack may have other Swedish for.
        known = _(english) if names.english in PHRASE_BY_NAME else ""
        is_same = names.swedish == names.english or names.swedish.casefold() in known.casefold()
        return known if known and is_same else names.swedish

    def english_phrase(self, card: Seen) -> str:
        """As `a_card`, whatever the reader's language."""
        if card is None:
            return UNSEEN_PHRASE
        name = self.names[card].english
        return PHRASE_BY_NAME.get(name) or (name if name.lower().startswith("the ") else f"the {name}")

    def translatable_phrase(self, card: Seen) -> Message:
        """As `a_card`, to be stored. A user's card has its English name in every language."""
        phrase = self.english_phrase(card)
        if card is None or self.names[card].english in PHRASE_BY_NAME:
            return Message(phrase)
        return translatable("the {card}", card=phrase[len("the ") :])
