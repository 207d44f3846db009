"""A workbook's XML before it is parsed, since a few kilobytes can unpack to minutes of work."""

import io
import re
from itertools import pairwise
from typing import BinaryIO
from zipfile import ZipFile

from games.common.language import _
from games.common.limits import MEBIBYTE
from games.records import limits
from games.records.mistakes import RecordError, refusal

# Strict Open XML is the same for our cells, under other namespaces than openpyxl knows.
_STRICT = {
    b"http://purl.oclc.org/ooxml/spreadsheetml/main": b"http://schemas.openxmlformats.org/spreadsheetml/2006/main",
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": (
        b"http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    ),
}
_FORMULA = re.compile(rb"<(?:\w{1,20}:)?f[ />]")
# Those that openpyxl makes an object of each element of, however few cells are read.
_PARSED_WHOLE = re.compile(r"\[Content_Types]\.xml|docProps/.*\.xml|.*\.rels|xl/(?:styles|workbook|chart.*)\.xml")
_ROW = re.compile(rb"<(?:\w{1,20}:)?row\b(?:[^<>]{0,300}?\sr=[\"']([0-9]{1,9}))?")
# A plain text is <si><t></t></si>.
_TAGS_OF_THE_TEXTS = 4 * limits.XLSX_DIFFERENT_TEXTS
# The tag of a value, an inline text or a formula has one of these, with or without a prefix.
_OF_CONTENT = (b"v>", b"is>", b"f>", b"<f ", b":f ")
_ELEMENTS_FOR_EACH_OF_THOSE = 20


def prepared(file: BinaryIO) -> BinaryIO:
    """A copy that is within the limits, and whose sheets end at their last values."""
    copy, beside_the_cells, empty_cells = io.BytesIO(), 0, 0
    with ZipFile(file) as archive, ZipFile(copy, "w") as changed:
        _check_parts(archive)
        namespaces = _STRICT if next(iter(_STRICT)) in archive.read("xl/workbook.xml") else {}
        for name in dict.fromkeys(archive.namelist()):
            part = archive.read(name)
            if _PARSED_WHOLE.fullmatch(name):
                beside_the_cells += _elements(part)
            elif "worksheets/" in name:
                _check_rows(part := _without_trailing_rows(part))
                beside_the_cells += _beside_the_rows(part)
                empty_cells += _elements(part) - _ELEMENTS_FOR_EACH_OF_THOSE * sum(map(part.count, _OF_CONTENT))
            elif "sharedstrings" in name.lower() and part.count(b"<") > _TAGS_OF_THE_TEXTS:
                raise _too_many(_("a workbook may have {most:,} different texts", most=limits.XLSX_DIFFERENT_TEXTS))
            for strict, transitional in namespaces.items():
                part = part.replace(strict, transitional)
            changed.writestr(name, part)
    if beside_the_cells > limits.XLSX_STYLES_AND_NAMES:
        raise _too_many(_("a workbook may have {most:,} styles, names and the like", most=limits.XLSX_STYLES_AND_NAMES))
    if empty_cells > limits.XLSX_EMPTY_CELLS:
        raise _too_many(_("a workbook may have {most:,} empty cells among its values", most=limits.XLSX_EMPTY_CELLS))
    return copy


def has_formulas(file: BinaryIO) -> bool:
    with ZipFile(file) as archive:
        return any(_FORMULA.search(archive.read(name)) for name in archive.namelist() if "worksheets/" in name)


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


def _without_trailing_rows(sheet: bytes) -> bytes:
    """A spreadsheet saves every cell that has a format, however far below the last value."""
    end = sheet.rfind(b"<", 0, _end_of_the_rows(sheet))
    last_value = max(0, *(sheet.rfind(sign, 0, end) for sign in _OF_CONTENT))
    trailing = _ROW.search(sheet, last_value, end)
    return sheet[: trailing.start()] + sheet[end:] if trailing else sheet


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
