"""A network's file, and the tables that it fits. `save_network` describes the format."""

import json
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import safetensors
from msgspec import Struct
from numpy.typing import NDArray

from games.bots.networks.arithmetic import ACTIVATIONS, Layer
from games.bots.networks.encodings import ENCODINGS
from games.common.errors import InvalidError
from games.common.language import Message, _, either, translatable
from games.common.limits import MEBIBYTE
from games.common.text import quoted
from games.rules.game import Game
from games.rules.options import Rules
from games.rules.registry import GAMES, game_of

SUFFIX = ".safetensors"
MOST_BYTES = 4 * MEBIBYTE
MOST_LAYERS = 8
# The file begins with the length of its header, which is JSON.
_LENGTH_BYTES = 8

Tensors = Mapping[str, Mapping[str, Any]]


class NetworkError(InvalidError):
    """The network is refused."""

    def __init__(self, reason: str, *, code: str = "invalid_network") -> None:
        super().__init__(reason, code=code, field="network")


class NetworkShape(Struct, frozen=True):
    """What a network plays. `sizes` has the number of its inputs, and then that of each layer's outputs."""

    game: str
    players: int
    activation: str
    sizes: tuple[int, ...]

    def check_fits(self, name: str, rules: Rules, players: int, *, field: str | None = None) -> None:
        code = "wrong_game"
        if rules.game != self.game:
            reason = translatable(
                "The bot {slug!r} does not play {game}.", slug=name, game=Message(GAMES[rules.game].name)
            )
        elif _layout(game_of(rules)) != _layout(GAMES[self.game]):
            reason = translatable("The network {name!r} was made for other cards or moves than these.", name=name)
        elif players != self.players:
            code = "table_size"
            reason = translatable(
                "The network {name!r} plays only at tables of {own}, not of {asked}.",
                name=name,
                own=self.players,
                asked=players,
            )
        else:
            return
        raise InvalidError(reason, code=code, field=field)


def _layout(game: Game[Any]) -> object:
    """What an observation and its actions depend on."""
    return game.pack.ranks, game.moves


class Network:
    def __init__(self, file: bytes) -> None:
        """Raises NetworkError, which says what is wrong with the file."""
        self.file = file
        tensors, metadata = _parts_of(file)
        game = _chosen(metadata, "game", list(GAMES))
        players = int(_chosen(metadata, "players", [str(size) for size in GAMES[game].record_sizes]))
        activation = _chosen(metadata, "activation", list(ACTIVATIONS))
        self.layers = _layers_of(tensors)
        sizes = (len(self.layers[0].rows), *(len(layer.bias) for layer in self.layers))
        self.shape = NetworkShape(game, players, activation, sizes)
        _check_ends(self.shape)
        _check_cannot_overflow(self.layers)


def _parts_of(file: bytes) -> tuple[Tensors, Mapping[str, str]]:
    if len(file) > MOST_BYTES:
        raise NetworkError(_("A network may have {most} MiB.", most=MOST_BYTES // MEBIBYTE), code="max_length")
    if file[_LENGTH_BYTES : _LENGTH_BYTES + 1] != b"{":
        raise NetworkError(_("This is no safetensors file. Write one with games.learning.save_network."))
    try:
        tensors = dict(safetensors.deserialize(file))  # type: ignore[no-untyped-call]
    except safetensors.SafetensorError:
        raise NetworkError(
            _("The network’s file is damaged or cut short. Save it again, and send all of it.")
        ) from None
    # The library has checked the header, but gives its metadata only from a file on disk.
    header = file[_LENGTH_BYTES : _LENGTH_BYTES + int.from_bytes(file[:_LENGTH_BYTES], "little")]
    return tensors, json.loads(header).get("__metadata__") or {}


def _chosen(metadata: Mapping[str, str], name: str, allowed: list[str]) -> str:
    if name not in metadata:
        raise NetworkError(_("The network's metadata has no `{name}`: {allowed}.", name=name, allowed=either(allowed)))
    if (value := metadata[name]) not in allowed:
        raise NetworkError(
            _(
                "The network's `{name}` must be {allowed}, not {value}.",
                name=name,
                allowed=either(allowed),
                value=quoted(value),
            )
        )
    return value


def _layers_of(tensors: Tensors) -> list[Layer]:
    if f"layers.{MOST_LAYERS}.weight" in tensors and len(tensors) > 2 * MOST_LAYERS:
        raise NetworkError(_("A network may have {most} layers.", most=MOST_LAYERS), code="max_length")
    count = min(max(1, math.ceil(len(tensors) / 2)), MOST_LAYERS)
    names = [(f"layers.{number}.weight", f"layers.{number}.bias") for number in range(count)]
    if unknown := sorted(set(tensors).difference(*names)):
        reason = _(
            "The tensor {name} has no place. A network has layers.N.weight and layers.N.bias, "
            "with N from 0 and no gaps.",
            name=quoted(unknown[0]),
        )
        raise NetworkError(reason)
    layers: list[Layer] = []
    for weight_name, bias_name in names:
        weight = _array(tensors, weight_name, (None, len(layers[-1].bias) if layers else None))
        layers.append(Layer(np.ascontiguousarray(weight.T), _array(tensors, bias_name, (len(weight),))))
    return layers


def _array(tensors: Tensors, name: str, wanted: tuple[int | None, ...]) -> NDArray[np.float32]:
    """In the shape that is `wanted`, None stands for any size."""
    if name not in tensors:
        raise NetworkError(_("The network has no tensor {name}.", name=name))
    kind, shape = tensors[name]["dtype"], tensors[name]["shape"]
    if kind != "F32":
        raise NetworkError(_("The tensor {name} is {kind}, and must be F32.", name=name, kind=kind))
    if len(shape) != len(wanted) or not all(
        has and size in (has, None) for has, size in zip(shape, wanted, strict=True)
    ):
        reason = _(
            "The tensor {name} has the shape {shape}, and must have [{wanted}]. A weight is outputs by inputs.",
            name=name,
            shape=quoted(shape),
            wanted=", ".join(str(size or "…") for size in wanted),
        )
        raise NetworkError(reason)
    array = np.frombuffer(tensors[name]["data"], "<f4").reshape(shape)
    if not np.isfinite(array).all():
        raise NetworkError(_("The tensor {name} has NaN or infinity in it.", name=name))
    return array


def _check_ends(shape: NetworkShape) -> None:
    game = GAMES[shape.game]
    encoding = ENCODINGS[game.key](shape.players, game.default_rules)
    if shape.sizes[0] != encoding.size:
        reason = _(
            "The first layer takes {inputs} inputs, but an observation of {game} with {players} players has {size}. "
            "A weight is outputs by inputs.",
            inputs=str(shape.sizes[0]),
            game=game.label,
            players=shape.players,
            size=str(encoding.size),
        )
        raise NetworkError(reason)
    if shape.sizes[-1] != len(actions := encoding.actions):
        reason = _(
            "The last layer gives {outputs} scores, but {game} has {actions} actions.",
            outputs=shape.sizes[-1],
            game=game.label,
            actions=len(actions),
        )
        raise NetworkError(reason)


def _check_cannot_overflow(layers: list[Layer]) -> None:
    largest = 1.0
    for rows, bias in layers:
        largest = max(1.0, largest * len(rows) * float(np.abs(rows).max()) + float(np.abs(bias).max()))
    if math.isinf(largest):
        raise NetworkError(_("The network's weights are so large that its scores could overflow."))
