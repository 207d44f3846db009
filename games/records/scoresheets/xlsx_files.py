"""The cells of an xlsx workbook, as the text that a CSV file would hold."""

import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date
from typing import BinaryIO, NamedTuple
from zipfile import ZipFile

from games.common.limits import MEBIBYTE
from games.records import limits
from games.records.decoding import SAVE_AS
from games.records.faults import RecordError, refusal
from games.records.scoresheets.rows import Line

SIGNATURE = b"PK\x03\x04"

# It warns of styles and extensions that it would lose on saving, and we only read.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


class Worksheet(NamedTuple):
    # Empty when the workbook has no other.
    name: str
    lines: Iterator[Line]


def worksheets(file: BinaryIO) -> Iterator[Worksheet]:
    """Each sheet that is not hidden. A formula gives the value that it had when the file was saved."""
    # It takes a third of a second to load, which every command and worker would pay.
    from openpyxl import load_workbook  # noqa: PLC0415

    with _refusing_damage():
        _check_archive(file)
        workbook = load_workbook(file, read_only=True, data_only=True, keep_links=False)
    rows_read = 0

    def lines(rows: Iterator[tuple[object, ...]]) -> Iterator[Line]:
        nonlocal rows_read
        with _refusing_damage():
            for number, row in enumerate(rows, 1):
                rows_read += 1
                if rows_read > limits.XLSX_ROWS:
                    raise refusal("too_large", f"a workbook may have {limits.XLSX_ROWS:,} rows")
                if row.count(None) < len(row):
                    yield Line(number, [_text(value) for value in row])

    with closing(workbook):
        sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
        for sheet in sheets:
            # Some programs state a sheet's size wrongly, and rows beyond it would be dropped.
            sheet.reset_dimensions()
            rows = sheet.iter_rows(max_col=limits.XLSX_COLUMNS, values_only=True)
            yield Worksheet(sheet.title if len(sheets) > 1 else "", lines(rows))


def _check_archive(file: BinaryIO) -> None:
    with ZipFile(file) as archive:
        parts = archive.infolist()
    if "xl/workbook.xml" not in {part.filename for part in parts}:
        reason = f"the file is a zip archive or a document (.ods, .numbers, .docx) but no xlsx workbook; {SAVE_AS}"
        raise refusal("unsupported_file", reason)
    # The stated sizes can be trusted: zipfile never unpacks a part beyond its own.
    if len(parts) > limits.XLSX_PARTS or sum(part.file_size for part in parts) > limits.XLSX_UNPACKED_BYTES:
        most = f"{limits.XLSX_UNPACKED_BYTES // MEBIBYTE} MiB in {limits.XLSX_PARTS:,} parts"
        raise refusal("too_large", f"a workbook may unpack to {most}; split it, or save it as CSV")


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except RecordError:
        raise
    # openpyxl has no error of its own: damage comes out as whatever zipfile, zlib or a parser ran into.
    except Exception as error:
        raise refusal("invalid_xlsx", "the workbook is damaged; open it and save it again, as .xlsx or CSV") from error


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case float() if value.is_integer():
            return str(int(value))
        case date():
            return value.isoformat()
    return str(value)
