"""A pack as a variant defines it, and the Pack that is built from that."""

from collections.abc import Sequence
from threading import Lock
from typing import Annotated, Any, Literal
from weakref import WeakValueDictionary

from msgspec import Meta, Struct

from games.rules.cards import PackCard, Ranks
from games.rules.packs import Call, Names, Pack


class Power(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """What a card does when it is asked for. It is always shown, and with nothing set it only refuses the swap."""

    passes: Annotated[
        bool,
        Meta(description="The asker goes on to the next player or card. It allows no other power."),
    ] = False
    costs: Annotated[int, Meta(description="The lives that the asker loses, up to 3.")] = 0
    undoes: Annotated[
        Literal["all", "chain"] | None,
        Meta(description="`all` undoes every swap of the deal, and `chain` those of the offered card."),
    ] = None
    skips: Annotated[bool, Meta(description="The holder, and all who were passed, lose their turns.")] = False
    stops: Annotated[bool, Meta(description="There are no more turns.")] = False
    shelters: Annotated[
        str | None,
        Meta(
            description="A card's key. As at Cuccù's Inn, the asker may insist, and the holder swaps after all or pays "
            "for a guest who loses with that card. One kind of card can have it, with no other power. From the stock "
            "it only refuses."
        ),
    ] = None
    hurt_by: Annotated[
        str | None, Meta(description="A card's key. If that card is offered it is shown, and the holder loses a life.")
    ] = None


class CallWords(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """`native` is what is called out, and the other two what it means."""

    native: str = ""
    english: str = ""
    swedish: str = ""


class Rank(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, cache_hash=True):
    """One kind of card. A record may call it by any of its names, so no two cards may share one."""

    key: Annotated[
        str,
        Meta(
            description="Its name in the API, of `a-z`, `0-9`, `-` and `_`, and the cause of a life that it takes. It "
            "may not be a word of the game, such as `swap`."
        ),
    ]
    name: Annotated[str, Meta(description="Its name on pages. With the name of a built-in card it has that picture.")]
    copies: Annotated[int, Meta(description="How many the pack has.")]
    power: Annotated[Power | None, Meta(description="A card with none simply changes hands.")] = None
    call: Annotated[
        str | CallWords | None,
        Meta(description="What is called out when it is shown: a text, or `{native, english, swedish}`."),
    ] = None
    swedish: Annotated[str, Meta(description="Its name on Swedish pages.")] = ""
    native: Annotated[str, Meta(description="Its name in the game's own language.")] = ""
    other_names: Annotated[tuple[str, ...], Meta(description="More names, which are listed with it.")] = ()
    spellings: Annotated[tuple[str, ...], Meta(description="More names, which are only read in records.")] = ()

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
