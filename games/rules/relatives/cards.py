"""A pack as a variant defines it, and the Pack that is built from that."""

from collections.abc import Sequence
from threading import Lock
from typing import Any, Literal
from weakref import WeakValueDictionary

from msgspec import Struct

from games.rules.cards import PackCard, Ranks
from games.rules.packs import Call, Names, Pack


class Power(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """What a card does when it is asked for. It is always shown, and with nothing set it only refuses the swap."""

    # The asker goes on to the next player, or the next card.
    passes: bool = False
    # The lives that the asker loses.
    costs: int = 0
    undoes: Literal["all", "chain"] | None = None
    # The holder, and all who were passed, lose their turns.
    skips: bool = False
    # There are no more turns.
    stops: bool = False
    # The asker may insist, and the holder swaps after all or becomes their host, who answers for a guest that loses
    # with this card. From the stock it only refuses.
    shelters: str | None = None
    # If this card is offered it is shown, and the holder loses a life too.
    hurt_by: str | None = None


class CallWords(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """`native` is what is called out, and the other two what it means."""

    native: str = ""
    english: str = ""
    swedish: str = ""


class Rank(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, cache_hash=True):
    """One kind of card. `other_names` are listed with it, and `spellings` only read in records."""

    key: str
    name: str
    copies: int
    power: Power | None = None
    call: str | CallWords | None = None
    swedish: str = ""
    native: str = ""
    other_names: tuple[str, ...] = ()
    spellings: tuple[str, ...] = ()

    @property
    def every_name(self) -> list[str]:
        return [self.name, *filter(None, [self.swedish, self.native]), *self.other_names, *self.spellings]

    @property
    def called(self) -> Call | None:
        words = self.call if isinstance(self.call, CallWords) else CallWords(native=self.call or "")
        said = words.native or words.english or words.swedish
        return Call(words.swedish or said, words.english or said, said) if said else None


class Deck(Struct, frozen=True, cache_hash=True):
    """All that a Pack is built from. `game` is the one whose pictures and back it has."""

    game: str
    ranks: tuple[Rank, ...]
    language: str
    suits: tuple[str, ...]
    is_own: bool


# Cards are compared by identity, so one deck must never have two packs at once. A pack lives while any card of it does.
_PACKS: WeakValueDictionary[Deck, Pack] = WeakValueDictionary()
_BUILDING = Lock()


def pack_of(deck: Deck) -> Pack:
    with _BUILDING:
        if (pack := _PACKS.get(deck)) is None:
            pack = _PACKS[deck] = _built(deck)
        return pack


def _built(deck: Deck) -> Pack:
    kind: Any = Ranks("Card", [(rank.key.upper(), rank.key) for rank in deck.ranks])  # type: ignore[call-arg]
    cards: Sequence[tuple[PackCard, Rank]] = list(zip(kind, deck.ranks, strict=True))
    kind.pack = pack = Pack(
        deck.game,
        {card: rank.copies for card, rank in cards},
        {
            card: Names(rank.name, rank.swedish or rank.name, rank.other_names, rank.called, rank.native)
            for card, rank in cards
        },
        deck.language,
        {card: rank.spellings for card, rank in cards},
        deck.suits,
        deck.is_own,
    )
    # An enum is pickled by its class's name, which another process does not have.
    kind.__reduce_ex__ = lambda card, _protocol: (_card_of, (deck, str(card)))
    return pack


def _card_of(deck: Deck, key: str) -> PackCard:
    return pack_of(deck).by_key[key]
