"""The seeded shuffle, and the seeds that are derived from a seed."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from typing import TypeVar

import numpy as np

from games.rules.card_names import KILLE_PACK
from games.rules.cards import Hand, PackCard
from games.rules.packs import PACKS_KEPT, Pack
from games.rules.state import MOST_SEATS

ItemT = TypeVar("ItemT")

SHUFFLE_VERSION = 1
_SORT_KEY = np.dtype(">u8")
# The most that one of our games of one card each takes from the stock: two, and then ten pairs to break a tie.
# A user's game that may take more leaves no gaps between the hands.
_MOST_DRAWN = 22
_ROOM_FOR_ANY_SEAT = MOST_SEATS + _MOST_DRAWN


def derive_seed(seed: str, *position: str | int) -> str:
    """A seed for one part of a larger whole. It tells nothing about the whole or its other parts."""
    return hashlib.sha256("/".join([seed, *map(str, position)]).encode()).hexdigest()[:32]


def shuffled_order(seed: str, count: int) -> list[int]:
    """The numbers below `count` in an order that depends on the seed alone."""
    keys = np.frombuffer(hashlib.shake_128(seed.encode()).digest(8 * count), _SORT_KEY)
    order: list[int] = keys.argsort(kind="stable").tolist()
    return order


def draw_field(bots: Sequence[ItemT], count: int, seed: str) -> tuple[ItemT, ...]:
    """Opponents for so many seats, each as often as the others as far as that goes."""
    if len(bots) == 1:
        return (bots[0],) * count
    drawn = shuffled_order(derive_seed(seed, "field"), len(bots))
    return tuple(bots[drawn[place % len(drawn)]] for place in shuffled_order(derive_seed(seed, "order"), count))


class Shuffle:
    """A fresh shuffle for each deal, from a hash of the seed and the deal's number.

    The standard library's shuffle may change between versions of Python; this one cannot.
    """

    def __init__(self, seed: str, pack: Pack = KILLE_PACK) -> None:
        self._seed, self._cards, self._hands_of_one = seed, pack.cards, _hands_of_one(pack)
        self._may_have_gaps = pack.most_drawn <= _MOST_DRAWN
        self._deal = 0
        self._order: list[int] = []

    def hands(self, deal: int, seats: Sequence[int], size: int) -> list[Hand]:
        order = self._shuffled(deal)
        # While the pack allows it a seat's cards do not depend on who else is in, which keeps
        # the tables of a duplicate block alike for longer.
        if size == 1:
            hands = self._hands_of_one
            has_room = len(hands) >= _ROOM_FOR_ANY_SEAT or max(seats) + _MOST_DRAWN < len(hands)
            return [hands[order[at]] for at in (seats if has_room and self._may_have_gaps else range(len(seats)))]
        places = seats if (max(seats) + 1) * size <= len(self._cards) else range(len(seats))
        return [tuple(self._cards[at] for at in order[place * size : (place + 1) * size]) for place in places]

    def draw(self, deal: int, position: int) -> PackCard:
        return self._cards[self._shuffled(deal)[-1 - position]]

    def _shuffled(self, deal: int) -> list[int]:
        if deal != self._deal:
            self._deal = deal
            self._order = shuffled_order(f"{self._seed}/deal/{deal}", len(self._cards))
        return self._order


@lru_cache(maxsize=PACKS_KEPT)
def _hands_of_one(pack: Pack) -> list[Hand]:
    return [(card,) for card in pack.cards]
