"""A bot that is data: its author says which cards to swap and when, and no code of theirs is run."""

from enum import StrEnum
from random import Random
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from games.bots.bot import Bot
from games.bots.simple import with_no_swap
from games.bots.tracking import track
from games.common.json_errors import shape_in_words
from games.common.language import _, translatable
from games.rules.cards import RANKS, PackCard
from games.rules.moves import Choice
from games.rules.one_card.moves import REENTER, SWAP
from games.rules.one_card.views import SwapView
from games.rules.registry import CARD_KEYS, SWAPPING_GAMES

Given = Literal["nothing", "lower", "same", "higher"]
# The key of a card of any pack. The OpenAPI document calls it Card.
CardKey = StrEnum("Card", {key: key for key in CARD_KEYS}, qualname="CardKey")  # type: ignore[misc]
Cards = Annotated[list[CardKey], Meta(max_length=len(RANKS))]


class PolicyError(ValueError):
    pass


class SwapRule(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """When every condition that is given holds, swap each card `up_to` that one, and those in `cards`."""

    players: (
        Annotated[list[Annotated[int, Meta(ge=2, le=13)]], Meta(max_length=12, description="How many are in the deal.")]
        | None
    ) = None
    position: (
        Annotated[
            list[Annotated[int, Meta(ge=-13, le=13)]],
            Meta(max_length=26, description="1 is the first turn; -1 the dealer's, -2 the one before."),
        ]
        | None
    ) = None
    given: (
        Annotated[
            list[Given], Meta(max_length=4, description="The card just given to it, against the one that was taken.")
        ]
        | None
    ) = None
    up_to: CardKey | None = None
    cards: Cards = []

    def __post_init__(self) -> None:
        if 0 in (self.position or ()):
            raise ValueError(_("positions count from 1, or back from -1"))


class Policy(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """The first of the `swap` rules that fits decides; if none does, the bot stands.

    It plays each game of one card whose pack has all the cards that it names. It declines every proposal of a new deal.
    """

    swap: Annotated[list[SwapRule], Meta(max_length=1000)]
    swap_low_harlequin: bool = True
    max_reentry_price: Annotated[
        float, Meta(ge=0, le=1e15, description="The most that it pays to re-enter, in stakes.")
    ] = 0
    format: Literal[1] = 1

    def __post_init__(self) -> None:
        if not self.games:
            raise ValueError(_("no game's pack has all the cards that this policy names"))

    @property
    def named_cards(self) -> set[str]:
        return {card for rule in self.swap for card in (rule.up_to, *rule.cards) if card}

    @property
    def games(self) -> tuple[str, ...]:
        """It plays those whose packs have every card that it names."""
        named = self.named_cards
        return tuple(key for key, game in SWAPPING_GAMES.items() if named <= game.pack.by_key.keys())


def parse_policy(data: object) -> Policy:
    try:
        return msgspec.convert(data, Policy)
    except msgspec.ValidationError as error:
        raise PolicyError(shape_in_words(error)) from None
    except UnicodeError:
        raise PolicyError(_("Control characters are not allowed.")) from None


class PolicyBot(Bot[SwapView[Any]]):
    description = translatable("Plays by its owner's policy.")

    def __init__(self, policy: Policy, version: int = 1) -> None:
        self.policy = policy
        self.version, self.games, self.named_cards = version, policy.games, policy.named_cards
        self._asks_what_was_given = any(rule.given is not None for rule in policy.swap)

    def choose(self, view: SwapView[Any], rng: Random) -> Choice:
        if view.price is not None:
            return REENTER if view.price <= self.policy.max_reentry_price * view.rules.stake else view.passive
        return SWAP if SWAP in view.legal and view.card and self._swaps(view, view.card) else with_no_swap(view)

    def _swaps(self, view: SwapView[Any], card: PackCard) -> bool:
        if view.low_harlequin:
            return self.policy.swap_low_harlequin
        players = len(view.order)
        position = view.order.index(view.seat) + 1
        given = _given(view) if self._asks_what_was_given else None
        for rule in self.policy.swap:
            if (
                (rule.players is None or players in rule.players)
                and (rule.position is None or position in rule.position or position - players - 1 in rule.position)
                and (rule.given is None or given in rule.given)
            ):
                return str(card) in rule.cards or (rule.up_to is not None and card <= rule.up_to)
        return False


def _given(view: SwapView[Any]) -> Given:
    for swap in reversed(track(view).swaps.values()):
        if swap.holder == view.seat and swap.gave and swap.got:
            return "same" if swap.gave is swap.got else "lower" if swap.gave < swap.got else "higher"
    return "nothing"
