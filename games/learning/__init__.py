"""Environments for reinforcement learning. They need the extra `kille[learning]`, and no Django set-up."""

try:
    from games.learning.solo import SoloEnv, solo_env
    from games.learning.table import TableEnv, env
except ModuleNotFoundError as error:
    if error.name not in ("gymnasium", "pettingzoo"):
        raise
    raise ModuleNotFoundError(
        f"games.learning needs {error.name}. Install Kille with the extra `learning`: pip install '.[learning]'",
        name=error.name,
    ) from None

__all__ = ["SoloEnv", "TableEnv", "env", "solo_env"]
