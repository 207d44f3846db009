"""Reinforcement learning, with no Django set-up. Only the environments need the extra `kille[learning]`."""

from importlib import import_module
from typing import TYPE_CHECKING

from games.bots.simulation import simulate
from games.learning.networks import save_network

if TYPE_CHECKING:
    from games.learning.solo import SoloEnv, solo_env
    from games.learning.table import TableEnv, env

__all__ = ["SoloEnv", "TableEnv", "env", "save_network", "simulate", "solo_env"]

_MODULES = {"SoloEnv": "solo", "solo_env": "solo", "TableEnv": "table", "env": "table"}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    try:
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
    except ModuleNotFoundError as error:
        if error.name not in ("gymnasium", "pettingzoo"):
            raise
        raise ModuleNotFoundError(
            f"games.learning needs {error.name}. Install Kille with the extra `learning`: pip install '.[learning]'",
            name=error.name,
        ) from None
