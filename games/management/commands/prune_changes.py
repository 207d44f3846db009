from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from games.common import times
from games.feed import pruning
from games.management import base


class Command(base.Command):
    help = "Replace the feed's old changes by a summary. A client whose cursor is among them has to start again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--before", required=True, metavar="DATE", help="Such as 2026-01-01.")

    def handle(self, *, before: str, **_: Any) -> None:
        try:
            moment = times.start_of(before)
        except ValueError as error:
            raise CommandError(f"--before: {error}") from error
        self.prepare_database()
        pruned = pruning.prune(moment)
        self.stdout.write(f"{pruned.removed:,} changes are replaced by {pruned.written:,}.")
