import re
import sys
from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from django.contrib.auth.models import User
from django.core.management import CommandError

from games.accounts.users import LOCAL_USERNAME, local_user
from games.common.errors import ConflictError
from games.common.spool import spool
from games.imports import saving
from games.imports.checking import check, reading_for
from games.imports.contents import Incoming
from games.imports.planning import Answer, ImportOptions, Target, answers_in
from games.imports.replies import ImportReport, report_of
from games.management import base
from games.management.file_flags import add_file_flags
from games.management.flags import existing_user
from games.records.mistakes import RecordError
from games.records.reading import Reading
from games.site.scopes import OPERATOR
from games.spaces import spaces
from games.spaces.models import Space


class Command(base.Command):
    help = "Import files of records or scoresheets. Each file goes in whole or not at all."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE", help="- is standard input.")
        parser.add_argument("--dry-run", action="store_true", help="Say what would happen, and store nothing.")
        parser.add_argument("--replace", action="store_true", help="Correct a stored game that comes again, changed.")
        parser.add_argument(
            "--corrects",
            type=_answers,
            default={},
            help="For games that may be corrections. In 3:17,4:new,skip record 3 corrects table 17, record 4 is "
            "another game, and the rest that are in doubt are left out.",
        )
        parser.add_argument(
            "--user",
            help=f"Who owns the tables and their players; by default `{LOCAL_USERNAME}`, whose games only staff see.",
        )
        whose = parser.add_mutually_exclusive_group()
        whose.add_argument("--club", help="The slug of a club, which then owns them.")
        whose.add_argument("--public", action="store_true", help="Put them in the site's archive, which anybody sees.")
        add_file_flags(parser)

    def handle(self, *, files: list[str], user: str | None, dry_run: bool, replace: bool, **options: Any) -> None:
        self.prepare_database()
        if user and options["public"]:
            raise CommandError("the archive belongs to no user, so give --public or --user")
        importer = existing_user(user) if user else None
        space = spaces.archive() if options["public"] else _space_for(importer, options["club"])
        target, chosen = Target(space, importer), ImportOptions(replace=replace, answers=options["corrects"])
        refused = False
        for name in files:
            reading = reading_for(target.reader, options["date_order"], options["encoding"])
            report = self.import_one(name, target, reading, chosen, dry_run=dry_run)
            refused |= report is None
            for warning in report.warnings if report else reading.warnings:
                self.say(f"{name}: {warning}")
        if refused:
            sys.exit(1)

    def import_one(
        self, name: str, target: Target, reading: Reading, options: ImportOptions, *, dry_run: bool
    ) -> ImportReport | None:
        try:
            with base.open_input(name) as file, self.progress() as progress, spool(Incoming) as games:
                checking, storing = (
                    progress.add_task(f"Checking {name}", total=1),
                    progress.add_task("Storing", total=1),
                )
                check(file, reading, games, lambda share: progress.update(checking, completed=share))
                plan = saving.carry_out(
                    games,
                    target,
                    options,
                    reading.warnings,
                    dry_run=dry_run,
                    on_progress=lambda share: progress.update(storing, completed=share),
                )
        except CommandError as error:
            self.say(f"error: {error}")
        except (RecordError, ConflictError) as error:
            for reason in error.mistakes if isinstance(error, RecordError) else (error, *error.others):
                self.say(f"error: {name}: {_with_flags(str(reason))}")
        else:
            return self.tell(name, report_of(plan, dry_run=dry_run, listed=0))
        return None

    def tell(self, name: str, report: ImportReport) -> ImportReport:
        if report.new_players:
            self.say(f"{name}: new players: {', '.join(report.new_players)}")
        counts = (
            f"{report.created} created, {report.replaced} replaced, "
            f"{report.duplicates} already stored, {report.unfinished} unfinished"
        )
        self.stdout.write(f"{name}: {counts}{' (dry run: nothing was stored)' if report.dry_run else ''}")
        return report


def _answers(text: str) -> dict[int, Answer]:
    try:
        return answers_in(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None


def _with_flags(reason: str) -> str:
    """The API's parameters, as this command has them."""
    return re.sub(r"`(corrects|club)\b", r"`--\1", reason)


def _space_for(user: User | None, slug: str | None) -> Space:
    """With no user named it is the operator who imports, and they may do so for any club."""
    if not slug:
        return (user or local_user()).space
    if (club := Space.clubs(OPERATOR).filter(slug=slug).first()) is None:
        raise CommandError(f"there is no club {slug!r}")
    return spaces.space_for(user, club) if user else club
