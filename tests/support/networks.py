"""Small networks, and zips."""

import io
from itertools import pairwise
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from safetensors.numpy import save

from games.bots.networks.encodings import ENCODINGS
from games.rules.cards import Card
from games.rules.one_card.moves import OneCardMove
from games.rules.registry import GAMES


def random_layers(rules=GAMES["one_card"].default_rules, players=3, hidden=(8,), seed=0):
    encoding, rng = ENCODINGS[rules.game](players, rules), np.random.default_rng(seed)
    sizes = pairwise([encoding.size, *hidden, len(encoding.actions)])
    return [(rng.normal(size=(m, n)).astype("f4"), rng.normal(size=m).astype("f4")) for n, m in sizes]


def tensors_of(layers):
    return {
        f"layers.{number}.{name}": array
        for number, layer in enumerate(layers)
        for name, array in zip(("weight", "bias"), layer, strict=True)
    }


def network_file(tensors=None, **metadata):
    """Metadata that is given as None is left out."""
    metadata = {"game": "one_card", "players": "3", "activation": "relu"} | metadata
    tensors = tensors_of(random_layers()) if tensors is None else tensors
    return save(tensors, {name: value for name, value in metadata.items() if value is not None})


def threshold_network(players=3):
    """It plays as threshold-5: the passive move, unless it holds a low card."""
    ((weight, bias),) = random_layers(players=players, hidden=())
    actions, low_harlequin = list(OneCardMove), 2 * len(Card)
    weight[:], bias[:] = 0, [-(action not in ("stand", "decline", "leave")) for action in actions]
    weight[actions.index("swap"), [*range(Card.FIVE.rank + 1), low_harlequin]] = 2
    return network_file(tensors_of([(weight, bias)]), players=str(players))


def zipped(files, method=ZIP_DEFLATED):
    with ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()
