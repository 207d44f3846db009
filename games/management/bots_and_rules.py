"""Naming bots and rules on the command line. The database is opened only for what is stored there."""

import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path
from textwrap import indent
from typing import Any

import msgspec
from django.core.management import CommandError

from games.bots.bot import Bot
from games.bots.class_bot import supervised
from games.bots.faults import BotFault
from games.bots.registry import installed_bot, installed_bots, split_version
from games.common.parallel import every_core
from games.common.text import near_match, quoted
from games.management import base
from games.management.bot_files import BotFile
from games.rules.one_card.options import OneCardRules
from games.rules.options import Rules
from games.rules.refusals import InvalidOptionError
from games.rules.registry import DEFAULT_VARIANT, GAMES, PRESETS

_HEADINGS = {
    "error": "{name} raised an error, and the passive move was made for it.",
    "illegal": "{name} gave an illegal answer, and the passive move was made for it.",
    "timeout": "{name} ran out of time, and the passive move was made for it.",
}
MOST_PLAYS = 100_000_000
MOST_JOBS = 256
BOT_HELP = (
    "A slug, slug@VERSION, a policy file, a script (mine.py, a folder or a zip), a network (mine.safetensors) "
    "or a class (mine.py:Wary)."
)


class FaultReports:
    """Says each distinct fault once."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self._said: set[tuple[str, str, str]] = set()

    def report(self, name: str, faults: Iterable[BotFault]) -> None:
        for fault in faults:
            if (key := (name, fault.kind, fault.cause)) not in self._said:
                self._said.add(key)
                view = msgspec.json.encode(fault.view).decode()
                lines = [_HEADINGS[fault.kind].format(name=name), details(fault), *printed_lines(fault.printed)]
                self._say("\n".join([*lines, "Its view was:", view, "", ""]))


def details(fault: BotFault) -> str:
    """An error's traceback ends with its message."""
    if fault.kind == "error":
        return fault.traceback or str(fault.message)
    return f"{fault.message}\n{fault.traceback}".rstrip()


def printed_lines(printed: str) -> list[str]:
    return ["It printed:", indent(printed.rstrip("\n"), "  ")] if printed else []


class BotsAndRulesCommand(base.Command):
    def execute(self, *args: Any, **options: Any) -> Any:
        self.faults = FaultReports(self.say)
        # What a bot's class prints must not get into the results.
        with redirect_stdout(sys.stderr):
            return super().execute(*args, **options)

    def add_rules_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--variant",
            default=DEFAULT_VARIANT,
            help=f"A preset such as no-reentry, or a house rule's slug. By default {DEFAULT_VARIANT}.",
        )
        parser.add_argument("--rules", default="{}", metavar="JSON", help="The options that differ from the variant's.")

    def rules_of(self, variant: str, options: str) -> Rules:
        rules = PRESETS[variant].rules if variant in PRESETS else None
        # A user's variant has its owner's name and a dot before it.
        if "." in variant:
            self.prepare_database()
            rules = import_module("games.variants.variants").find_rules(variant)
        if rules is None:
            raise CommandError(f"--variant: there is no variant {quoted(variant)}{near_match(variant, PRESETS)}")
        return changed_rules(rules, options)

    def one_card_rules_of(self, variant: str, options: str) -> OneCardRules:
        rules = self.rules_of(variant, options)
        if not isinstance(rules, OneCardRules):
            raise CommandError(f"--variant: {quoted(variant)} is no variant of {GAMES[OneCardRules.game].name}")
        return rules

    def bot_of(self, name: str) -> Bot[Any]:
        """By its slug or `slug@VERSION`, or from a file."""
        slug, version = split_version(name)
        if slug in installed_bots():
            if bot := installed_bot(slug, version):
                return supervised(bot)
            raise CommandError(f"version {version} of the bot {slug!r} is not installed")
        if file := BotFile.named(name):
            return file.read()
        if "." not in slug:
            known = [*installed_bots(), *map(str, Path().glob("*.py"))]
            raise CommandError(f"there is no bot or file {quoted(name)}{near_match(name, known)}")
        self.prepare_database()
        entry = import_module("games.players.players").entry_called(name, import_module("games.site.scopes").OPERATOR)
        stored: Bot[Any] = import_module("games.players.bots").bot_for(entry)
        return stored


def add_jobs_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--jobs",
        type=int,
        default=every_core(),
        help="Processes to work in; by default one a core. It changes no result.",
    )


def check_jobs(jobs: int) -> None:
    if not 1 <= jobs <= MOST_JOBS:
        raise CommandError(f"--jobs must be from 1 to {MOST_JOBS}")


def options_in(text: str, *, flag: str) -> dict[str, object]:
    try:
        return msgspec.json.decode(text, type=dict[str, object])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise CommandError(f"""{flag} must be a JSON object, such as '{{"stake": 2}}': {error}""") from error


def changed_rules(rules: Rules, options: str) -> Rules:
    try:
        return rules.changed(options_in(options, flag="--rules"))
    except InvalidOptionError as error:
        raise CommandError(f"--rules: {error}") from error


def check_counts(**counts: int) -> None:
    for name, count in counts.items():
        if not 1 <= count <= MOST_PLAYS:
            raise CommandError(f"--{name.replace('_', '-')} must be from 1 to {MOST_PLAYS:,}")
