"""The flat tables as files. docs/data.md explains their columns, and a new one goes last."""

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
from games.common.language import _, gettext_noop
from games.common.parallel import in_order, rarely_collecting
from games.exports import rows
from games.exports.exports import ids_in_chunks
from games.site.headings import in_words
from games.site.writers import CsvWriter, Outlet, Writer, XlsxWriter
from games.tables.models import Table

Columns = Mapping[str, type]
# Programs may go by position, so a new column comes last.
RESULTS: Columns = {
    "table": int, "id": str, "played_at": str, "status": str, "game": str, "variant": str, "stake": int,
    "tournament": int, "seat": int, "player": str, "name": str, "won": bool, "net": int, "place": int,
    "block": int, "origin": str, "day": date, "table_size": int, "bot_version": int, "title": str,
    "source": str, "source_url": str, "notes": str, "earliest_day": date, "latest_day": date,
}  # fmt: skip
_OF_A_PLAYER_IN_A_DEAL: Columns = {
    "table": int, "tournament": int, "block": int, "game": str, "variant": str,
    "deal": int, "players": int, "seat": int, "player": str, "position": int,
}  # fmt: skip
HANDS: Columns = {
    **_OF_A_PLAYER_IN_A_DEAL,
    "ending": str, "dealt": str, "held": str, "won": bool, "went_out": bool, "causes": str,
    "lives_lost": int, "lives": int,
}  # fmt: skip
CHOICES: Columns = {
    **_OF_A_PLAYER_IN_A_DEAL,
    "seq": int, "move": str, "card": str, "forced": str, "price": int,
    "met": str, "passed_inn": bool, "passed_cavalier": bool, "holder": int, "outcome": str, "undone": bool,
    "went_out": bool, "passed": str, "lives_lost": int,
}  # fmt: skip
DATASETS = {"results": RESULTS, "hands": HANDS, "choices": CHOICES}
# For a workbook that people read. The other columns mean what the API's fields of the same names do.
_HEADINGS = {
    "table": gettext_noop("Table’s id"),
    "title": gettext_noop("Title"),
    "id": gettext_noop("Record’s id"),
    "played_at": gettext_noop("Date as written"),
    "day": gettext_noop("Date"),
    "earliest_day": gettext_noop("Earliest possible day"),
    "latest_day": gettext_noop("Latest possible day"),
    "source": gettext_noop("Source"),
    "source_url": gettext_noop("Link to the source"),
    "notes": gettext_noop("Notes"),
    "status": gettext_noop("Status"),
    "origin": gettext_noop("Origin"),
    "stake": gettext_noop("Stake"),
    "tournament": gettext_noop("Tournament’s id"),
    "block": gettext_noop("Block"),
    "seat": gettext_noop("Seat, from 0"),
    "bot_version": gettext_noop("Bot’s version"),
    "won": gettext_noop("Is the winner"),
    "net": gettext_noop("Net, in counters"),
    "place": gettext_noop("Place in the result"),
    "deal": gettext_noop("Deal’s number"),
    "players": gettext_noop("Players dealt in"),
    "ending": gettext_noop("How the deal ended"),
    "dealt": gettext_noop("Cards dealt"),
    "held": gettext_noop("Cards at the end"),
    "went_out": gettext_noop("Went out"),
    "causes": gettext_noop("Causes"),
    "lives": gettext_noop("Lives left"),
    "seq": gettext_noop("Event’s number"),
    "move": gettext_noop("Move made"),
    "forced": gettext_noop("Why the move was forced"),
    "price": gettext_noop("Price of re-entry"),
    "met": gettext_noop("Card met"),
    "holder": gettext_noop("Seat that held it"),
    "passed": gettext_noop("Cards passed"),
    "passed_inn": gettext_noop("Passed an Inn"),
    "passed_cavalier": gettext_noop("Passed a Cavalier"),
    "outcome": gettext_noop("Outcome"),
    "undone": gettext_noop("Was undone"),
}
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
    writer = WRITERS[extension](dict(zip(in_words(columns, headings, _HEADINGS), columns.values(), strict=True)))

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
