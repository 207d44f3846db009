"""What the commands share: results on standard output, all else on standard error, and one plain line for bad input.

Loading the apps takes about a second, so nothing here does it until a command asks for the database.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NoReturn

import django
from django.apps import apps
from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError, InterfaceError, connections

from games.common.errors import RefusalError
from games.site.db.outages import is_disk_full

if TYPE_CHECKING:
    from rich.progress import Progress


class Command(BaseCommand):
    # The checks would load the whole web application first.
    requires_system_checks = ()
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--traceback",
        "--no-color",
        "--force-color",
    }

    def run_from_argv(self, argv: list[str]) -> None:
        """In place of Django's, which loads the settings on its way out, to close connections that may not exist."""
        parser = self.create_parser(argv[0], argv[1])
        parser.error = _exit_with  # type: ignore[method-assign]
        options = parser.parse_args(argv[2:])
        try:
            self.execute(**vars(options))
        except (CommandError, RefusalError, DatabaseError, InterfaceError, OSError) as error:
            if options.traceback or (isinstance(error, OSError) and not is_disk_full(error)):
                raise
            if is_disk_full(error):
                _exit_with("the disk is full; make room, and run this again", status=1)
            reason = " ".join(str(error).split())
            ours = isinstance(error, CommandError | RefusalError)
            _exit_with(reason if ours else f"the database cannot be used: {reason}", status=1)
        finally:
            if apps.ready:
                connections.close_all()

    def say(self, message: str) -> None:
        self.stderr.write(message, style_func=str)

    def prepare_database(self) -> None:
        if not apps.ready:
            django.setup()
        import_module("games.upkeep.upgrading").upgrade(self.say, shared_too=False)

    def progress(self) -> "Progress":
        """A progress bar, which shows only on a terminal."""
        from games.management.terminal import progress_bar  # noqa: PLC0415 - rich is slow to load

        return progress_bar()


@contextmanager
def open_input(name: str) -> Iterator[BinaryIO]:
    """A file to read and seek in; `-` is standard input."""
    try:
        file = BytesIO(sys.stdin.buffer.read()) if name == "-" else Path(name).open("rb")  # noqa: SIM115
    except OSError as error:
        raise CommandError(f"cannot read {name}: {error.strerror}") from error
    with file:
        yield file if file.seekable() else BytesIO(file.read())


def check_writable(file: Path) -> None:
    """To find out before a long run, and not after it."""
    try:
        file.open("ab").close()
    except OSError as error:
        raise CommandError(f"cannot write {file}: {error.strerror}") from error


def _exit_with(message: str, status: int = 2) -> NoReturn:
    sys.stderr.write(f"error: {message}\n")
    sys.exit(status)
