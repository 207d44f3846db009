"""Bots from local files in a stored tournament, whose results must belong to players."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from django.core.management import CommandError

from games.accounts.users import local_user
from games.bots.bot import Bot
from games.bots.networks.bot import NetworkBot
from games.bots.policy import PolicyBot
from games.bots.scripts.bot import ScriptBot
from games.common.text import as_printable
from games.management.bot_files import BotFile
from games.players import players
from games.players.models import Player
from games.players.uploads import Source
from games.records.record import LONGEST_NAME


class LocalBot(NamedTuple):
    file: BotFile
    bot: Bot[Any]

    def store(self) -> Player:
        """As a private bot of the local user's, with a new version whenever the file has changed."""
        owner, (path, class_name), bot = local_user(), self.file, self.bot
        name = (Path(path).resolve().name if Path(path).is_dir() else Path(path).stem)[:LONGEST_NAME]
        if class_name:
            name = f"{name}:{class_name}"[-LONGEST_NAME:]
            return players.note_local_class(
                owner.space, name, source=as_printable(self.file.text()), games=list(bot.games)
            )
        source: Source
        if isinstance(bot, ScriptBot):
            kind, source = Player.Kind.SCRIPT, bot.program
        elif isinstance(bot, NetworkBot):
            kind, source = Player.Kind.NETWORK, bot.network
        elif isinstance(bot, PolicyBot):
            kind, source = Player.Kind.POLICY, bot.policy
        else:
            raise CommandError(f"{path} is from train_expert, and cannot be stored as a bot. `compare` takes it.")
        namesakes = Player.objects.of(owner.space).filter(name_key=players.name_key(name))
        if known := namesakes.filter(kind=kind).first():
            return players.change_player(known, by=owner, source=source)
        if namesakes.exists():
            raise CommandError(f"{name!r} is the name of another player of yours, so give {path} another name")
        return players.create_player(space=owner.space, name=name, kind=kind, source=source)


def local_bots(names: Iterable[str]) -> dict[str, LocalBot]:
    """Those of these names that are files."""
    files = {name: BotFile.named(name) for name in names if not Player.objects.unscoped().filter(slug=name).exists()}
    return {name: LocalBot(file, file.read()) for name, file in files.items() if file}
