"""What `compare` and `compare_rules` share: their flags, and running with progress until the end or Ctrl-C."""

import secrets
import sys
from abc import ABC, abstractmethod
from argparse import ArgumentParser
from collections.abc import Mapping
from contextlib import closing
from typing import Any, Generic

import msgspec
from django.core.management import CommandError

from games.common.errors import InvalidError
from games.common.text import is_printable
from games.management.bots_and_rules import BotsAndRulesCommand, add_jobs_argument, check_jobs
from games.management.terminal import status_line
from games.rules.options import Rules
from tournaments.comparing.comparison import Comparison, NamedBot, Point, ResultT


class ComparingCommand(BotsAndRulesCommand, ABC, Generic[ResultT]):
    # What the difference that is shown while it runs is of.
    watched: str

    def add_arguments(self, parser: ArgumentParser) -> None:
        self.add_rules_arguments(parser)
        parser.add_argument("--seed", help="The same seed gives the same result. By default one is drawn.")
        add_jobs_argument(parser)
        parser.add_argument("--json", action="store_true", dest="as_json", help="Print the result as JSON.")

    @abstractmethod
    def comparison(self, options: Mapping[str, Any], *, rules: Rules, seed: str) -> Comparison[Any, ResultT]: ...

    @abstractmethod
    def as_text(self, result: ResultT, options: Mapping[str, Any]) -> list[str]: ...

    def handle(self, **options: Any) -> None:
        self._bots: dict[str, NamedBot] = {}
        check_jobs(options["jobs"])
        if not is_printable(seed := options["seed"] or secrets.token_hex(4)):
            raise CommandError("--seed must be printable text")
        try:
            comparison = self.comparison(options, rules=self.rules_of(options["variant"], options["rules"]), seed=seed)
        except InvalidError as error:
            flag = (error.field or "").split(".")[0].replace("_", "-")
            raise CommandError(f"--{flag}: {error}" if flag not in ("", "a", "b") else error) from error
        result, interrupted = self._run(comparison, options["jobs"])
        self.report(result, options)
        if interrupted:
            sys.exit(130)

    def report(self, result: ResultT, options: Mapping[str, Any]) -> None:
        self.stdout.write(
            msgspec.json.encode(result).decode() if options["as_json"] else "\n".join(self.as_text(result, options))
        )

    def named_bot(self, name: str) -> NamedBot:
        """One instance for each name, so that a bot which sits in several lines is asked once."""
        if name not in self._bots:
            self._bots[name] = NamedBot(name, self.bot_of(name))
        return self._bots[name]

    def named_bots(self, names: str) -> list[NamedBot]:
        return [self.named_bot(name.strip()) for name in names.split(",")]

    def _run(self, comparison: Comparison[Any, ResultT], jobs: int) -> tuple[ResultT, bool]:
        known = comparison.sums_type()
        try:
            with status_line() as show, closing(comparison.run(jobs=jobs)) as batches:
                for known in batches:
                    for name, faults in known.causes.items():
                        self.faults.report(name, faults)
                    show(self._progress(comparison.point(known), comparison.most_games))
        except KeyboardInterrupt:
            self.say("Stopped. This is what is known so far.")
            return comparison.result(known), True
        return comparison.result(known), False

    def _progress(self, point: Point, most_games: int) -> str:
        figure = f"{point.difference:+.3f} ({span(point.interval)})"
        return f"{point.games:,} of up to {most_games:,} games: {self.watched} {figure}"


def span(interval: tuple[float, float] | None) -> str:
    return "{:+.3f} to {:+.3f}".format(*interval) if interval else "no interval"


def fault_lines(faults: Mapping[str, int]) -> list[str]:
    return [
        f"Faults of {name}, after which the passive move was made for it: {count:,}." for name, count in faults.items()
    ]
