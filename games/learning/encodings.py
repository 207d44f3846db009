"""A seat's view as numbers from 0 to 1. Trained models depend on these layouts, so they never change.

Seats are counted from the observer's own, to the left. docs/learning.md lists the fields.
"""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from games.rules.cards import COPIES, RANKS, Seen
from games.rules.five_card.events import Bid
from games.rules.five_card.views import FiveCardView
from games.rules.moves import Choice
from games.rules.one_card import events as ev
from games.rules.one_card.moves import OneCardMove
from games.rules.one_card.views import OneCardView
from games.rules.tricks.views import TrickView
from games.rules.views import View

ViewT = TypeVar("ViewT", bound=View)
Features = NDArray[np.float32]

_CARDS = len(RANKS)


class Encoding(ABC, Generic[ViewT]):
    """The features of the table come first, and then the same features for each seat."""

    actions: ClassVar[tuple[Choice, ...]]
    table_features: ClassVar[int]
    seat_features: ClassVar[int]

    def __init__(self, players: int, stake: int) -> None:
        self.players, self._first_pot = players, players * stake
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
    _GAVE, _GOT = _SHOWED + _CARDS, _SHOWED + 2 * _CARDS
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
            kind = type(event)
            if kind in self._FLAGS:
                features[starts[event.seat] + self._FLAGS[kind]] = 1
            if kind is ev.Swapped:
                _mark(features, starts[event.seat] + self._GAVE, event.gave)
                _mark(features, starts[event.seat] + self._GOT, event.got)
            elif kind is ev.Revealed:
                _mark(features, starts[event.seat] + self._SHOWED, event.card)
            elif kind is ev.Met:
                # A card from the stock is put down to the dealer, who drew it.
                _mark(features, starts[event.seat if event.holder is None else event.holder] + self._SHOWED, event.card)


class TrickEncoding(Encoding[TrickView]):
    actions: ClassVar[tuple[Choice, ...]] = RANKS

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
}


def _mark(features: Features, start: int, card: Seen) -> None:
    if card:
        features[start + card.rank] = 1


def _mark_order(features: Features, order: tuple[int, ...], starts: list[int]) -> None:
    """Each seat's place in the turn order: 1 for the dealer, and 0 for one that is not in the deal."""
    for place, seat in enumerate(order, 1):
        features[starts[seat]] = place / len(order)
