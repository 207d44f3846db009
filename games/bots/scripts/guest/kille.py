"""What a script gets with `import kille`."""

from typing import Any

from . import host

__all__ = ["simulate"]


def simulate(view: dict[str, Any], move: str, games: int = 100, bot: str | None = None) -> float:
    """This seat's mean net in stakes, over so many games that go on from `move` with `bot` in every seat."""
    known = {name: value for name, value in view.items() if name != "since"}
    net: float = host.call("simulate", view=known, move=move, games=games, bot=bot)
    return net
