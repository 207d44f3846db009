"""A bot's own generator."""

import hashlib
import struct
from collections.abc import Iterator
from itertools import count
from random import Random

# A float holds 53 of a word's 64 bits.
_SPARE_BITS = 11
_SCALE = 2.0**-53
_WORDS = struct.Struct(">16Q")


class HashedRandom(Random):
    """Numbers read off a hash of the seed.

    It is several times quicker to make than Python's own generator, which matters with one for
    each seat of each game, and its numbers give nothing away of the seed that also shuffles.
    """

    def __init__(self, seed: str) -> None:
        self._words = _words(seed)
        self.gauss_next = None

    def seed(self, a: object = None, version: int = 2) -> None:
        self._words = _words(str(a))

    def random(self) -> float:
        return (next(self._words) >> _SPARE_BITS) * _SCALE

    def getrandbits(self, k: int, /) -> int:
        bits = 0
        for _ in range(-(-k // 64)):
            bits = bits << 64 | next(self._words)
        return bits >> -k % 64


def _words(seed: str) -> Iterator[int]:
    for block in count():
        yield from _WORDS.unpack(hashlib.shake_128(f"{seed}/{block}".encode()).digest(_WORDS.size))
