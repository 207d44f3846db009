"""What a file has beside its records: empty lines, and rows that say nothing. Too much of it is refused."""

from collections.abc import Sequence
from itertools import compress

from games.common.language import _
from games.records import limits
from games.records.mistakes import refusal

# How many empty lines a row counts as. One that has more cells than this counts as one for each.
_A_ROW = limits.EMPTY_LINES // limits.ROWS_OF_NO_PLAYER


class Padding:
    """Counts it through one file. What has content allows more, so that no file is refused for being long."""

    def __init__(self) -> None:
        self._left = limits.EMPTY_LINES

    def note_content(self) -> None:
        self._left += _A_ROW

    def pass_line(self, number: int) -> None:
        self._pass(1, number)

    def pass_row(self, number: int, cells: int = 0) -> None:
        self._pass(max(cells, _A_ROW), number)

    def _pass(self, lines: int, number: int) -> None:
        self._left -= lines
        if self._left < 0:
            reason = _("the file has too many rows that are empty or name no player; delete them, and save it again")
            raise refusal("too_large", reason, line=number)


def is_blank(cells: Sequence[str]) -> bool:
    return not "".join(cells).strip()


def filled_width(cells: Sequence[str]) -> int:
    """How many there are, up to the last that is not empty."""
    return next(compress(range(len(cells), 0, -1), reversed(cells)), 0)
