"""The seeded shuffle, and the seeds that are derived from a seed."""

import hashlib
from collections.abc import Sequence

import numpy as np

from games.rules.cards import PACK, Card, Hand

SHUFFLE_VERSION = 1
_SORT_KEY = np.dtype(">u8")
_HANDS_OF_ONE: list[Hand] = [(card,) for card in PACK]


def derive_seed(seed: str, *position: str | int) -> str:
    """A seed for one part of a larger whole. It tells nothing about the whole or its other parts."""
    return hashlib.sha256("/".join([seed, *map(str, position)]).encode()).hexdigest()[:32]


def shuffled_order(seed: str, count: int) -> list[int]:
    """The numbers below `count` in an order that depends on the seed alone."""
    keys = np.frombuffer(hashlib.shake_128(seed.encode()).digest(8 * count), _SORT_KEY)
    order: list[int] = keys.argsort(kind="stable").tolist()
    return order


class Shuffle:
    """A fresh shuffle for each deal, from a hash of the seed and the deal's number.

    The standard library's shuffle may change between versions of Python; this one cannot.
    """

    def __init__(self, seed: str) -> None:
        self._seed = seed
        self._deal = 0
        self._order: list[int] = []

    def hands(self, deal: int, seats: Sequence[int], size: int) -> list[Hand]:
        order = self._shuffled(deal)
        if size == 1:
            return [_HANDS_OF_ONE[order[seat]] for seat in seats]
        # While the pack allows it a seat's cards do not depend on who else is in, which keeps
        # the tables of a duplicate block alike for longer.
        places = seats if (max(seats) + 1) * size <= len(PACK) else range(len(seats))
        return [tuple(PACK[at] for at in order[place * size : (place + 1) * size]) for place in places]

    def draw(self, deal: int, position: int) -> Card:
        return PACK[self._shuffled(deal)[-1 - position]]

    def _shuffled(self, deal: int) -> list[int]:
        if deal != self._deal:
            self._deal = deal
            self._order = shuffled_order(f"{self._seed}/deal/{deal}", len(PACK))
        return self._order
