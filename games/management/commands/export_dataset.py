from argparse import ArgumentParser
from collections import Counter
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db.models import QuerySet

from games.exports.columns import DATASETS
from games.exports.files import WRITERS, parts_of_all
from games.management import base
from games.management.bots_and_rules import add_jobs_argument, check_jobs
from games.management.flags import add_filter_flags, search_from
from games.management.terminal import status_line
from games.site.writers import Writer
from games.tables.models import Table


class Command(base.Command):
    help = "Write results, hands and choices as three flat files. The filters are those of the API's tables/."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "folder", type=Path, metavar="FOLDER", help="It is made if need be. Its three files are replaced."
        )
        parser.add_argument("--format", choices=["csv", "parquet"], default="csv", help="By default csv.")
        add_jobs_argument(parser)
        add_filter_flags(parser)

    def handle(self, *, folder: Path, format: str, **options: Any) -> None:
        check_jobs(options["jobs"])
        writers = {name: WRITERS[format](columns) for name, columns in DATASETS.items()}
        self.prepare_database()
        tables = search_from(options).tables()
        # A file gets its name only when all are whole, so a run that is stopped leaves the earlier ones be.
        partial = {name: folder / f".{name}.{format}.partial" for name in DATASETS}
        try:
            folder.mkdir(parents=True, exist_ok=True)
            counts = _write(tables, writers, partial, options["jobs"])
            for name, path in partial.items():
                self.stdout.write(f"{path.replace(folder / f'{name}.{format}')}: {counts[name]:,} rows")
        except OSError as error:
            raise CommandError(f"cannot write in {folder}: {error.strerror}") from error
        finally:
            for path in filter(Path.is_file, partial.values()):
                path.unlink()


def _write(
    tables: QuerySet[Table], writers: Mapping[str, Writer], paths: Mapping[str, Path], jobs: int
) -> Counter[str]:
    total, done, counts = tables.count(), 0, Counter[str]()
    with ExitStack() as stack:
        files = {name: stack.enter_context(path.open("wb")) for name, path in paths.items()}
        show = stack.enter_context(status_line())
        for part in parts_of_all(tables, writers, jobs=jobs):
            for name, content in part.content.items():
                files[name].write(content)
            counts.update(part.rows)
            done += part.games
            show(f"{done:,} of {total:,} games")
    return counts
