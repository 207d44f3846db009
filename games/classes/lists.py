"""The people on a class list: a CSV file, a workbook or pasted text, with or without headings."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO, NamedTuple, TextIO

from games.classes.columns import Columns, by_contents, by_headings, has_a_word
from games.common import limits
from games.common.language import _
from games.common.text import column_letters, quoted, tidy_name
from games.records.decoding import open_text
from games.records.limits import ROWS_ABOVE_HEADER
from games.records.mistakes import Mistake, RecordError, refusal
from games.records.reading import Reading
from games.records.scoresheets import csv_files, xlsx_files
from games.records.scoresheets.rows import Line

# The comma is last, since a name may have one.
_DELIMITERS = "\t;|,"
_SAMPLE_CHARACTERS = 64 * 1024
_MOST_CELLS = 100
_MOST_LINES = limits.PEOPLE_IN_A_LIST + ROWS_ABOVE_HEADER
_A_SUM = re.compile(r"(?:totalt?|summa|sum|antal(?: \w+)?|count|number of \w+)\b[\W\d]*", re.IGNORECASE)
# How exports keep a spreadsheet from dropping zeros, and how a whole number comes out as a decimal one.
_WRAPPED = re.compile(r'="(.*)"|\'(\d.*)|(\d+)[.,]0')
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d+", re.IGNORECASE)
_NUMBER = r"\S*\d{4}\S*"
_NAME_AND_NUMBER = re.compile(rf"(?:(?P<before>{_NUMBER}) )?(?P<name>\D+?)(?: (?P<after>{_NUMBER}))?")


class Person(NamedTuple):
    name: str
    reference: str = ""
    # In the file, if they came in one.
    line: int | None = None


def people_in(file: BinaryIO, reading: Reading) -> list[Person]:
    """Whatever is passed over is named in a warning."""
    if xlsx_files.is_a_workbook(file):
        return _people(_one_sheet(file, reading), reading)
    with open_text(file, reading) as text:
        return _people(_lines_of(text, reading), reading)


def people_pasted(text: str, reading: Reading) -> list[Person]:
    return _people(_lines_of(io.StringIO(text, newline=None), reading), reading)


def too_long() -> RecordError:
    return refusal("too_large", _("a list may have {most:,} people; split it", most=limits.PEOPLE_IN_A_LIST))


def _one_sheet(file: BinaryIO, reading: Reading) -> list[Line]:
    """The first that has headings, or else the first. Another sheet is more likely another class than more of this."""
    found = xlsx_files.worksheets(file, reading, text_of=xlsx_files.text_with_its_zeros)
    sheets = [(name, filled) for name, lines in found if (filled := _filled(lines, reading))]
    chosen = next((each for each in sheets if _header_in(each[1])), sheets[0] if sheets else ("", []))
    if len(sheets) > 1:
        reading.warn(_("Only the sheet {sheet} is read.", sheet=quoted(chosen[0])))
    return chosen[1]


def _lines_of(text: TextIO, reading: Reading) -> list[Line]:
    sample = [line for line in text.read(_SAMPLE_CHARACTERS).split("\n") if line.strip()][: ROWS_ABOVE_HEADER + 1]
    text.seek(0)

    def fit(delimiter: str) -> tuple[int, bool]:
        rows = [next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) for line in sample]
        headings = max((len(found.read) for row in rows if (found := by_headings(row[:_MOST_CELLS]))), default=0)
        return headings, not headings and 2 * sum(len(row) > 1 for row in rows) >= len(rows)

    # If none is in most lines, a few may still have a number after the name.
    best = max(_DELIMITERS, key=fit)
    delimiter = best if any(fit(best)) else max(_DELIMITERS, key="".join(sample).count)
    return _filled(csv_files.csv_lines(text, delimiter, reading.padding), reading)


def _filled(lines: Iterable[Line], reading: Reading) -> list[Line]:
    """One more than may be read, so that too many are noticed."""
    filled: list[Line] = []
    for line in lines:
        cells = [cell and tidy_name(cell.strip("\x1a")) for cell in line.cells[:_MOST_CELLS]]
        # `sep=` is Excel's own note of the separator.
        if line.unsaved or (any(cells) and not cells[0].startswith("sep=")):
            filled.append(line._replace(cells=cells))
        else:
            reading.padding.pass_row(line.number, len(cells))
        if len(filled) > _MOST_LINES:
            break
    return filled


def _header_in(lines: Sequence[Line]) -> tuple[Line, Columns] | None:
    """That with most known headings, since a title such as "Students" is one too."""
    found = [(line, columns) for line in lines[: ROWS_ABOVE_HEADER + 1] if (columns := by_headings(line.cells))]
    return max(found, key=lambda each: len(each[1].read), default=None)


def _people(lines: list[Line], reading: Reading) -> list[Person]:
    if len(lines) > _MOST_LINES:
        raise too_long()
    header, columns = _header_in(lines) or (None, None)
    rows = list(_rows_of_people(lines, header, reading))
    if not rows:
        raise refusal("empty_file", _("the list has nobody in it"))
    columns = columns or by_contents(rows)
    _warn_of_columns(rows, header, columns, reading)
    if mistakes := [each for row in rows if (each := _mistake_in(row, header, columns))]:
        raise RecordError(*mistakes)
    people = [_person(row, columns) for row in rows]
    if header is None:
        people = list(map(_parted, people))
    unnumbered = [person for person in people if not person.reference]
    # With no header to tell them by, a title would get an account.
    if header is None and 0 < len(unnumbered) < len(people) / 2:
        reason = _("the row has no student number; remove it, or put the headings Name and Student number on top")
        raise RecordError(*(Mistake(code="invalid", reason=reason, line=each.line) for each in unnumbered))
    for person in unnumbered if len(unnumbered) < len(people) else ():
        reading.warn(_("Line {line} has no student number.", line=person.line))
    for person in (person for person in people if any(map(str.isdigit, person.name))):
        reading.warn(
            _("The name {name} on line {line} has a number in it.", name=quoted(person.name), line=person.line)
        )
    return people


def _rows_of_people(lines: Sequence[Line], header: Line | None, reading: Reading) -> Iterator[Line]:
    for line in lines:
        if header and line.cells == header.cells:
            continue
        text = ", ".join(filter(None, line.cells))
        if (header and line.number < header.number) or _A_SUM.fullmatch(text) or text.startswith("# "):
            reading.warn(_("Line {line} is not read: {text}.", line=line.number, text=quoted(text)))
        else:
            yield line


def _warn_of_columns(rows: Sequence[Line], header: Line | None, columns: Columns, reading: Reading) -> None:
    if header is None and len(columns.name) > 1:
        first, second = map(column_letters, columns.name)
        reading.warn(_("The columns {first} and {second} are read as one name.", first=first, second=second))
    for position in sorted({at for row in rows for at, cell in enumerate(row.cells) if cell} - set(columns.read)):
        if heading := header and _cell(header, position):
            reading.warn(_("The column {column} is not read.", column=quoted(heading)))
        else:
            reading.warn(_("The column {column}, which has no heading, is not read.", column=column_letters(position)))


def _mistake_in(row: Line, header: Line | None, columns: Columns) -> Mistake | None:
    number = _cell(row, columns.reference)
    if set(row.unsaved) & set(columns.read):
        reason = _("a formula has no saved value; open the workbook and save it again")
    elif _ROUNDED.fullmatch(number):
        reason = _("the spreadsheet has rounded the number to {number}; format its column as text", number=number)
    elif header and any(row.cells[len(header.cells) :]):
        reason = _("the row has more cells than the header; put a name that has a comma in quotation marks")
    elif not header and any(cell and not has_a_word(cell) for cell in (_cell(row, at) for at in columns.name)):
        reason = _("the row has a number where the others have a name")
    elif not header and number and not any(map(str.isdigit, number)):
        reason = _("{text} is no student number; if it is a heading, use Name and Student number", text=quoted(number))
    else:
        return None
    return Mistake(code="invalid", reason=reason, line=row.number)


def _person(row: Line, columns: Columns) -> Person:
    name, number = " ".join(filter(None, (_cell(row, at) for at in columns.name))), _cell(row, columns.reference)
    if wrapped := _WRAPPED.fullmatch(number):
        number = next(filter(None, wrapped.groups()), "")
    return Person(name, number, row.number)


def _parted(person: Person) -> Person:
    """A name and a number may be typed with only a space between them."""
    if person.reference or len(person.name) > limits.FULL_NAME:
        return person
    typed = _NAME_AND_NUMBER.fullmatch(person.name)
    return Person(typed["name"].rstrip(",;"), typed["after"] or typed["before"] or "", person.line) if typed else person


def _cell(line: Line, position: int | None) -> str:
    return line.cells[position] if position is not None and position < len(line.cells) else ""
