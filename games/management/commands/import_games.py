import sys
from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.core.management import CommandError

from games.accounts.users import LOCAL_USERNAME, local_user
from games.management import base
from games.records.faults import RecordError
from games.transfer.imports import Imported, import_file


class Command(base.Command):
    help = "Import files of records or scoresheets. Each file goes in whole or not at all."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE", help="- is standard input.")
        parser.add_argument("--dry-run", action="store_true", help="Say what would happen, and store nothing.")
        parser.add_argument(
            "--replace", action="store_true", help="Replace a stored game whose id comes with other content."
        )
        parser.add_argument("--user", help=f"Who owns the tables and their players; by default `{LOCAL_USERNAME}`.")

    def handle(self, *, files: list[str], user: str | None, dry_run: bool, replace: bool, **_: Any) -> None:
        self.prepare_database()
        owner = User.objects.filter(username=user).first() if user else local_user()
        if owner is None:
            raise CommandError(f"there is no user {user!r}")
        if not all([self.import_one(name, owner, dry_run=dry_run, replace=replace) for name in files]):  # noqa: C419 - every file is tried
            sys.exit(1)

    def import_one(self, name: str, owner: User, *, dry_run: bool, replace: bool) -> bool:
        try:
            with base.open_input(name) as file, self.progress() as progress:
                checking, storing = (
                    progress.add_task(f"Checking {name}", total=None),
                    progress.add_task("Storing", total=None),
                )

                def on_imported(imported: Imported) -> None:
                    progress.update(storing, advance=1, total=progress.tasks[checking].completed)
                    if imported.stopped:
                        self.say(f"{name}: record {imported.record} stops in {imported.stopped}")

                summary = import_file(
                    file,
                    owner=owner,
                    dry_run=dry_run,
                    replace_changed=replace,
                    on_checked=lambda: progress.advance(checking),
                    on_imported=on_imported,
                )
        except RecordError as error:
            for fault in error.faults:
                self.say(f"error: {name}: {fault}")
            return False
        except CommandError as error:
            self.say(f"error: {error}")
            return False
        if summary.new_players:
            self.say(f"{name}: new players: {', '.join(summary.new_players)}")
        for warning in summary.warnings:
            self.say(f"{name}: {warning}")
        counts = (
            f"{summary.created} created, {summary.replaced} replaced, "
            f"{summary.duplicates} already stored, {summary.unfinished} unfinished"
        )
        self.stdout.write(f"{name}: {counts}{' (dry run: nothing was stored)' if dry_run else ''}")
        return True
