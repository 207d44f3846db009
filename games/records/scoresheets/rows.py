"""From a sheet's cells to its games, each a run of rows."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from games.common.text import tidy_name
from games.records import limits
from games.records.faults import refusal
from games.records.scoresheets.columns import is_header, read_header
from games.records.spellings import folded
from games.rules.state import MOST_DEALS

_REPEATED = ("game", "date", "variant", "deal")
_DITTO_MARKS = frozenset(['"', "”", "〃", '-"-', "-”-"])
_BLANKS = frozenset(["", "-", "\u2013", "\u2014"])


class Line(NamedTuple):
    number: int
    cells: Sequence[str]


class Row(NamedTuple):
    """One player in one deal: tidy text, with what repeats the cell above filled in."""

    line: int
    game: str = ""
    date: str = ""
    variant: str = ""
    deal: str = ""
    player: str = ""
    card: str = ""
    shown: str = ""
    moves: str = ""
    drew: str = ""
    out: str = ""
    # A cell to the right of the header's last, which means that the cells have shifted.
    overflow: str = ""

    @property
    def deal_number(self) -> int | None:
        digits = folded(self.deal)
        return int(digits) if digits.isdecimal() and 1 <= int(digits) <= MOST_DEALS else None


def games_in(lines: Iterable[Line]) -> Iterator[list[Row]]:
    """The rows of each game in turn. A sheet with no header has none."""
    game: list[Row] = []
    for row in _rows(lines):
        if game and _begins_another(row, game[-1]):
            yield game
            game = []
        if len(game) >= limits.ROWS_IN_A_GAME:
            raise refusal("too_large", f"a game may have {limits.ROWS_IN_A_GAME:,} rows", line=row.line)
        game.append(row)
    if game:
        yield game


def _begins_another(row: Row, above: Row) -> bool:
    if row.game.casefold() != above.game.casefold():
        return True
    # Games that share a name, or have none, are told apart by a first deal that comes again.
    return row.deal_number == 1 and ((above.deal_number or 1) > 1 or row.date != above.date)


def _rows(lines: Iterable[Line]) -> Iterator[Row]:
    filled = (line for line in lines if any(map(str.strip, line.cells)))
    header = next((line for line in islice(filled, limits.ROWS_ABOVE_HEADER + 1) if is_header(line.cells)), None)
    if header is None:
        return
    columns = read_header(header.cells, header.number)
    above = dict.fromkeys(_REPEATED, "")
    for line in filled:
        if is_header(line.cells):
            header, columns = line, read_header(line.cells, line.number)
            continue
        cells = {column: _cell(line, position) for column, position in columns.items()}
        for column in _REPEATED:
            if (cell := cells.pop(column, "")) and cell not in _DITTO_MARKS:
                above[column] = cell
        # A row that only names a game or a deal is a heading for those below.
        if any(cells.values()):
            overflow = next(filter(None, map(tidy_name, line.cells[len(header.cells) :])), "")
            yield Row(line.number, **above, **cells, overflow=overflow)


def _cell(line: Line, position: int) -> str:
    text = tidy_name(line.cells[position]) if position < len(line.cells) else ""
    if len(text) > limits.CELL_CHARACTERS:
        raise refusal("too_large", f"a cell may have {limits.CELL_CHARACTERS:,} characters", line=line.number)
    return "" if text in _BLANKS else text
