from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from games.management import base
from games.tables.models import Table
from games.upkeep.backups import restore


class Command(base.Command):
    help = "Load a backup, or any SQLite database of Kille's, into an empty database: SQLite or PostgreSQL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="It may be from an earlier release, and is not changed.")

    def handle(self, *, file: Path, **_: Any) -> None:
        self.prepare_database()
        restore(file)
        self.say(f"Restored, with {Table.objects.unscoped().count():,} tables.")
