from argparse import ArgumentParser
from math import ceil
from typing import Any

import msgspec
from django.core.management import CommandError

from games.analysis import duel
from games.analysis.measuring import net_of
from games.analysis.training import courses
from games.analysis.trial_deal import GAME
from games.bots.bot import Bot
from games.bots.fitting import check_fits
from games.bots.supervised import take_faults
from games.common.intervals import rounded
from games.management.bots_and_rules import BOT_HELP, BotsAndRulesCommand, check_counts
from games.rules.one_card.options import OneCardRules

Report = tuple[str, dict[str, object]]


class Command(BotsAndRulesCommand):
    help = "Measure what a best responder gains against a bot: exactly with two players, as a lower bound with more."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("bot", help=BOT_HELP)
        parser.add_argument("--table-size", type=int, default=2, help="By default 2.")
        self.add_rules_arguments(parser)
        parser.add_argument("--deals", type=int, default=300_000, help="Deals for the responder to learn from.")
        parser.add_argument(
            "--games", type=int, default=60_000, help="Games to measure it in, and a third as many to learn re-entry."
        )
        parser.add_argument("--seed", default="kille", help="The same seed gives the same result.")
        parser.add_argument("--json", action="store_true", dest="as_json", help="Print the result as JSON.")

    def handle(self, *, table_size: int, deals: int, games: int, seed: str, as_json: bool, **options: Any) -> None:
        if table_size not in GAME.record_sizes:
            raise CommandError(f"--table-size must be from {GAME.record_sizes[0]} to {GAME.record_sizes[-1]}")
        check_counts(deals=deals, games=games)
        bot, rules = self.bot_of(options["bot"]), self.one_card_rules_of(options["variant"], options["rules"])
        if GAME.key not in bot.games:
            raise CommandError(f"{options['bot']} does not play {GAME.name}")
        check_fits(bot, options["bot"], rules, table_size)
        if table_size == 2:
            text, figures = _between_two(bot, rules)
        else:
            text, figures = self.among_more(bot, rules, table_size, deals, games, seed)
        self.faults.report(options["bot"], take_faults(bot))
        self.stdout.write(msgspec.json.encode({"bot": options["bot"], **figures}).decode() if as_json else text)

    def among_more(self, bot: Bot[Any], rules: OneCardRules, size: int, deals: int, games: int, seed: str) -> Report:
        with self.progress() as progress:
            task = progress.add_task("Training", total=courses.RESPONDER_ROUNDS + 1)
            effort = courses.Effort(deals, games // 3)
            responder = courses.train_responder(bot, rules, size, seed, effort, lambda: progress.advance(task))
            progress.update(task, description="Measuring")
            net = net_of([0], [responder, *[bot] * (size - 1)], rules, blocks=ceil(games / size), seed=seed)
        if rules.most_reentries:
            self.say("Re-entry gives nets a long tail, so the interval needs many games to be trusted.")
        text = (
            f"A trained responder nets {net} stakes a game in {net.games:,} fresh games, where the bot itself nets 0.\n"
            "A best response nets at least as much."
        )
        return text, {"method": "trained", "gain": net.mean, "gain_ci95": net.interval, "games": net.games}


def _between_two(bot: Bot[Any], rules: OneCardRules) -> Report:
    response = duel.best_response(rules, bot)
    seats = list(zip(("first", "dealer"), response.own, response.best, strict=True))
    method = "exact" if response.exact else "estimated"
    lines = [
        f"As {seat} the bot wins {own:.6f} against itself, and a best response {best:.6f}." for seat, own, best in seats
    ]
    lines.append(f"A best response gains {response.gain:.6f} in the chance of winning ({method}).")
    chances = {seat: {"own": rounded(own), "best": rounded(best)} for seat, own, best in seats}
    return "\n".join(lines), {"method": method, "gain": rounded(response.gain), **chances}
