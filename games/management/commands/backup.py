from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import connection

from games.management import base
from games.upkeep.upgrading import copy_sqlite


class Command(base.Command):
    help = "Copy the SQLite database to a new file. The service may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="Where to write. It must not exist yet.")

    def handle(self, *, file: Path, **_: Any) -> None:
        if connection.vendor != "sqlite":
            raise CommandError("back PostgreSQL up with its own tool: pg_dump --format=custom --file=FILE DATABASE_URL")
        if not Path(connection.settings_dict["NAME"]).is_file():
            raise CommandError(f"there is no database at {connection.settings_dict['NAME']}")
        try:
            copy_sqlite(file)
        except OSError as error:
            raise CommandError(f"cannot write {file}: {error.strerror}") from error
        self.say(f"The database is copied to {file}.")
