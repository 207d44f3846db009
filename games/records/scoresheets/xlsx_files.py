"""The cells of an xlsx workbook, as the text that a CSV file would hold."""

import io
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from datetime import date
from functools import partial
from itertools import pairwise, repeat
from typing import Any, BinaryIO, NamedTuple
from zipfile import ZipFile

from games.common.language import _
from games.common.limits import MEBIBYTE
from games.common.text import quoted
from games.records import limits
from games.records.mistakes import RecordError, refusal
from games.records.reading import Reading
from games.records.scoresheets.rows import Line

_SIGNATURE = b"PK\x03\x04"
# The blank workbook's sheets that hold no games.
HELP_SHEET, LISTS_SHEET = "About the columns", "Lists to choose from"
_STRICT = {
    b"http://purl.oclc.org/ooxml/spreadsheetml/main": b"http://schemas.openxmlformats.org/spreadsheetml/2006/main",
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": (
        b"http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    ),
}
_ONLY_ZEROS = re.compile(r"0[0 -]*")
_FORMULA = re.compile(rb"<(?:\w{1,20}:)?f[ />]")
# How a workbook writes a character that XML cannot hold.
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
# Those that openpyxl makes an object of each element of, however few cells are read.
_PARSED_WHOLE = re.compile(r"\[Content_Types]\.xml|docProps/.*\.xml|.*\.rels|xl/(?:styles|workbook|chart.*)\.xml")
_ROW = re.compile(rb"<(?:\w{1,20}:)?row\b(?:[^<>]{0,300}?\sr=[\"']([0-9]{1,9}))?")
# A plain text is <si><t></t></si>.
_TAGS_OF_THE_TEXTS = 4 * limits.XLSX_DIFFERENT_TEXTS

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
                    raise too_many_rows()
                if len(row) > limits.XLSX_COLUMNS and any(
                    cell.value is not None for cell in row[limits.XLSX_COLUMNS :]
                ):
                    reading.warn_of_sheet(_("Only the first {most} columns are read.", most=limits.XLSX_COLUMNS))
                if line := _line(number, row[: limits.XLSX_COLUMNS], written, text_of):
                    yield line

    with ExitStack() as opened:
        with _refusing_damage():
            check_sizes(file)
            file = _as_transitional(file)
            load = partial(load_workbook, file, read_only=True, keep_links=False)
            workbook = opened.enter_context(closing(load(data_only=True)))
            # openpyxl gives either a cell's value or its formula, so only a workbook that has formulas is read twice.
            twin = opened.enter_context(closing(load(data_only=False))) if _has_formulas(file) else None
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
    if not unsaved and all(cell.value is None for cell in row):
        return None
    # A workbook's row has no end, so no cell is ever to the right of its header.
    return Line(number, [*map(text_of, row), *[""] * (limits.XLSX_COLUMNS - len(row))], unsaved)


def _has_formulas(file: BinaryIO) -> bool:
    with ZipFile(file) as archive:
        return any(_FORMULA.search(archive.read(name)) for name in archive.namelist() if "worksheets/" in name)


def _as_transitional(file: BinaryIO) -> BinaryIO:
    """Strict Open XML is the same for our cells, under other namespaces than openpyxl knows."""
    with ZipFile(file) as archive:
        if next(iter(_STRICT)) not in archive.read("xl/workbook.xml"):
            return file
        copy = io.BytesIO()
        with ZipFile(copy, "w") as changed:
            for name in archive.namelist():
                part = archive.read(name)
                for strict, transitional in _STRICT.items():
                    part = part.replace(strict, transitional)
                changed.writestr(name, part)
    return copy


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


def check_sizes(file: BinaryIO) -> None:
    """Before any of it is parsed, since a few kilobytes can unpack to minutes of work."""
    with ZipFile(file) as archive:
        _check_parts(archive)
        beside_the_cells = 0
        for name in archive.namelist():
            if _PARSED_WHOLE.fullmatch(name):
                beside_the_cells += _elements(archive.read(name))
            elif "worksheets/" in name:
                _check_rows(sheet := archive.read(name))
                beside_the_cells += _beside_the_rows(sheet)
            elif "sharedstrings" in name.lower() and archive.read(name).count(b"<") > _TAGS_OF_THE_TEXTS:
                raise _too_many(_("a workbook may have {most:,} different texts", most=limits.XLSX_DIFFERENT_TEXTS))
        if beside_the_cells > limits.XLSX_STYLES_AND_NAMES:
            raise _too_many(
                _("a workbook may have {most:,} styles, names and the like", most=limits.XLSX_STYLES_AND_NAMES)
            )


def too_many_rows() -> RecordError:
    return refusal("too_large", _("a workbook may have {most:,} rows", most=limits.XLSX_ROWS))


def _check_parts(archive: ZipFile) -> None:
    parts = archive.infolist()
    if "xl/workbook.xml" not in {part.filename for part in parts}:
        reason = _(
            "the file is a zip archive or a document (.ods, .numbers, .docx) but no xlsx workbook; "
            "save the scoresheet as .xlsx or CSV"
        )
        raise refusal("unsupported_file", reason)
    # The stated sizes can be trusted: zipfile never unpacks a part beyond its own.
    if len(parts) > limits.XLSX_PARTS or sum(part.file_size for part in parts) > limits.XLSX_UNPACKED_BYTES:
        reason = _(
            "a workbook may unpack to {size} MiB in {parts:,} parts; split it, or save it as CSV",
            size=limits.XLSX_UNPACKED_BYTES // MEBIBYTE,
            parts=limits.XLSX_PARTS,
        )
        raise refusal("too_large", reason)


def _elements(part: bytes) -> int:
    return part.count(b"<") - part.count(b"</")


def _check_rows(sheet: bytes) -> None:
    """Of this sheet alone, since a hidden one is not read and so is not counted among all."""
    # Rows that are left out count too, since each is read as an empty one.
    numbers = _ROW.findall(sheet)
    if max(len(numbers), max(map(int, filter(None, numbers)), default=0)) > limits.XLSX_ROWS:
        raise too_many_rows()
    bounds = [*(row.start() for row in _ROW.finditer(sheet)), _end_of_the_rows(sheet)]
    most = limits.XLSX_ELEMENTS_IN_A_ROW
    if any(end - start > most and _elements(sheet[start:end]) > most for start, end in pairwise(bounds)):
        raise _too_many(_("a workbook may have 16,384 cells in a row"))


def _beside_the_rows(sheet: bytes) -> int:
    """Validations, links, column widths and the like."""
    if not (first := _ROW.search(sheet)):
        return _elements(sheet)
    return _elements(sheet[: first.start()]) + _elements(sheet[_end_of_the_rows(sheet) :])


def _end_of_the_rows(sheet: bytes) -> int:
    return max(0, sheet.rfind(b"sheetData"))


def _too_many(limit: str) -> RecordError:
    return refusal("too_large", _("{limit}; copy its games to a new one, or save it as CSV", limit=limit))
