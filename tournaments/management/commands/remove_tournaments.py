from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from games.common import times
from games.management import base
from tournaments.runs import lifecycle
from tournaments.runs.models import Tournament


class Command(base.Command):
    help = "Remove ended tournaments with all their tables. Statistics and ratings follow."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("ids", nargs="*", type=int, metavar="ID", help="In place of --before.")
        parser.add_argument(
            "--before", metavar="DATE", help="Every tournament that ended before this date, such as 2026-01-01."
        )
        parser.add_argument("--dry-run", action="store_true", help="List them, and remove nothing.")

    def handle(self, *, ids: list[int], before: str | None, dry_run: bool, **_: Any) -> None:
        if bool(ids) == bool(before):
            raise CommandError("give either ids or --before")
        self.prepare_database()
        try:
            chosen = (
                Tournament.objects.unscoped().filter(ended_at__lt=times.start_of(before))
                if before
                else Tournament.objects.unscoped().filter(pk__in=ids)
            )
        except ValueError as error:
            raise CommandError(f"--before: {error}") from error
        tournaments = list(chosen.order_by("pk"))
        if missing := set(ids) - {tournament.pk for tournament in tournaments if tournament.has_ended}:
            raise CommandError(f"there is no tournament {min(missing)} that has ended")
        if not tournaments:
            self.say(f"No tournament ended before {before}.")
        for tournament in tournaments:
            title = f"tournament {tournament.pk}, {tournament.name}"
            self.stdout.write(
                f"Would remove {title}" if dry_run else f"Removed {title}, with {lifecycle.remove(tournament):,} tables"
            )
