from argparse import ArgumentParser
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from games.management.base import check_writable
from games.management.bots_and_rules import BOT_HELP
from games.management.terminal import table_text
from games.rules.options import Rules
from games.rules.state import USUAL_TABLE_SIZE
from tournaments.comparing import of_bots
from tournaments.comparing.of_bots import BotComparison, BotsResult
from tournaments.management.comparing import ComparingCommand, fault_lines


class Command(ComparingCommand[BotsResult]):
    help = (
        "Find out whether bot A is better than bot B, in the same seat of the same games. Nothing is stored. "
        "Ctrl-C prints what is known so far."
    )
    watched = "A's lead is"

    def add_arguments(self, parser: ArgumentParser) -> None:
        for name in "ab":
            parser.add_argument(name, metavar=name.upper(), help=BOT_HELP)
        parser.add_argument("--field", metavar="BOT,…", help="The bots in the other seats; by default B.")
        parser.add_argument("--table-size", type=int, help=f"By default {USUAL_TABLE_SIZE}, if the pack allows.")
        parser.add_argument(
            "--margin", type=float, default=of_bots.DEFAULT_MARGIN,
            help="A difference smaller than this many stakes a game counts as level; by default %(default)s.",
        )  # fmt: skip
        parser.add_argument(
            "--max-games",
            type=int,
            help=f"When to give up; by default {of_bots.DEFAULT_MAX_GAMES:,}, or fewer with the slow bot sampler.",
        )
        parser.add_argument("--games", type=int, help="Play this many, and do not stop early.")
        parser.add_argument("--examples", type=Path, metavar="FILE", help="Write the example games here, as records.")
        super().add_arguments(parser)

    def comparison(self, options: Mapping[str, Any], *, rules: Rules, seed: str) -> BotComparison:
        comparison = BotComparison(
            self.named_bot(options["a"]),
            self.named_bot(options["b"]),
            field=self.named_bots(options["field"]) if options["field"] else (),
            rules=rules,
            seed=seed,
            **{name: options[name] for name in ("table_size", "margin", "max_games", "games")},
        )
        if options["examples"]:
            check_writable(options["examples"])
        return comparison

    def report(self, result: BotsResult, options: Mapping[str, Any]) -> None:
        super().report(result, options)
        if options["examples"]:
            records = [game.record for example in result.examples for game in (example.a, example.b)]
            options["examples"].write_bytes(msgspec.json.Encoder().encode_lines(records))

    def as_text(self, result: BotsResult, options: Mapping[str, Any]) -> list[str]:
        lines = [
            result.text,
            f"They sat at tables of {result.table_size}, among {', '.join(result.field)}. The seed was {result.seed}.",
            *fault_lines(result.faults),
        ]
        if result.different_choices:
            share = result.different_choices / result.choices
            rows = [
                (each.situation, each.a, each.b, f"{each.count:,}", f"{each.share:.0%}") for each in result.partings
            ]
            lines += [
                "",
                f"They chose differently in {result.different_choices:,} of the {result.choices:,} choices that "
                f"both faced ({share:.1%}). Most often:",
                table_text(("situation", result.a, result.b, "times", "share"), rows, text_columns=3),
            ]
        elif result.choices:
            lines.append(f"They chose alike in all {result.choices:,} choices.")
        if result.examples:
            lines += ["", "For example:"]
            lines += [
                f"  In deal {each.deal}, {each.situation}, {result.a} chose {each.a.choice} "
                f"and netted {each.a.net:+g}; {result.b} chose {each.b.choice} and netted {each.b.net:+g}."
                for each in result.examples
            ]
            lines.append(
                f"Their records are in {options['examples']}, for `kille replay` or the import page."
                if options["examples"]
                else "Add --examples FILE to get these games as records."
            )
        return lines
