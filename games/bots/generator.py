"""A bot's own generator of random numbers."""

import hashlib
import struct
from random import Random
from typing import Any

# A float holds 53 of a word's 64 bits.
_SPARE_BITS = 11
_SCALE = 2.0**-53
_WORDS_A_HASH = 16
_WORDS = struct.Struct(f">{_WORDS_A_HASH}Q")


class HashedRandom(Random):
    """Numbers read off a hash of the seed. `position` counts those given so far, and may be set.

    It is several times quicker to make than Python's own generator, which matters with one for each seat of each
    game. Neither its numbers nor its `getstate` give away the seed, which also shuffles the cards.
    """

    def __init__(self, seed: str) -> None:
        self._secret = seed
        self._own_seed: str | None = None
        self._words: tuple[int, ...] = ()
        self._page = -1
        self.position = 0
        self.gauss_next = None

    def seed(self, a: object = None, version: int = 2) -> None:
        self.setstate((0, None, str(a)))

    def getstate(self) -> tuple[Any, ...]:
        """Plain data, so that a live table can store it between moves."""
        return self.position, self.gauss_next, self._own_seed

    def setstate(self, state: tuple[Any, ...]) -> None:
        self.position, self.gauss_next, self._own_seed = state
        self._page = -1

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._secret,), self.getstate()

    def random(self) -> float:
        return (self._word() >> _SPARE_BITS) * _SCALE

    def getrandbits(self, k: int, /) -> int:
        bits = 0
        for _ in range(-(-k // 64)):
            bits = bits << 64 | self._word()
        return bits >> -k % 64

    def _word(self) -> int:
        position = self.position
        self.position = position + 1
        if (page := position // _WORDS_A_HASH) != self._page:
            seed = self._secret if self._own_seed is None else self._own_seed
            self._page, self._words = (
                page,
                _WORDS.unpack(hashlib.shake_128(f"{seed}/{page}".encode()).digest(_WORDS.size)),
            )
        return self._words[position % _WORDS_A_HASH]
