"""The cells of an xlsx workbook, as the text that a CSV file would hold."""

import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from datetime import date
from functools import partial
from itertools import repeat
from typing import Any, BinaryIO, NamedTuple

from games.common.language import _
from games.common.text import quoted
from games.records import limits
from games.records.mistakes import RecordError, refusal
from games.records.padding import is_blank
from games.records.reading import Reading
from games.records.scoresheets import xlsx_parts
from games.records.scoresheets.rows import Line

_SIGNATURE = b"PK\x03\x04"
# The blank workbook's sheets that hold no games.
HELP_SHEET, LISTS_SHEET = "About the columns", "Lists to choose from"
_ONLY_ZEROS = re.compile(r"0[0 -]*")
# How a workbook writes a character that XML cannot hold.
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")

# It warns of styles and extensions that it would lose on saving, and we only read.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


class Worksheet(NamedTuple):
    # Empty when the workbook has no other.
    name: str
    lines: Iterator[Line]


def is_a_workbook(file: BinaryIO) -> bool:
    file.seek(0)
    return file.read(len(_SIGNATURE)) == _SIGNATURE


def _text_of_its_value(cell: Any) -> str:
    return _text(cell.value)


def text_with_its_zeros(cell: Any) -> str:
    """As it is shown under a format such as 00000 or 000000-0000, for a number that is really a code."""
    text = _text(cell.value)
    if cell.data_type != "n" or not text.isdecimal():
        return text
    shape = re.sub(r'[\\"]', "", cell.number_format)
    if not _ONLY_ZEROS.fullmatch(shape):
        return text
    places = shape.count("0")
    digits = text.zfill(places)
    return digits[:-places] + shape.replace("0", "{}").format(*digits[-places:])


def worksheets(
    file: BinaryIO, reading: Reading, text_of: Callable[[Any], str] = _text_of_its_value
) -> Iterator[Worksheet]:
    """Each sheet that is not hidden. A formula gives the value that it had when the file was saved."""
    # It takes a third of a second to load, which every command and worker would pay.
    from openpyxl import load_workbook  # noqa: PLC0415

    rows_read = 0

    def lines(sheet: Any, formulas: Any) -> Iterator[Line]:
        nonlocal rows_read
        with _refusing_damage():
            for number, (row, written) in enumerate(zip(_rows(sheet), _rows(formulas), strict=False), 1):
                rows_read += 1
                if rows_read > limits.XLSX_ROWS:
                    raise xlsx_parts.too_many_rows()
                if not row:
                    continue
                if len(row) > limits.XLSX_COLUMNS and any(
                    cell.value is not None for cell in row[limits.XLSX_COLUMNS :]
                ):
                    reading.warn_of_sheet(_("Only the first {most} columns are read.", most=limits.XLSX_COLUMNS))
                if line := _line(number, row[: limits.XLSX_COLUMNS], written, text_of):
                    yield line
                else:
                    # A format in a far column makes a row wide, with cells that are quick to pass.
                    reading.padding.pass_row(number, len(row) // 10)

    with ExitStack() as opened:
        with _refusing_damage():
            file = xlsx_parts.prepared(file)
            load = partial(load_workbook, file, read_only=True, keep_links=False)
            workbook = opened.enter_context(closing(load(data_only=True)))
            # openpyxl gives either a cell's value or its formula, so only a workbook that has formulas is read twice.
            twin = opened.enter_context(closing(load(data_only=False))) if xlsx_parts.has_formulas(file) else None
        sheets = [sheet for sheet in workbook.worksheets if sheet.title not in (HELP_SHEET, LISTS_SHEET)]
        visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
        for sheet in sheets:
            if sheet in visible:
                yield Worksheet(sheet.title if len(visible) > 1 else "", lines(sheet, twin and twin[sheet.title]))
            else:
                reading.warn(_("The sheet {sheet} is hidden, and is not read.", sheet=quoted(sheet.title)))


def _rows(sheet: Any) -> Iterator[Sequence[Any]]:
    if sheet is None:
        return repeat(())
    # Some programs state a sheet's size wrongly, and rows beyond it would be dropped.
    sheet.reset_dimensions()
    rows: Iterator[Sequence[Any]] = sheet.iter_rows()
    return rows


def _line(number: int, row: Sequence[Any], written: Sequence[Any], text_of: Callable[[Any], str]) -> Line | None:
    # A formula that came to empty text has that as its type.
    unsaved = [
        position
        for position, (cell, formula) in enumerate(zip(row, written, strict=False))
        if cell.value is None and formula.data_type == "f" and cell.data_type != "str"
    ]
    cells = list(map(text_of, row))
    if not unsaved and is_blank(cells):
        return None
    # A workbook's row has no end, so no cell is ever to the right of its header.
    return Line(number, [*cells, *[""] * (limits.XLSX_COLUMNS - len(row))], unsaved)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except RecordError:
        raise
    # openpyxl has no error of its own: damage comes out as whatever zipfile, zlib or a parser ran into.
    except Exception as error:
        reason = _("the workbook is damaged; open it and save it again, as .xlsx or CSV")
        raise refusal("invalid_xlsx", reason) from error


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case float() if value.is_integer():
            return str(int(value))
        case date():
            return value.isoformat()
        case str():
            return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), value)
    return str(value)
