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
    """Each layer is its weight, outputs by inputs, and its bias. `activation` comes after each but the last.

    Raises ValueError, and writes nothing, if the service would refuse the file.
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
