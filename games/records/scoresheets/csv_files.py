"""The cells of a CSV file, whatever separates them."""

import csv
from collections.abc import Iterator
from typing import TextIO

from games.common.language import _
from games.common.text import Memo, without_formula_guard
from games.records import limits
from games.records.mistakes import refusal
from games.records.padding import Padding, is_blank
from games.records.scoresheets.columns import is_header
from games.records.scoresheets.rows import Line

_DELIMITERS = ",;\t|"
_LONGEST_HEADER = 10_000
_unguarded = Memo(without_formula_guard).__getitem__


def delimiter_of(beginning: str) -> str | None:
    """The delimiter under which one of the first lines is a scoresheet's header, if there is one."""
    lines = [line[:_LONGEST_HEADER] for line in beginning.split("\n") if line.strip()]
    for line in lines[: limits.ROWS_ABOVE_HEADER + 1]:
        for delimiter in _DELIMITERS:
            if is_header(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))):
                return delimiter
    return None


def csv_lines(text: TextIO, delimiter: str, padding: Padding) -> Iterator[Line]:
    """Those that are not blank."""
    number, ended = 1, False

    def lines() -> Iterator[str]:
        nonlocal ended
        while line := text.readline(limits.RECORD_CHARACTERS + 1):
            if len(line) > limits.RECORD_CHARACTERS:
                reason = _("a line may have {most:,} characters", most=limits.RECORD_CHARACTERS)
                raise refusal("too_large", reason, line=number)
            yield line
        ended = True

    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            # The reader looks past the last line only from inside quotes, having swallowed all the rows since.
            if ended:
                raise refusal("invalid_csv", _("a quotation mark opens here and is never closed"), line=number)
            if is_blank(cells):
                padding.pass_line(number)
            elif len(cells) > limits.CSV_COLUMNS and not is_blank(cells[limits.CSV_COLUMNS :]):
                raise refusal("too_large", _("a row may have {most:,} cells", most=limits.CSV_COLUMNS), line=number)
            else:
                yield Line(number, list(map(_unguarded, cells[: limits.CSV_COLUMNS])))
            number = reader.line_num + 1
    except csv.Error:
        reason = _("a cell has over {most:,} characters; is a quotation mark left open?", most=csv.field_size_limit())
        raise refusal("too_large", reason, line=number) from None
