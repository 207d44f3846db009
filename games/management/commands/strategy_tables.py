from argparse import ArgumentParser
from typing import Any

from games.analysis.strategy import tables
from games.bots.expert.bot import Expert
from games.management.bots_and_rules import BotsAndRulesCommand


class Command(BotsAndRulesCommand):
    help = "Print what `expert` swaps, where, and when it buys back in, as Markdown."

    def add_arguments(self, parser: ArgumentParser) -> None:
        self.add_rules_arguments(parser)

    def handle(self, *, variant: str, rules: str, **_: Any) -> None:
        self.stdout.write(tables(self.one_card_rules_of(variant, rules), Expert()))
