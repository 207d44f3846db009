from argparse import ArgumentParser
from typing import Any

import msgspec
from django.core.management import CommandError

from games.analysis import solving
from games.analysis.solving import Line, cards_in_words, lines_of
from games.analysis.trial_deal import can_be_explored
from games.common.text import quoted
from games.management.bots_and_rules import BotsAndRulesCommand
from games.rules.packs import Pack
from games.rules.registry import SWAPPING_GAMES, game_of


class Command(BotsAndRulesCommand):
    help = "Solve the game between two with one life each, for one-card Kille or a relative, and print the strategies."

    def add_arguments(self, parser: ArgumentParser) -> None:
        self.add_rules_arguments(parser)
        parser.add_argument("--json", action="store_true", dest="as_json", help="Print the result as JSON.")

    def handle(self, *, variant: str, as_json: bool, **options: Any) -> None:
        rules = self.rules_of(variant, options["rules"])
        if rules.game not in SWAPPING_GAMES:
            raise CommandError(
                f"--variant: {quoted(variant)} is a game of tricks, and only those of one card are solved"
            )
        if not can_be_explored(rules):
            raise CommandError("--variant: a game of your own in which ties are drawn for cannot be solved")
        solution = solving.solve(rules)
        if changed := {
            name: value for name, value in solution.rules.options.items() if value != rules.every_option[name]
        }:
            self.say(f"It is solved with {', '.join(f'{name} {value}' for name, value in changed.items())}.")
        lines = lines_of(solution)
        if as_json:
            result = {
                "first_player_wins": solution.first_player_wins,
                "exploitability": solution.exploitability,
                "game": rules.game,
                "rules": solution.rules.options,
                "strategies": lines,
            }
            self.stdout.write(msgspec.json.encode(result).decode())
            return
        self.stdout.write(
            f"In {game_of(rules).label} between two, the first player wins {solution.first_player_wins:.6f} of games "
            f"with best play.\nThe exploitability is {solution.exploitability:.1e}: neither can gain more than that by "
            "playing otherwise.\n\n" + _table([line for line in lines if not line.proposals_accepted], rules.pack)
        )
        if len(solution.stages) > 1:
            self.stdout.write("This is for a deal that follows no accepted proposal. --json has the others too.")


def _table(lines: list[Line], pack: Pack) -> str:
    rows = [("player", "who", "will", "with")] + [
        (line.player, line.situation, line.move, cards_in_words(line.cards, pack) + " *" * line.averaged)
        for line in lines
        if any(line.cards.values())
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    text = "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    text += "\n\nIn every other case that best play leads to, the passive move is made, such as standing."
    if any(line.averaged for line in lines):
        text += "\n* These chances are averages over what else the player has seen, such as the card that they gave."
    return text
