"""Refusing a workbook that is too large before any of it is parsed. A few kilobytes can unpack to minutes of work."""

import re
from typing import BinaryIO
from zipfile import ZipFile

from games.common.limits import MEBIBYTE
from games.records import limits
from games.records.decoding import SAVE_AS
from games.records.faults import RecordError, refusal

# Those that openpyxl makes an object of each element of, however few cells are read.
_PARSED_WHOLE = re.compile(r"\[Content_Types]\.xml|docProps/.*\.xml|.*\.rels|xl/(?:styles|workbook|chart.*)\.xml")
_ROW = re.compile(rb"<(?:\w{1,20}:)?row\b(?:[^<>]{0,300}?\sr=[\"']([0-9]{1,9}))?")


def check_sizes(file: BinaryIO) -> None:
    with ZipFile(file) as archive:
        _check_parts(archive)
        names = archive.namelist()
        elements = sum(_elements(archive.read(name)) for name in names if _PARSED_WHOLE.fullmatch(name))
        if elements > limits.XLSX_STYLES_AND_NAMES:
            most = f"{limits.XLSX_STYLES_AND_NAMES:,} styles, names and the like"
            raise refusal("too_large", f"a workbook may have {most}; copy its cells to a new one, or save it as CSV")
        # Of the longest sheet alone, since a hidden one is not read and so is not counted among all.
        if any(_rows(archive.read(name)) > limits.XLSX_ROWS for name in names if "worksheets/" in name):
            raise too_many_rows()


def too_many_rows() -> RecordError:
    return refusal("too_large", f"a workbook may have {limits.XLSX_ROWS:,} rows")


def _check_parts(archive: ZipFile) -> None:
    parts = archive.infolist()
    if "xl/workbook.xml" not in {part.filename for part in parts}:
        reason = f"the file is a zip archive or a document (.ods, .numbers, .docx) but no xlsx workbook; {SAVE_AS}"
        raise refusal("unsupported_file", reason)
    # The stated sizes can be trusted: zipfile never unpacks a part beyond its own.
    if len(parts) > limits.XLSX_PARTS or sum(part.file_size for part in parts) > limits.XLSX_UNPACKED_BYTES:
        most = f"{limits.XLSX_UNPACKED_BYTES // MEBIBYTE} MiB in {limits.XLSX_PARTS:,} parts"
        raise refusal("too_large", f"a workbook may unpack to {most}; split it, or save it as CSV")


def _elements(part: bytes) -> int:
    return part.count(b"<") - part.count(b"</")


def _rows(sheet: bytes) -> int:
    """Rows that are left out count too, since each is read as an empty one."""
    numbers = _ROW.findall(sheet)
    return max(len(numbers), max(map(int, filter(None, numbers)), default=0))
