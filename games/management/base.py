"""What the commands share: results on standard output, all else on standard error, and one plain line for bad input."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError, InterfaceError
from drf_standardized_errors.formatter import flatten_errors
from rest_framework.exceptions import ValidationError
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from games.common.errors import RefusalError
from games.operations.upgrading import upgrade


class Command(BaseCommand):
    # The checks would load the whole web application first.
    requires_system_checks = ()
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--no-color",
        "--force-color",
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        if parser.called_from_command_line:
            parser.error = _exit_with  # type: ignore[method-assign]
        return parser

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except (CommandError, RefusalError, DatabaseError, InterfaceError) as error:
            if options["traceback"] or not self._called_from_command_line:  # type: ignore[attr-defined]
                raise
            reason = " ".join(str(error).split())
            _exit_with(
                reason if isinstance(error, CommandError | RefusalError) else f"the database cannot be used: {reason}",
                status=1,
            )

    def say(self, message: str) -> None:
        self.stderr.write(message, style_func=str)

    def prepare_database(self) -> None:
        upgrade(self.say, shared_too=False)

    def progress(self) -> Progress:
        """A progress bar, which shows only on a terminal."""
        console = Console(stderr=True)
        columns = (
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            MofNCompleteColumn(),
            TimeRemainingColumn(),
        )
        return Progress(
            *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
        )


@contextmanager
def open_input(name: str) -> Iterator[BinaryIO]:
    """A file to read and seek in; `-` is standard input."""
    try:
        file = BytesIO(sys.stdin.buffer.read()) if name == "-" else Path(name).open("rb")  # noqa: SIM115
    except OSError as error:
        raise CommandError(f"cannot read {name}: {error.strerror}") from error
    with file:
        yield file if file.seekable() else BytesIO(file.read())


def first_reason(error: ValidationError) -> str:
    """The API's complaint about a field, told of the flag that has its name."""
    problem = flatten_errors(error.detail)[0]
    return f"--{(problem.attr or '').split('.')[0].replace('_', '-')}: {problem.detail}"


def _exit_with(message: str, status: int = 2) -> NoReturn:
    sys.stderr.write(f"error: {message}\n")
    sys.exit(status)
