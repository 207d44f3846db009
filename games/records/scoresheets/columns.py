"""A scoresheet's header: which cell of a row holds what."""

import codecs
from collections.abc import Sequence
from difflib import get_close_matches

from games.common.text import quoted
from games.records.faults import Fault, RecordError
from games.records.spellings import folded

# Each column, with its Swedish name first among its others.
COLUMNS = {
    "game": ("spel",),
    "date": ("datum",),
    "variant": ("variant",),
    "deal": ("giv",),
    "player": ("spelare",),
    "card": ("kort", "cards"),
    "shown": ("visat",),
    "moves": ("drag", "move"),
    "drew": ("drog", "draget", "drawn", "draw", "stock", "talong"),
    "out": ("ute",),
}
NEEDED = "deal, player, moves, and card or shown"

_REQUIRED = (("deal",), ("player",), ("card", "shown"), ("moves",))
_BY_NAME = {name: column for column, names in COLUMNS.items() for name in (column, *names)}
_LONGEST_HEADING = 30


def blank_scoresheet() -> bytes:
    """A CSV file to fill in at the table. Its byte-order mark makes Excel keep it in UTF-8."""
    return codecs.BOM_UTF8 + ",".join(column for column in COLUMNS if column != "card").encode() + b"\r\n"


def is_header(cells: Sequence[str]) -> bool:
    """Whether the row names enough columns to be meant as the header, and not as a title."""
    named = {_BY_NAME.get(_heading(cell)) for cell in cells if cell}
    return sum(not named.isdisjoint(either) for either in _REQUIRED) >= 2


def read_header(cells: Sequence[str], line: int) -> dict[str, int]:
    """The position of each column that the sheet has. Columns of the scorer's own are left out."""
    positions: dict[str, int] = {}
    faults = []
    for position, cell in enumerate(cells):
        if (column := _BY_NAME.get(_heading(cell))) in positions:
            faults.append(Fault(code="duplicate_column", reason=f"two columns are {column!r}", line=line, field=column))
        elif column:
            positions[column] = position

    # A misspelt column must not pass for one of the scorer's own, or what it says would be lost.
    absent = [name for name, column in _BY_NAME.items() if column not in positions]
    misspelt = set()
    for cell in cells:
        if _heading(cell) not in _BY_NAME and (close := get_close_matches(_heading(cell), absent, n=1, cutoff=0.85)):
            misspelt.add(_BY_NAME[close[0]])
            reason = f"there is no column {quoted(cell)} (did you mean {close[0]!r}?)"
            faults.append(Fault(code="unknown_column", reason=reason, line=line))
    for either in _REQUIRED:
        if (misspelt | positions.keys()).isdisjoint(either):
            names = " or ".join(f"{column!r} ({COLUMNS[column][0]})" for column in either)
            faults.append(Fault(code="missing_column", reason=f"the header has no {names}", line=line, field=either[0]))
    if faults:
        raise RecordError(*faults)
    return positions


def _heading(cell: str) -> str:
    return folded(cell).strip(" :*#") if len(cell) <= _LONGEST_HEADING else ""
