"""Rows as CSV and xlsx that are safe to open in a spreadsheet."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Protocol

from games.common import workbooks
from games.common.errors import TooLargeError
from games.common.language import _
from games.common.text import Memo, with_formula_guard

_AS_THEY_ARE = frozenset([int, float, type(None)])
_NARROWEST = 13
_guarded = Memo(with_formula_guard).__getitem__


class Writer(Protocol):
    """`write` and `close` give the bytes of the file that are ready by then."""

    def encode(self, rows: Sequence[Sequence[Any]]) -> Any:
        """The part of the work that can be done in any order, and in another process."""

    def write(self, encoded: Any) -> bytes: ...

    def close(self) -> bytes: ...


class Outlet(io.RawIOBase):
    """A file for a library to write to, from which the bytes are taken as they come."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []
        self._length = 0

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._parts.append(bytes(data))
        self._length += len(data)
        return len(data)

    def tell(self) -> int:
        return self._length

    def take(self) -> bytes:
        parts, self._parts = self._parts, []
        return b"".join(parts)


class CsvWriter:
    def __init__(self, columns: Iterable[str]) -> None:
        self._header = csv_bytes([list(columns)])

    def encode(self, rows: Sequence[Sequence[object]]) -> bytes:
        return csv_bytes(rows)

    def write(self, encoded: bytes) -> bytes:
        header, self._header = self._header, b""
        return header + encoded

    def close(self) -> bytes:
        return self.write(b"")


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(
        [value if type(value) in _AS_THEY_ARE else _cell(value) for value in row] for row in rows
    )
    return text.getvalue().encode()


def rows_of(items: Sequence[Mapping[str, Any]], columns: Sequence[str]) -> list[Sequence[object]]:
    """JSON objects as a header and rows. What is nested gets a column for each part, as in `exits.pig`."""
    flat = [dict(_flatten(item)) for item in items]
    names = dict.fromkeys(name for row in flat or [dict(_flatten(dict.fromkeys(columns)))] for name in row)
    header = [name for column in columns for name in [name for name in names if name.split(".")[0] == column]]
    return [header, *([row.get(name) for name in header] for row in flat)]


def _flatten(item: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in item.items():
        if name.endswith("ci95") or name == "rank_range":
            yield from zip((f"{prefix}{name}.low", f"{prefix}{name}.high"), value or (None, None), strict=True)
        elif isinstance(value, Mapping):
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", json.dumps(value, ensure_ascii=False) if isinstance(value, list) else value


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return _guarded(str(value))


def check_rows(count: int) -> None:
    """`count` is the least that there would be."""
    if count >= workbooks.MOST_ROWS:
        reason = _(
            "A sheet holds {most:,} rows, and this has more. Narrow the filters, or take CSV or Parquet.",
            most=workbooks.MOST_ROWS - 1,
        )
        raise TooLargeError(reason, code="too_many_rows")


class XlsxWriter:
    """A workbook is zipped at the end, so it gives no bytes before that."""

    def __init__(self, columns: Iterable[str]) -> None:
        self._header, self._rows = list(columns), 0

    @cached_property
    def _made(self) -> tuple[workbooks.Workbook, Any]:
        sheet = (workbook := workbooks.Workbook()).add_sheet("Kille", self._header)
        for position, heading in enumerate(self._header):
            sheet.set_column(position, position, max(_NARROWEST, len(heading) + 2))
        return workbook, sheet

    def encode(self, rows: Sequence[Sequence[object]]) -> Sequence[Sequence[object]]:
        return rows

    def write(self, encoded: Sequence[Sequence[object]]) -> bytes:
        check_rows(self._rows + len(encoded))
        for row in encoded:
            self._rows += 1
            self._made[1].write_row(self._rows, 0, row)
        return b""

    def close(self) -> bytes:
        return self._made[0].close()


def workbook_of(header: Sequence[str], rows: Sequence[Sequence[object]]) -> bytes:
    writer = XlsxWriter(header)
    return writer.write(rows) + writer.close()
