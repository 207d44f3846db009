"""A script to start from, for each game. `examples/` links to them, and the editor offers them."""

from importlib.resources import files


def starter(game: str) -> str:
    return files(__name__).joinpath(f"{game}.py").read_text(encoding="utf-8")
