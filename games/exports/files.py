"""The datasets as files."""

import operator
from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from datetime import date
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import QuerySet

from games.common import workbooks
from games.common.errors import ConflictError
from games.common.language import _
from games.common.parallel import in_order, rarely_collecting
from games.exports import rows
from games.exports.columns import DATASETS, HEADINGS, Columns
from games.exports.exports import ids_in_chunks
from games.site.headings import in_words
from games.site.writers import CsvWriter, Outlet, Writer, XlsxWriter
from games.tables.models import Table

# This many rows are held at once, in Arrow's compact form.
ROWS_A_GROUP = 32_768
MEDIA_TYPES = {"csv": "text/csv", "xlsx": workbooks.MEDIA_TYPE, "parquet": "application/vnd.apache.parquet"}


class ParquetWriter:
    """pyarrow is an extra, so it is loaded only when it is asked for."""

    def __init__(self, columns: Mapping[str, type]) -> None:
        try:
            import pyarrow  # noqa: PLC0415
            import pyarrow.parquet  # noqa: PLC0415
        except ImportError:
            raise ConflictError(
                _(
                    "Parquet needs pyarrow, which is not installed here. Take CSV, or have Kille installed with "
                    "the extra `kille[parquet]`: in a checkout, `pip install '.[parquet]'`."
                ),
                code="parquet_missing",
            ) from None
        types = {int: pyarrow.int64(), str: pyarrow.string(), bool: pyarrow.bool_(), date: pyarrow.date32()}
        self._arrow, self._outlet = pyarrow, Outlet()
        self._schema = pyarrow.schema({name: types[kind] for name, kind in columns.items()})
        self._writer = pyarrow.parquet.ParquetWriter(self._outlet, self._schema, compression="zstd")
        self._batches: list[Any] = []

    def encode(self, rows: Sequence[Sequence[object]]) -> Any:
        # As an array of structs, the rows are taken apart by Arrow's own code.
        return self._arrow.RecordBatch.from_struct_array(self._arrow.array(rows, self._arrow.struct(self._schema)))

    def write(self, encoded: Any) -> bytes:
        if len(encoded):
            self._batches.append(encoded)
        if sum(map(len, self._batches)) >= ROWS_A_GROUP:
            self._flush()
        return self._outlet.take()

    def close(self) -> bytes:
        self._flush()
        self._writer.close()
        return self._outlet.take()

    def _flush(self) -> None:
        if self._batches:
            self._writer.write_table(self._arrow.Table.from_batches(self._batches))
            self._batches = []


WRITERS: dict[str, Callable[[Columns], Writer]] = {
    "csv": CsvWriter,
    "xlsx": XlsxWriter,
    "parquet": ParquetWriter,
}


def stream(
    tables: QuerySet[Table],
    name: str,
    extension: str,
    *,
    headings: str | None = None,
    call: Callable[..., Any] = operator.call,
) -> Iterator[bytes]:
    """Any refusal is raised by this call, and not while the file is read. `call` may do the work in another process.

    `headings` is a language in which to head the columns.
    """
    if extension == "xlsx":
        rows.check_fits_a_sheet(tables, name)
    columns = DATASETS[name]
    writer = WRITERS[extension](dict(zip(in_words(columns, headings, HEADINGS), columns.values(), strict=True)))

    def parts() -> Iterator[bytes]:
        for ids in ids_in_chunks(tables):
            yield writer.write(call(_encoded, ids, name, extension))
        yield writer.close()

    return filter(None, parts())


def _encoded(table_ids: Sequence[int], name: str, extension: str) -> Any:
    chunk = rows.read_for(table_ids, [name])
    return WRITERS[extension](DATASETS[name]).encode(rows.rows_of(chunk, [name])[name])


class Part(NamedTuple):
    """The next bytes of each file, and how many rows and games they are of."""

    content: Mapping[str, bytes]
    rows: Mapping[str, int]
    games: int


def parts_of_all(tables: QuerySet[Table], writers: Mapping[str, Writer], *, jobs: int) -> Iterator[Part]:
    """Several flat tables in one pass, on several cores. Each process reads for itself, a chunk at a time."""
    chunks = [array("q", ids) for ids in ids_in_chunks(tables)]

    def encode(ids: Sequence[int]) -> tuple[dict[str, Any], dict[str, int], int]:
        chunk = rows.read_for(list(ids), writers)
        found = rows.rows_of(chunk, writers)
        counts = {name: len(each) for name, each in found.items()}
        return {name: writers[name].encode(each) for name, each in found.items()}, counts, len(chunk)

    # Other processes would not see what an open transaction has written.
    jobs = 1 if connection.in_atomic_block else max(1, min(jobs, len(chunks)))
    if jobs > 1:
        connection.close()  # Or they would all inherit this one.
    with rarely_collecting(), closing(in_order(encode, chunks, jobs=jobs)) as results:
        for encoded, counts, games in results:
            yield Part({name: writers[name].write(each) for name, each in encoded.items()}, counts, games)
    yield Part({name: writer.close() for name, writer in writers.items()}, {}, 0)
