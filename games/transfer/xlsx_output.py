"""Tables as xlsx, which unlike CSV says how its letters are encoded."""

import re
import tempfile
from collections.abc import Iterable, Sequence
from typing import IO, Any

from games.common.errors import TooLargeError

MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
MOST_ROWS = 2**20

# What XML cannot hold, and text that a spreadsheet would take for an escape of that.
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def check_rows(count: int) -> None:
    if count >= MOST_ROWS:
        reason = f"This would be {count:,} rows, and a sheet holds {MOST_ROWS - 1:,}. Narrow the filters, or take CSV."
        raise TooLargeError(reason, code="too_many_rows")


def workbook_of(rows: Iterable[Sequence[object]]) -> IO[bytes]:
    """A temporary file, to be read from its start. The first row is the header. Memory does not grow with the rows."""
    from openpyxl import Workbook  # noqa: PLC0415 - slow to load
    from openpyxl.cell import WriteOnlyCell  # noqa: PLC0415

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Kille")
    sheet.freeze_panes = "A2"

    def cell(value: object) -> Any:
        if value is None or isinstance(value, int | float):
            return value
        text = WriteOnlyCell(sheet, _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", str(value)))
        # Or text that begins with = would be a formula.
        text.data_type = "s"
        return text

    for row in rows:
        sheet.append(list(map(cell, row)))
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the caller closes it
    workbook.save(file)
    file.seek(0)
    return file
