"""Hands as bits, so that NumPy can deal and play many at once. Each rank has two bits, the Mask the lowest."""

import hashlib
from collections.abc import Iterable
from functools import cache
from random import Random

import numpy as np
from numpy.typing import NDArray

from games.rules.cards import COPIES, PACK, Card

Bits = NDArray[np.int64]

_ROWS_OF_KEYS = 8192
_PLACE_BITS = 6
# Added to a card's key, these put it after all that fit: if the hand cannot hold it, and if it is dealt already.
_UNFIT, _GONE = 1 << 24, 1 << 26
_FIRST_COPIES = sum(1 << place for place in range(0, len(PACK), COPIES))
_EXPONENT = 0x7FF << 52


def bit_of(rank: int) -> int:
    """The rank's first bit. Negated, it has the bits of that rank and all above."""
    return 1 << COPIES * rank


def bits_of(cards: Iterable[Card]) -> int:
    bits = 0
    for card in cards:
        bits |= bit_of(card.rank) << bool(bits & bit_of(card.rank))
    return bits


def lowest(hands: Bits) -> Bits:
    return hands & -hands


def highest(hands: Bits) -> Bits:
    """A float holds a hand exactly, and its exponent alone is the highest bit."""
    return (hands.astype(np.float64).view(np.int64) & _EXPONENT).view(np.float64).astype(np.int64)


def ranked(cards: Bits) -> Bits:
    """Each single card as `bit_of` its rank, so that two of a rank are equal."""
    return (cards | cards >> 1) & _FIRST_COPIES


def rank_of(cards: Bits) -> Bits:
    return (np.frexp(cards)[1].astype(np.int64) - 1) // COPIES


class Packs:
    """The unseen cards, once for each of many deals."""

    def __init__(self, seen: Iterable[Card], deals: int, rng: Random) -> None:
        bits, self._rng = bits_of(seen), rng
        self._rows = np.arange(deals)[:, None]
        gone = np.array([_GONE * (bits >> place & 1) for place in range(len(PACK))], np.int32)
        self._gone = np.tile(gone, (deals, 1))

    def draw(self, count: int, low: int = 0, high: int = len(Card), *, but: int = 0) -> Bits:
        """A row of single cards for each deal, of ranks from `low` up to `high`. If those run out, others fill in.

        The first deals, `but` in number, get cards of any rank below `high`.
        """
        first = int(self._rng.random() * (_ROWS_OF_KEYS - len(self._rows)))
        keys = _keys()[first : first + len(self._rows)] + self._gone
        if low:
            keys[but:, : COPIES * low] += _UNFIT
        if high < len(Card):
            keys[:, COPIES * high :] += _UNFIT
        keys.sort()
        places = keys[:, :count] & (1 << _PLACE_BITS) - 1
        self._gone[self._rows, places] = _GONE
        return 1 << places.astype(np.int64)


@cache
def _keys() -> NDArray[np.int32]:
    """Rows of sort keys, each ending in its card's place. To hash new ones for each move would double its cost."""
    words = np.frombuffer(hashlib.shake_128(b"sampler").digest(2 * _ROWS_OF_KEYS * len(PACK)), ">u2")
    return words.reshape(_ROWS_OF_KEYS, -1).astype(np.int32) << _PLACE_BITS | np.arange(len(PACK), dtype=np.int32)
