"""A script or a network from a path on this machine."""

from pathlib import Path

from games.bots.networks.bot import NetworkBot
from games.bots.networks.network import SUFFIX, Network
from games.bots.scripts.bot import ScriptBot
from games.loading import scripts


def names_a_bot(path: str) -> bool:
    """Whether it is one that `read_bot` takes."""
    return path.lower().endswith((".py", ".zip", SUFFIX)) or (bool(path) and Path(path).is_dir())


def read_bot(path: str) -> ScriptBot | NetworkBot:
    """Raises InvalidError if it is refused or does not load, and OSError if it cannot be read."""
    if Path(path).is_dir():
        program = scripts.of_folder(Path(path))
    else:
        with Path(path).open("rb") as file:
            content = file.read(scripts.ZIP_BYTES + 1)
        if path.lower().endswith(SUFFIX):
            return NetworkBot(Network(content))
        program = scripts.of_uploads([(path, content)])
    bot = ScriptBot(program, file=path)
    bot.check_loads()
    return bot
