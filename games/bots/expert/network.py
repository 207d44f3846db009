"""A small neural network over a situation's fields. It is all whole numbers, so every machine plays alike."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from operator import add

import numpy as np
from msgspec import Struct

# A weight of 1.0 is stored as this.
UNIT = 1024
_REMEMBERED = 1 << 16


class Weights(Struct, frozen=True):
    """`sizes` is how many values each field can take. `inputs` has a row for each value of each field."""

    sizes: tuple[int, ...]
    inputs: list[list[int]]
    outputs: list[list[int]]


class Network:
    """One hidden layer: the rows of a situation's values are summed, cut off at zero, and weighed."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._offsets = tuple(accumulate(weights.sizes[:-1], initial=0))
        self._inputs = np.array(weights.inputs, np.int64)
        self._outputs = np.array(weights.outputs, np.int64)
        self.values = lru_cache(_REMEMBERED)(self._values)

    def __reduce__(self) -> tuple[object, ...]:
        """Its cache cannot be pickled, and a learning environment is sent to other processes."""
        return type(self), (self._weights,)

    def _values(self, situation: Sequence[int]) -> tuple[float, ...]:
        hidden = np.add.reduce(self._inputs.take(list(map(add, self._offsets, situation)), axis=0))
        return tuple([total / UNIT**2 for total in np.maximum(hidden, 0).dot(self._outputs).tolist()])
