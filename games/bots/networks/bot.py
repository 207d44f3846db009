"""A network as a bot."""

from functools import lru_cache
from random import Random
from typing import Any

import numpy as np

from games.bots.bot import Bot
from games.bots.networks.arithmetic import scores
from games.bots.networks.encodings import ENCODINGS, Encoding
from games.bots.networks.network import Network
from games.common.language import translatable
from games.rules.moves import Choice
from games.rules.options import Rules


class NetworkBot(Bot[Any]):
    """Whoever seats it calls `check_fits` first, since a view does not always tell how many seats there are."""

    description = translatable("Plays by its owner's network.")

    def __init__(self, network: Network, version: int = 1) -> None:
        self.network, self.version, self.games = network, version, (network.shape.game,)

    def choose(self, view: Any, rng: Random) -> Choice:
        """The legal action that scores highest, and of several such the first in the environment's order."""
        legal: tuple[Choice, ...] = view.legal
        if len(legal) == 1:
            return legal[0]
        shape = self.network.shape
        encoding, numbers = _encoding(shape.players, view.rules)
        scored = scores(self.network.layers, shape.activation, encoding.encode(view).astype(np.float64)).tolist()
        return max(sorted(legal, key=numbers.__getitem__), key=lambda choice: scored[numbers[choice]])


@lru_cache(maxsize=64)
def _encoding(players: int, rules: Rules) -> tuple[Encoding[Any], dict[Choice, int]]:
    encoding = ENCODINGS[rules.game](players, rules)
    return encoding, {choice: number for number, choice in enumerate(encoding.actions)}
