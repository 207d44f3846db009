"""What the commands of analysis share. They open the database only for a variant or a bot that is stored there."""

import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import msgspec
from django.core.management import CommandError

from games.analysis.trial_deal import GAME
from games.bots.bot import Bot
from games.bots.expert.bot import Expert
from games.bots.expert.policy import ExpertPolicy
from games.bots.policy import PolicyBot, parse_policy
from games.bots.registry import installed_bots
from games.catalog import players
from games.catalog.variants import find_rules
from games.common.text import near_match, quoted
from games.management import base
from games.models import Player
from games.rules.one_card.options import OneCardRules
from games.rules.refusals import InvalidOptionError
from games.rules.registry import DEFAULT_VARIANT, PRESETS

MOST_PLAYS = 100_000_000


class AnalysisCommand(base.Command):
    def add_rules_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--variant", default=DEFAULT_VARIANT)
        parser.add_argument("--rules", default="{}", help="The options that differ from the variant's, as JSON.")

    def rules_of(self, variant: str, options: str) -> OneCardRules:
        if variant not in PRESETS:
            self.prepare_database()
        rules = find_rules(variant)
        if not isinstance(rules, OneCardRules):
            hint = "" if rules else near_match(variant, PRESETS)
            raise CommandError(f"--variant: {quoted(variant)} is no variant of {GAME.name}{hint}")
        try:
            return rules.changed(msgspec.json.decode(options, type=dict[str, object]))
        except (msgspec.DecodeError, InvalidOptionError) as error:
            raise CommandError(f"--rules: {error}") from error

    def bot_of(self, name: str) -> Bot[Any]:
        """By its slug, or from a policy file: a user's, or one that `train_expert` wrote."""
        if name in installed_bots():
            bot = installed_bots()[name]
        elif name.endswith(".json") or Path(name).is_file():
            bot = _read_bot(name)
        else:
            self.prepare_database()
            player = Player.objects.filter(slug=name, kind=Player.Kind.POLICY).first()
            if player is None:
                raise CommandError(f"there is no bot or policy file {quoted(name)}{near_match(name, installed_bots())}")
            bot = players.bot_of(player, player.version)
        if GAME.key not in bot.games:
            raise CommandError(f"{name} does not play {GAME.name}")
        return bot


def check_counts(**counts: int) -> None:
    for name, count in counts.items():
        if not 1 <= count <= MOST_PLAYS:
            raise CommandError(f"--{name.replace('_', '-')} must be from 1 to {MOST_PLAYS:,}")


def _read_bot(name: str) -> Bot[Any]:
    with base.open_input(name) as file:
        try:
            data = json.load(file)
            if isinstance(data, dict) and "duels" in data:
                return Expert(msgspec.convert(data, ExpertPolicy))
            return PolicyBot(parse_policy(data))
        except (ValueError, RecursionError, msgspec.ValidationError) as error:
            raise CommandError(f"{name} is no policy: {error}") from error
