from argparse import ArgumentParser
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db.models import QuerySet

from games.management import base
from games.management.flags import add_filter_flags, search_from
from games.management.terminal import status_line
from games.models import Table
from games.transfer import exports
from games.transfer.flat import rows
from games.transfer.flat.columns import TABLES
from games.transfer.flat.files import WRITERS
from games.transfer.writers import Writer


class Command(base.Command):
    help = "Write results, hands and choices as three flat files. The filters are those of the API's tables/."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "folder", type=Path, metavar="FOLDER", help="It is made if need be. Its three files are replaced."
        )
        parser.add_argument("--format", choices=["csv", "parquet"], default="csv", help="By default csv.")
        add_filter_flags(parser)

    def handle(self, *, folder: Path, format: str, **options: Any) -> None:
        writers = {name: WRITERS[format](columns) for name, columns in TABLES.items()}
        self.prepare_database()
        tables = exports.found_by(search_from(options))
        # A file gets its name only when all are whole, so a run that is stopped leaves the earlier ones be.
        partial = {name: folder / f".{name}.{format}.partial" for name in TABLES}
        try:
            folder.mkdir(parents=True, exist_ok=True)
            counts = _write(tables, writers, partial)
            for name, path in partial.items():
                self.stdout.write(f"{path.replace(folder / f'{name}.{format}')}: {counts[name]:,} rows")
        except OSError as error:
            raise CommandError(f"cannot write in {folder}: {error.strerror}") from error
        finally:
            for path in filter(Path.is_file, partial.values()):
                path.unlink()


def _write(tables: QuerySet[Table], writers: Mapping[str, Writer], paths: Mapping[str, Path]) -> dict[str, int]:
    total, done, counts = tables.count(), 0, dict.fromkeys(writers, 0)
    with ExitStack() as stack:
        files = {name: stack.enter_context(path.open("wb")) for name, path in paths.items()}
        show = stack.enter_context(status_line())
        for chunk in rows.chunks_for(tables, writers):
            for name, found in rows.rows_of(chunk, writers).items():
                files[name].write(writers[name].write(found))
                counts[name] += len(found)
            done += len(chunk)
            show(f"{done:,} of {total:,} games")
        for name, writer in writers.items():
            files[name].write(writer.close())
    return counts
