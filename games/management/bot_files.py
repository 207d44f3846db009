"""Reading a bot from a local file: a policy, a script, a network, or a `Bot` subclass named as `mine.py:Wary`."""

import json
import re
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import msgspec
from django.core.management import CommandError

from games.bots.bot import Bot
from games.bots.class_bot import ClassBot
from games.bots.expert.bot import Expert
from games.bots.expert.policy import ExpertPolicy
from games.bots.policy import PolicyBot, parse_policy
from games.bots.scripts.bot import ScriptBot
from games.bots.scripts.source import Program, ScriptError
from games.common.errors import InvalidError
from games.common.limits import MEBIBYTE
from games.common.text import as_printable
from games.loading.bots import names_a_bot, read_bot
from games.management.base import open_input
from games.records.decoding import open_text
from games.records.mistakes import RecordError

_LARGEST_FILE = 16 * MEBIBYTE
_BOT_CLASS = re.compile(r"^class (\w+)\(.*\bBot\b", re.MULTILINE)


class BotFile(NamedTuple):
    path: str
    class_name: str | None = None

    @classmethod
    def named(cls, name: str) -> "BotFile | None":
        """None for what is a slug and no file."""
        path, _, class_name = name.rpartition(":")
        if path.lower().endswith(".py"):
            return cls(path, class_name)
        return cls(name) if names_a_bot(name) or name.lower().endswith(".json") or Path(name).is_file() else None

    def text(self) -> str:
        try:
            with open_input(self.path) as file, open_text(file) as text:
                content = text.read(_LARGEST_FILE + 1)
        except RecordError as error:
            raise CommandError(f"{self.path} is no text file") from error
        if len(content) > _LARGEST_FILE:
            raise CommandError(f"{self.path} is too large to be a bot")
        return content

    def read(self) -> Bot[Any]:
        if names_a_bot(self.path) and not self.path.lower().endswith(".py"):
            return _script_or_network(self.path)
        text = self.text()
        if self.class_name is not None:
            return ClassBot(_instance(self.path, text, self.class_name))
        # Python's files may have no suffix, or be saved as `mine.py.txt`.
        if self.path.lower().endswith(".py") or "def choose" in text:
            return _script(self.path, text)
        try:
            data = json.loads(text)
            if isinstance(data, dict) and "duels" in data:
                return Expert(msgspec.convert(data, ExpertPolicy))
            return PolicyBot(parse_policy(data))
        except (ValueError, RecursionError, msgspec.ValidationError) as error:
            raise CommandError(f"{self.path} is no policy: {error}") from error


def _script_or_network(path: str) -> Bot[Any]:
    try:
        return read_bot(path)
    except OSError as error:
        raise CommandError(f"cannot read {error.filename or path}: {error.strerror}") from error
    except InvalidError as error:
        raise CommandError(f"{path}: {error}") from error


def _script(path: str, text: str) -> ScriptBot:
    try:
        bot = ScriptBot(Program.of_text(text), file=path)
        bot.check_loads()
    except ScriptError as error:
        found = _BOT_CLASS.search(text)
        hint = f" To play its class, name it as {path}:{found[1]}" if found else ""
        raise CommandError(f"{path}: {str(error).rstrip('.')}.{hint}") from error
    return bot


def _instance(path: str, text: str, class_name: str) -> Bot[Any]:
    """The file is the user's own and is run as Python would run it, with its folder on the path."""
    location = Path(path).resolve()
    module = ModuleType(f"_kille_bot_{len(sys.modules)}")
    module.__file__, sys.modules[module.__name__] = str(location), module
    sys.path.append(str(location.parent))
    try:
        exec(compile(text, path, "exec", dont_inherit=True), vars(module))  # noqa: S102
        kind = vars(module).get(class_name)
        if isinstance(kind, type) and issubclass(kind, Bot):
            bot: Bot[Any] = kind()
            return bot
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]
        place = f"Line {lines[-1]}: " if lines else ""
        raise CommandError(as_printable(f"{path} does not load. {place}{type(error).__name__}: {error}")) from error
    own = [name for name, each in vars(module).items() if _is_a_bot_of(module, each)]
    others = f" It has {', '.join(own)}." if own else ""
    raise CommandError(f"{path} has no subclass of games.bots.bot.Bot called {class_name!r}.{others}")


def _is_a_bot_of(module: ModuleType, thing: object) -> bool:
    return isinstance(thing, type) and issubclass(thing, Bot) and thing.__module__ == module.__name__
