"""CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from games.common.text import with_formula_guard

_AS_THEY_ARE = frozenset([int, float, type(None)])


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
        if name.endswith("_ci95"):
            yield from zip((f"{prefix}{name}.low", f"{prefix}{name}.high"), value or (None, None), strict=True)
        elif isinstance(value, Mapping):
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return with_formula_guard(str(value))
