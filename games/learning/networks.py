"""Saving a trained network, so that it can be entered as a bot."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

import numpy as np
import safetensors.numpy
from numpy.typing import ArrayLike

from games.bots.networks.network import Network, NetworkError


def save_network(
    layers: Iterable[tuple[ArrayLike, ArrayLike]],
    path: str | PathLike[str],
    *,
    game: str = "one_card",
    players: int = 6,
    activation: str = "relu",
) -> None:
    """Write a network that Kille can play. Each layer is its weight, outputs by inputs, and its bias.

    `activation` is "relu" or "tanh", and comes after each layer but the last. It raises ValueError, and writes nothing,
    if the service would refuse the file.

    Any other writer of safetensors will do as well. The file has F32 tensors of finite numbers called `layers.N.weight`
    and `layers.N.bias`, with N from 0, and the metadata `game`, `players` and `activation`.

    The network makes the legal move that scores highest, and of equal scores the first. It makes the same move on every
    machine, but your own framework may choose otherwise where two scores agree to six digits.
    """
    tensors = {}
    for number, layer in enumerate(layers):
        if isinstance(layer, np.ndarray) or len(layer) != 2:
            raise ValueError(f"layer {number} must be a pair, as in [(weight, bias), (weight, bias)]")
        for name, values in zip(("weight", "bias"), layer, strict=True):
            # The library writes an array's memory as it lies, which for a transposed one is in the wrong order.
            tensors[f"layers.{number}.{name}"] = np.ascontiguousarray(values, np.float32)
    file = safetensors.numpy.save(tensors, {"game": game, "players": str(players), "activation": activation})
    try:
        Network(file)
    except NetworkError as error:
        raise ValueError(str(error)) from None
    Path(path).write_bytes(file)
