"""A network's scores, the same to the last bit on every machine.

BLAS orders its sums by the processor and the number of threads, and each C library rounds `tanh` its own way. Either
could turn a near tie. So this uses only the four operations that IEEE 754 defines exactly, in a fixed order.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]

# From here on tanh is 1 or -1, as near as a double can tell.
_SATURATED = 20
_SQUARINGS = 8


class Layer(NamedTuple):
    """`rows` has a row for each input, which is the transpose of the weight in a file."""

    rows: NDArray[np.float32]
    bias: NDArray[np.float32]


def relu(values: Vector) -> Vector:
    return np.maximum(values, 0)


def tanh(values: Vector) -> Vector:
    """To nine decimals. It takes exp(2x) from a Padé approximant of a small fraction of 2x, squared again and again."""
    small = np.minimum(np.maximum(values, -_SATURATED), _SATURATED) * (2 / 2**_SQUARINGS)
    even, odd = small * small + 12, small * 6
    power = (even + odd) / (even - odd)
    for _ in range(_SQUARINGS):
        power *= power
    result: Vector = (power - 1) / (power + 1)
    return result


ACTIVATIONS: dict[str, Callable[[Vector], Vector]] = {"relu": relu, "tanh": tanh}


def scores(layers: Sequence[Layer], activation: str, inputs: Vector) -> Vector:
    values = _through(layers[0], inputs)
    for layer in layers[1:]:
        values = _through(layer, ACTIVATIONS[activation](values))
    return values


def _through(layer: Layer, values: Vector) -> Vector:
    # Most of an observation is zeros. Along the first axis numpy adds the rows one after another.
    (used,) = values.nonzero()
    sums: Vector = np.add.reduce(layer.rows[used] * values[used, None], axis=0)
    return sums + layer.bias
