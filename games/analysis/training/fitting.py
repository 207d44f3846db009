"""Fitting a network to what was seen in play: least squares, by Adam."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from games.bots.expert.network import UNIT, Weights

Floats = NDArray[np.floating[Any]]

_BATCH = 512


class Lessons:
    """Situations, each with a target for some of the outputs and NaN for the rest."""

    def __init__(self, rows: Sequence[tuple[Sequence[int], Sequence[float]]]) -> None:
        self.situations = np.array([situation for situation, _ in rows], np.int8)
        self.targets = np.array([targets for _, targets in rows], np.float32)

    def __len__(self) -> int:
        return len(self.targets)


class Learner:
    def __init__(self, start: Weights, rng: np.random.Generator) -> None:
        self._sizes, self._rng = start.sizes, rng
        self._offsets = np.cumsum([0, *start.sizes[:-1]])
        self._ramps = _ramps(start.sizes)
        self._inputs: Floats = np.array(start.inputs, np.float32) / UNIT
        self._outputs: Floats = np.array(start.outputs, np.float32) / UNIT

    @classmethod
    def blank(cls, sizes: Sequence[int], hidden: int, outputs: int, rng: np.random.Generator) -> Self:
        ramps = _ramps(sizes)
        inputs = ramps @ rng.normal(0, 0.08, (len(ramps), hidden))
        return cls(Weights(tuple(sizes), _whole(inputs), _whole(rng.normal(0, 0.02, (hidden, outputs)))), rng)

    @property
    def weights(self) -> Weights:
        return Weights(self._sizes, _whole(self._inputs), _whole(self._outputs))

    def fit(self, lessons: Sequence[Lessons], *, passes: int, rate: float) -> None:
        if not (lessons := [each for each in lessons if len(each)]):
            return
        situations = np.concatenate([each.situations for each in lessons])
        targets = np.concatenate([each.targets for each in lessons])
        steps = passes * len(targets) // _BATCH
        inputs, outputs = _Adam(), _Adam()
        for step in range(steps):
            batch = self._rng.integers(len(targets), size=_BATCH)
            by_input, by_output = self._gradients(situations[batch], targets[batch])
            # Up from nothing, so that what it knew is not shaken off, and down to nothing, so that noise averages out.
            stride = rate * min(step / 200, 1) * (1 - step / steps)
            self._inputs -= self._ramps @ inputs.step(self._ramps.T @ by_input, stride)
            self._outputs -= outputs.step(by_output, stride)

    def _gradients(self, situations: NDArray[np.int8], targets: Floats) -> tuple[Floats, Floats]:
        chosen = np.zeros((len(situations), len(self._inputs)), np.float32)
        np.put_along_axis(chosen, situations + self._offsets, 1, axis=1)
        hidden = np.maximum(chosen @ self._inputs, 0)
        errors = np.where(np.isnan(targets), 0, hidden @ self._outputs - targets)
        return chosen.T @ (errors @ self._outputs.T * (hidden > 0)), hidden.T @ errors


class _Adam:
    def __init__(self) -> None:
        self._mean: Floats = np.zeros(1, np.float32)
        self._square: Floats = np.zeros(1, np.float32)

    def step(self, gradient: Floats, rate: float) -> Floats:
        self._mean = self._mean + (gradient - self._mean) / 10
        # The constant keeps an unused weight's square from decaying into slow, subnormal numbers.
        self._square = self._square + (gradient * gradient + 1e-12 - self._square) / 100
        step: Floats = rate * self._mean / np.sqrt(self._square)
        return step


def _ramps(sizes: Sequence[int]) -> Floats:
    """The directions that learning moves in: "this value or higher", so that a lesson about the 6 bears on the 7."""
    ramps = np.zeros((sum(sizes), sum(sizes)), np.float32)
    start = 0
    for size in sizes:
        block = np.tri(size)
        block[:, 1:] -= block[:, 1:].mean(axis=0)
        block[:, 0] /= len(sizes) ** 0.5
        ramps[start : start + size, start : start + size] = block
        start += size
    return ramps


def _whole(weights: Floats) -> list[list[int]]:
    rows: list[list[int]] = np.rint(weights * UNIT).astype(int).tolist()
    return rows
