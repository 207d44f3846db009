"""A flat table as a file, written a few rows at a time."""

from collections.abc import Callable, Iterator

from django.db.models import QuerySet

from games.models import Table
from games.transfer import csv_output, parquet_output, xlsx_output
from games.transfer.flat import rows
from games.transfer.flat.columns import TABLES, Columns
from games.transfer.writers import Writer

WRITERS: dict[str, Callable[[Columns], Writer]] = {
    "csv": csv_output.CsvWriter,
    "xlsx": xlsx_output.XlsxWriter,
    "parquet": parquet_output.ParquetWriter,
}
MEDIA_TYPES = {"csv": "text/csv", "xlsx": xlsx_output.MEDIA_TYPE, "parquet": parquet_output.MEDIA_TYPE}


def stream(tables: QuerySet[Table], name: str, extension: str) -> Iterator[bytes]:
    """Any refusal is raised by this call, and not while the file is read."""
    if extension == "xlsx":
        rows.check_fits_a_sheet(tables, name)
    writer = WRITERS[extension](TABLES[name])

    def parts() -> Iterator[bytes]:
        for chunk in rows.chunks_for(tables, [name]):
            yield writer.write(rows.rows_of(chunk, [name])[name])
        yield writer.close()

    return filter(None, parts())
