"""A seat's view as numbers from 0 to 1. Trained models depend on these layouts, so they never change."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from games.rules.cards import COPIES, RANKS, Seen
from games.rules.events import Event
from games.rules.five_card.events import Bid
from games.rules.five_card.views import FiveCardView
from games.rules.moves import Choice
from games.rules.one_card import events as ev
from games.rules.one_card.moves import OneCardMove
from games.rules.one_card.views import OneCardView
from games.rules.options import Rules
from games.rules.registry import RELATIVES, game_of
from games.rules.relatives import events as relatives
from games.rules.relatives.options import MOST_LIVES
from games.rules.relatives.views import RelativeView
from games.rules.tricks.views import TrickView
from games.rules.views import View

ViewT = TypeVar("ViewT", bound=View)
Features = NDArray[np.float32]

_CARDS = len(RANKS)
_WITH_CARDS = frozenset([ev.Swapped, ev.Revealed, ev.Met])


class Encoding(ABC, Generic[ViewT]):
    """An observation is made from the seat's view alone, as numbers from 0 to 1. Its layout is the same in every
    release.

    The table's numbers come first. Then come those of each seat, from the observer's own to the left. A card is one
    number for each rank of the pack, from the lowest. An amount of money is `amount / (amount + the first pot)`. A
    seat's place is its turn divided by the number in the deal, so it is 1 for the dealer, and 0 for a seat that is out.
    """

    actions: tuple[Choice, ...]
    table_features: int
    seat_features: int

    def __init__(self, players: int, rules: Rules) -> None:
        self.players, self._first_pot = players, players * rules.stake
        self.size = self.table_features + players * self.seat_features
        # For each observer, where each seat's features begin.
        self._starts = [
            [self.table_features + (seat - own) % players * self.seat_features for seat in range(players)]
            for own in range(players)
        ]

    def encode(self, view: ViewT) -> Features:
        features = np.zeros(self.size, np.float32)
        self.fill(features, view, self._starts[view.seat])
        return features

    @abstractmethod
    def fill(self, features: Features, view: ViewT, starts: list[int]) -> None: ...

    def money(self, amount: int) -> float:
        """A half for the first pot, and nearer 1 the larger it is."""
        return amount / (amount + self._first_pot)


class OneCardEncoding(Encoding[OneCardView]):
    """The table: the card held; the card dealt; a low Harlequin; the pot; the price; the share of players in; the
    chances used / 2.

    Each seat: its place; its re-entries / 3; whether in this deal it has stood, offered, swapped, had a swap undone,
    been struck, proposed, accepted, declined and referred; the card that it showed; the card that it gave; the card
    that it got.
    """

    actions = tuple(OneCardMove)

    _DEALT, _FIGURES = _CARDS, 2 * _CARDS
    table_features = _FIGURES + 5

    _FLAGS: ClassVar[dict[type, int]] = {
        kind: place
        for place, kind in enumerate(
            (
                ev.Stood,
                ev.Offered,
                ev.Swapped,
                ev.SwapUndone,
                ev.Struck,
                ev.RedealProposed,
                ev.RedealAccepted,
                ev.RedealDeclined,
                ev.RedealReferred,
            ),
            start=2,
        )
    }
    _SHOWED = 2 + len(_FLAGS)
    seat_features = _SHOWED + 3 * _CARDS

    def fill(self, features: Features, view: OneCardView, starts: list[int]) -> None:
        _mark(features, 0, view.card)
        _mark(features, self._DEALT, view.dealt)
        features[self._FIGURES : self.table_features] = (
            view.low_harlequin,
            self.money(view.pot),
            self.money(view.price or 0),
            view.players_in / self.players,
            view.chances_used / 2,
        )
        _mark_order(features, view.order, starts)
        for seat, times in enumerate(view.reentries):
            if times:
                features[starts[seat] + 1] = min(1, times / 3)
        event: Any
        for event in view.history:
            if (kind := type(event)) in self._FLAGS:
                features[starts[event.seat] + self._FLAGS[kind]] = 1
            if kind in _WITH_CARDS:
                _mark_cards(features, event, starts, self._SHOWED, _CARDS)


class RelativeEncoding(Encoding[RelativeView]):
    """The table: the card held; the card dealt; the pot; the price; the share of players in.

    Each seat: its place; its re-entries / 3; its lives / 9; whether in this deal it has stood, offered, swapped, had a
    swap undone, lost a life, withdrawn, insisted, accepted, declined and lost its turn to the Dragoon; the card that it
    showed; the card that it gave; the card that it got.
    """

    _FLAGS: ClassVar[dict[type, int]] = {
        kind: place
        for place, kind in enumerate(
            (
                ev.Stood,
                ev.Offered,
                ev.Swapped,
                ev.SwapUndone,
                relatives.LivesLost,
                relatives.Withdrew,
                relatives.Insisted,
                relatives.GuestAccepted,
                relatives.GuestDeclined,
            ),
            start=3,
        )
    }
    _SKIPPED = 3 + len(_FLAGS)
    _SHOWED = _SKIPPED + 1

    def __init__(self, players: int, rules: Rules) -> None:
        self.actions, self._cards = game_of(rules).moves, len(rules.pack.ranks)
        self.table_features, self.seat_features = 2 * self._cards + 3, self._SHOWED + 3 * self._cards
        super().__init__(players, rules)

    def fill(self, features: Features, view: RelativeView, starts: list[int]) -> None:
        _mark(features, 0, view.card)
        _mark(features, self._cards, view.dealt)
        figures = self.money(view.pot), self.money(view.price or 0), view.players_in / self.players
        features[2 * self._cards : self.table_features] = figures
        _mark_order(features, view.order, starts)
        for start, lives, times in zip(starts, view.lives, view.reentries, strict=True):
            features[start + 1 : start + 3] = min(1, times / 3), lives / MOST_LIVES
        event: Any
        for event in view.history:
            if (kind := type(event)) in self._FLAGS:
                features[starts[event.seat] + self._FLAGS[kind]] = 1
            elif kind is relatives.TurnsSkipped:
                features[[starts[seat] + self._SKIPPED for seat in event.seats]] = 1
            _mark_cards(features, event, starts, self._SHOWED, self._cards)


class TrickEncoding(Encoding[TrickView]):
    """The table: the hand, with 0.5 for each copy; the pot.

    Each seat: its place; its card in this trick; its cards in earlier tricks, with 0.5 for each copy.
    """

    actions: tuple[Choice, ...] = RANKS

    table_features = _CARDS + 1

    _IN_TRICK, _EARLIER = 1, 1 + _CARDS
    seat_features = 1 + 2 * _CARDS

    def fill(self, features: Features, view: TrickView, starts: list[int]) -> None:
        for card in view.hand:
            features[card.rank] += 1 / COPIES
        features[_CARDS] = self.money(view.pot)
        _mark_order(features, view.order, starts)
        for play in view.trick:
            features[starts[play.seat] + self._IN_TRICK + play.card.rank] = 1
        earlier = [starts[play.seat] + self._EARLIER + play.card.rank for trick in view.tricks for play in trick]
        if earlier:
            features += np.bincount(earlier, minlength=self.size) / COPIES


class FiveCardEncoding(TrickEncoding):
    """As in Krypkille, and then for each seat whether it has knocked, and whether it has still to bid."""

    actions = (*RANKS, *Bid)

    _KNOCKED, _TO_BID = TrickEncoding.seat_features, TrickEncoding.seat_features + 1
    seat_features = TrickEncoding.seat_features + 2

    def fill(self, features: Features, view: TrickView, starts: list[int]) -> None:
        super().fill(features, view, starts)
        if isinstance(view, FiveCardView):
            for seat in view.knockers:
                features[starts[seat] + self._KNOCKED] = 1
            for seat in view.to_bid:
                features[starts[seat] + self._TO_BID] = 1


ENCODINGS: dict[str, type[Encoding[Any]]] = {
    "one_card": OneCardEncoding,
    "five_card": FiveCardEncoding,
    "krypkille": TrickEncoding,
    **dict.fromkeys(RELATIVES, RelativeEncoding),
}


def _mark(features: Features, start: int, card: Seen) -> None:
    if card:
        features[start + card.rank] = 1


def _mark_cards(features: Features, event: Event, starts: list[int], showed: int, ranks: int) -> None:
    """From `showed` on, a seat has the card that it showed, the one that it gave, and the one that it got."""
    if type(event) is ev.Swapped:
        _mark(features, starts[event.seat] + showed + ranks, event.gave)
        _mark(features, starts[event.seat] + showed + 2 * ranks, event.got)
    elif type(event) is ev.Revealed:
        _mark(features, starts[event.seat] + showed, event.card)
    elif type(event) is ev.Met:
        # A card from the stock is put down to the asker, who drew it.
        _mark(features, starts[event.seat if event.holder is None else event.holder] + showed, event.card)


def _mark_order(features: Features, order: tuple[int, ...], starts: list[int]) -> None:
    """Each seat's place in the turn order: 1 for the dealer, and 0 for one that is not in the deal."""
    for place, seat in enumerate(order, 1):
        features[starts[seat]] = place / len(order)
