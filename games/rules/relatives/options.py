"""What a game with lives is: its pack, the powers of its cards, how the dealer draws, and its showdown."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from typing import Annotated, Any, Literal, Self, cast

import msgspec
from msgspec import Meta, field, structs

from games.common.language import gettext_noop
from games.rules.cards import PackCard
from games.rules.options import Options, Rules
from games.rules.packs import PACKS_KEPT, Pack
from games.rules.relatives import checks
from games.rules.relatives.cards import Deck, Power, Rank, pack_of
from games.rules.relatives.presets import BASES, Switch

MOST_LIVES = 9
# The last of these exits is priced at 1,024 stakes.
_EXITS_WITH_AN_OFFER = 11
_SWITCHES = {option for base in BASES.values() for option in base.switches}
_LISTS_OF_KEYS = {"announced": "announced_keys", "never_offered": "never_offered_keys", "never_lose": "never_lose_keys"}

_ABOUT = {
    "lives": gettext_noop(
        "The lives that each player begins with. Losing a deal costs a life, and a player with none left is out."
    ),
    "ties": gettext_noop(
        "When several share the lowest card, they can all lose a life, or only the one whose turn came first."
    ),
    "king_stops": gettext_noop(
        "A King always refuses a swap. With this, one that is asked for or drawn also brings the showdown at once."
    ),
    "lions": gettext_noop("The two Lions are the lowest cards. Without them the pack is the older one of 38."),
    "reentry": gettext_noop(
        "While somebody has lost no life, a player who goes out may buy back in. The first exit is priced "
        "at one stake, and each later one at twice the one before."
    ),
    "stock_acts": gettext_noop("A card that is drawn can have its power, or simply be taken."),
    "dealers_draws": gettext_noop("A dealer who has drawn may stand, or draw again, up to so many times in all."),
    "draws_for_ties": gettext_noop(
        "Those who share the lowest card turn up cards from the stock until one has the lowest alone."
    ),
    "two_fools": gettext_noop(
        "One Fool loses a life beside the lowest card. Two can lose in its place, or rank above the other cards."
    ),
    "compares_lifeless": gettext_noop("Whether the card of a player who lost their last life in play still counts."),
    "all_come_back": gettext_noop(
        "If nobody has a life left, the whole table can begin anew. Otherwise only that deal's losses are undone."
    ),
    "fool": gettext_noop(
        "A card that loses a life at the showdown whatever its rank, as well as the lowest other card."
    ),
    "announced": gettext_noop("The cards that are turned face up when they are dealt."),
    "never_offered": gettext_noop("The cards whose holder can only stand."),
    "never_lose": gettext_noop(
        "The cards that are not compared at the showdown. At most half of the pack may be such cards."
    ),
    "pack": gettext_noop(
        "The kinds of card, from the lowest. What the base variant says of a card that is not in it falls away."
    ),
}


def _about(option: str, ge: int | None = None, le: int | None = None) -> Meta:
    return Meta(description=_ABOUT[option], ge=ge, le=le)


class RelativeRules(Rules, frozen=True, kw_only=True, dict=True, cache_hash=True):
    """Get one from a preset, by `changed`. Cards are named by their keys here, and the properties give the cards."""

    game: str = ""  # type: ignore[misc]
    lives: Annotated[int, _about("lives", ge=1, le=MOST_LIVES)] = 3
    ties: Annotated[Literal["all", "earliest"], _about("ties")] = "all"
    king_stops: Annotated[bool, _about("king_stops")] = False
    lions: Annotated[bool, _about("lions")] = True
    reentry: Annotated[Literal["doubling", "none"], _about("reentry")] = "none"
    stock_acts: Annotated[bool, _about("stock_acts")] = True
    dealers_draws: Annotated[int, _about("dealers_draws", ge=1, le=3)] = 1
    draws_for_ties: Annotated[bool, _about("draws_for_ties")] = False
    two_fools: Annotated[Literal["lose", "rank_high"], _about("two_fools")] = "lose"
    compares_lifeless: Annotated[bool, _about("compares_lifeless")] = True
    all_come_back: Annotated[bool, _about("all_come_back")] = False
    fool_key: Annotated[str | None, _about("fool")] = field(default=None, name="fool")
    announced_keys: Annotated[tuple[str, ...], _about("announced")] = field(default=(), name="announced")
    never_offered_keys: Annotated[tuple[str, ...], _about("never_offered")] = field(default=(), name="never_offered")
    never_lose_keys: Annotated[tuple[str, ...], _about("never_lose")] = field(default=(), name="never_lose")
    ranks: Annotated[tuple[Rank, ...], _about("pack")] = field(default=(), name="pack")

    @classmethod
    @cache
    def of(cls, game: str) -> "RelativeRules":
        return msgspec.convert({**BASES[game].rules, "game": game}, cls)

    @property
    def option_types(self) -> dict[str, Any]:
        others = {"game", *_SWITCHES} - BASES[self.game].switches.keys()
        return {name: kind for name, kind in super().option_types.items() if name not in others}

    @cached_property
    def every_option(self) -> Options:
        options = msgspec.json.decode(msgspec.json.encode(self))
        return {name: options[name] for name in self.option_types}

    @property
    def options(self) -> Options:
        """A preset's pack is left out, or it would be most of what is stored of a game."""
        every = self.every_option
        return dict(every) if self.is_own else {name: every[name] for name in BASES[self.game].usual_options}

    @cached_property
    def is_own(self) -> bool:
        usual = {name: getattr(self, name) for name in BASES[self.game].usual_options}
        return self != structs.replace(self.of(self.game), **usual)

    def changed(self, options: Mapping[str, object]) -> Self:
        rules = self._with(self._converted(options), options)
        if "pack" in options:
            rules = rules._without_lacking_cards(self)
        return cast("Self", _checked(rules))

    def as_stored(self, options: Options) -> Self:
        return cast("Self", _kept(self._with(msgspec.convert(options, type(self)), options)))

    @cached_property
    def whole_pack(self) -> Pack:
        base, is_own = BASES[self.game], self.ranks != self.of(self.game).ranks
        return pack_of(Deck(self.game, self.ranks, "" if is_own else base.language, base.suits, is_own))

    @cached_property
    def pack(self) -> Pack:
        pack = self.whole_pack
        for switch in self.switches.values():
            pack = pack.without(pack.by_key[switch.card]) if switch.leaves_out else pack
        return replace(pack, most_drawn=self._most_drawn) if self.is_own else pack

    @property
    def _most_drawn(self) -> int:
        copies = [rank.copies for rank in self.ranks]
        passing = sum(rank.copies for rank in self.ranks if rank.power and rank.power.passes)
        # Two who tie go on only while they draw pairs. More may use up any cards.
        for_ties = sum(each for each in copies if each > 1 or max(copies) > 2)
        return self.dealers_draws + passing + for_ties * self.draws_for_ties

    @cached_property
    def switches(self) -> dict[str, Switch]:
        """Those that are thrown, by option."""
        return {name: each for name, each in BASES[self.game].switches.items() if getattr(self, name) == each.when}

    @cached_property
    def powers(self) -> Mapping[PackCard, Power]:
        powers = {rank.key: rank.power for rank in self.ranks}
        for switch in self.switches.values():
            if switch.stops:
                powers[switch.card] = structs.replace(powers[switch.card] or Power(), stops=True)
        return {card: power for card in self.pack.ranks if (power := powers[card]) is not None}

    @cached_property
    def fool(self) -> PackCard | None:
        """The card that loses at the showdown by a rule of its own, whatever its rank."""
        return self.pack.by_key[self.fool_key] if self.fool_key else None

    @cached_property
    def announced(self) -> frozenset[PackCard]:
        """The cards that are turned face up when they are dealt."""
        return self._cards(self.announced_keys)

    @cached_property
    def never_offered(self) -> frozenset[PackCard]:
        """The cards whose holder can only stand."""
        return self._cards(self.never_offered_keys)

    @cached_property
    def never_lose(self) -> frozenset[PackCard]:
        """The cards that are not compared at the showdown."""
        return self._cards(self.never_lose_keys)

    @cached_property
    def inn(self) -> PackCard | None:
        """The card that takes guests."""
        return next((card for card, power in self.powers.items() if power.shelters), None)

    @cached_property
    def sheltered(self) -> PackCard | None:
        """The card with which a guest's loss is their host's."""
        return self.pack.by_key[self.powers[self.inn].shelters or ""] if self.inn else None

    @property
    def most_reentries(self) -> int:
        return _EXITS_WITH_AN_OFFER if self.reentry == "doubling" else 0

    @cached_property
    def most_lost_in_play(self) -> int:
        """By one player in one deal: as an asker, and as a holder whom askers hurt."""
        asking = max((power.costs for power in self.powers.values()), default=0)
        hurt = [card for card, power in self.powers.items() if power.hurt_by]
        if not hurt:
            return asking
        # Only a card that is passed lets a second asker reach the same holder.
        askers = 1 + self.passing_cards
        return asking + askers if set(hurt) - self.never_offered else max(asking, askers)

    @property
    def passing_cards(self) -> int:
        return sum(self.pack.copies[card] for card, power in self.powers.items() if power.passes)

    @property
    def most_players(self) -> int:
        """Each card that is passed may take one more from the stock: itself, or that of an asker who goes past it."""
        return len(self.pack.cards) - self.dealers_draws - self.passing_cards

    @cached_property
    def plain_cards(self) -> tuple[PackCard, ...]:
        hurting = (power.hurt_by for power in self.powers.values())
        unusual = {*self.powers, *self.announced, *self.never_offered, *hurting}
        return tuple(card for card in dict.fromkeys(self.pack.cards) if card not in unusual)

    def _cards(self, keys: Iterable[str]) -> frozenset[PackCard]:
        return frozenset(self.pack.by_key[key] for key in keys)

    def _with(self, given: "RelativeRules", names: Iterable[str]) -> Self:
        return structs.replace(self, **{_FIELDS[name]: getattr(given, _FIELDS[name]) for name in names})

    def _without_lacking_cards(self, before: "RelativeRules") -> Self:
        """What `before` said of a card that this pack lacks falls away."""
        gone = {rank.key for rank in before.ranks} - {rank.key for rank in self.ranks}
        changes: dict[str, Any] = {name: not each.when for name, each in before.switches.items() if each.card in gone}
        for name in _LISTS_OF_KEYS.values():
            changes[name] = tuple(key for key in getattr(self, name) if key not in gone & {*getattr(before, name)})
        if self.fool_key == before.fool_key and self.fool_key in gone:
            changes["fool_key"] = None
        return structs.replace(self, **changes)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.game, self.options)


_FIELDS = {each.encode_name: each.name for each in structs.fields(RelativeRules)}


@lru_cache(maxsize=4 * PACKS_KEPT)
def _kept(rules: RelativeRules) -> RelativeRules:
    """The first of equal rules, which has its properties worked out, and is quick to compare with itself."""
    return rules


@lru_cache(maxsize=4 * PACKS_KEPT)
def _checked(rules: RelativeRules) -> RelativeRules:
    checks.check_pack(rules.ranks)
    order = [rank.key for rank in rules.ranks]
    named = {option: getattr(rules, name) for option, name in _LISTS_OF_KEYS.items()}
    named |= {option: [switch.card] for option, switch in rules.switches.items()}
    checks.check_keys({**named, "fool": [] if rules.fool_key is None else [rules.fool_key]}, order)
    # In one order, so that equal games are counted as one.
    lists = {name: tuple(key for key in order if key in named[option]) for option, name in _LISTS_OF_KEYS.items()}
    checks.check_playable(rules := _kept(structs.replace(rules, **lists)))
    return rules


def _unpickled(game: str, options: Options) -> RelativeRules:
    return RelativeRules.of(game).as_stored(options)
