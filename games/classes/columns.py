"""Which columns of a class list have the names and the student numbers: by their headings, or else by their cells."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from anyascii import anyascii

from games.common.language import _
from games.records.mistakes import refusal
from games.records.scoresheets.rows import Line

# As `_key` gives them. Of two headings of one kind, the one that comes first here is read.
_WHOLE_NAME = (
    "fullname", "realname", "studentname", "name", "fullstandigtnamn", "riktigtnamn", "elevnamn", "elevensnamn",
    "studentnamn", "namn", "efternamnfornamn", "fornamnefternamn", "forochefternamn", "lastnamefirstname",
    "names", "student", "students", "pupil", "participant", "elev", "elever", "studenter", "deltagare",
)  # fmt: skip
_FIRST_NAME = ("tilltalsnamn", "fornamn", "firstname", "firstnames", "givenname", "forename", "first")
_LAST_NAME = ("efternamn", "lastname", "surname", "familyname", "last")
_REFERENCE = (
    "reference", "referens", "studentnumber", "studentno", "studentnummer", "studentnr", "elevnummer", "elevnr",
    "studentid", "elevid", "matriculationnumber", "matrikelnummer", "idnumber", "idnummer", "idnr", "sisuserid", "id",
    "personnummer", "personnr", "pnr", "ref", "number", "nummer", "nr", "no",
)  # fmt: skip
_LONGEST_HEADING = 60


class Columns(NamedTuple):
    """Positions, from 0. The parts of a name are joined in this order."""

    name: tuple[int, ...]
    reference: int | None

    @property
    def read(self) -> tuple[int, ...]:
        return self.name if self.reference is None else (*self.name, self.reference)


def by_headings(cells: Sequence[str]) -> Columns | None:
    """None if these cells are no header."""
    keys = list(map(_key, cells))
    whole, first, last, reference = (
        next((keys.index(heading) for heading in headings if heading in keys), None)
        for headings in (_WHOLE_NAME, _FIRST_NAME, _LAST_NAME, _REFERENCE)
    )
    # Beside a last name, "Namn" is the first name.
    parts = (whole if first is None else first, last) if last is not None or whole is None else (whole,)
    name = tuple(part for part in parts if part is not None)
    return Columns(name, reference) if name else None


def by_contents(lines: Sequence[Line]) -> Columns:
    """Names are in one column or two, and numbers in one. Mail addresses and a count of the rows are passed over."""
    names, numbers, counts = [], [], []
    for position in sorted({at for line in lines for at, cell in enumerate(line.cells) if cell}):
        cells = [line.cells[position] for line in lines if any(line.cells[position : position + 1])]
        if 2 * sum("@" in cell for cell in cells) > len(cells):
            continue
        if [cell.rstrip(".") for cell in cells] == [str(number + 1) for number in range(len(cells))]:
            counts.append(position)
        elif 2 * sum(map(has_a_word, cells)) > len(cells):
            names.append(position)
        else:
            numbers.append(position)
    if len(names) not in (1, 2) or len(numbers) > 1:
        reason = _("it is not clear which column has what; put the headings Name and Student number above them")
        raise refusal("unknown_columns", reason, line=lines[0].number)
    return Columns(tuple(names), next(iter(numbers + counts), None))


def has_a_word(cell: str) -> bool:
    """A name has one, and a student number such as `ab-123` has none."""
    return any(any(map(str.isalpha, word)) and not any(map(str.isdigit, word)) for word in cell.split())


def _key(heading: str) -> str:
    return re.sub(r"\(.*\)|[^a-z0-9]", "", anyascii(heading[:_LONGEST_HEADING]).lower())
