"""A scoresheet's header: which cell of a row holds what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

from games.common.language import _
from games.common.text import Memo, alternatives, quoted
from games.records.mistakes import Mistake, RecordError
from games.records.spellings import folded

# Each column, with its Swedish name first among its others.
COLUMNS = {
    "game": ("spel",),
    "game id": ("spel-id",),
    "date": ("datum",),
    "variant": ("variant",),
    "stake": ("insats",),
    "deal": ("giv",),
    "player": ("spelare",),
    "card": ("kort", "cards"),
    "shown": ("visat",),
    "moves": ("drag", "move"),
    "drew": ("drog", "draget", "drawn", "draw", "stock", "talong"),
    "out": ("ute",),
    "lives": ("liv",),
    "won": ("vann",),
    "cause": ("orsak",),
    "place": ("placering",),
    "net": ("netto",),
    "source": ("källa",),
    "source link": ("källänk", "source url", "source_url"),
    "game notes": ("spelanteckningar",),
}
# The columns that say where a game comes from, and their fields in a record.
OF_THE_SOURCE = {"source": "source", "source link": "source_url", "game notes": "notes"}
# These are taken only if no column has one of the names above, since a scorer's own column may be called so.
_PLAIN_ENOUGH = {
    "game": ("game name", "game title"),
    "game id": ("gameid", "spelid"),
    "date": ("date played", "played on", "played at", "game date", "speldatum", "speldag"),
    "variant": ("spelvariant", "game variant", "rule variant", "rules variant", "regelvariant"),
    "stake": ("stakes", "spelinsats"),
    "deal": ("deal no", "deal number", "giv nr", "givnummer"),
    "player": ("players", "player name", "spelarnamn", "name", "namn"),
    "card": ("card dealt", "dealt", "hand"),
    "shown": ("card shown", "visat kort"),
    "lives": ("lives left", "liv kvar"),
    "cause": ("causes",),
    "place": ("places", "placing", "plats"),
    "source link": ("link", "url", "länk"),
}

_OF_DEALS = (("deal",), ("player",), ("card", "shown"), ("moves",))
# With one of these a sheet needs no cards or moves.
_OF_OUTCOMES = frozenset(["out", "lives", "won"])
_ONLY_IN_DEALS = frozenset(["deal", "card", "shown", "moves", "drew", "out"])
_ONLY_IN_RESULTS = frozenset(["place", "net"])
# A slip in one of these is refused. One in a column that came later is only named, as it was once the scorer's own.
_NOT_TO_BE_MISSPELT = _ONLY_IN_DEALS | {"game", "date", "variant", "player"}

_BY_NAME = {folded(name): column for column, names in COLUMNS.items() for name in (column, *names)}
_BY_PLAIN_NAME = {folded(name): column for column, names in _PLAIN_ENOUGH.items() for name in names}
_ASIDE = re.compile(r" ?[(\[].*[)\]]$")
LONGEST_HEADING = 40


@dataclass(frozen=True)
class Header:
    cells: Sequence[str]
    # The position of each column that is read.
    columns: dict[str, int]

    @cached_property
    def is_of_results(self) -> bool:
        return "deal" not in self.columns

    @cached_property
    def tells_of_games(self) -> bool:
        """Whether it is more than a list of members, a league table or a cash book would have."""
        named = self.columns.keys()
        return not self.is_of_results or not named.isdisjoint(["game", "game id"]) or {"date", "place"} <= named

    def is_guessed(self, column: str) -> bool:
        return column in self.columns and _BY_NAME.get(_heading(self.cells[self.columns[column]])) != column


def _column_called(cell: str) -> str | None:
    heading = _heading(cell)
    bare = _ASIDE.sub("", heading)
    column = _BY_NAME.get(bare) or _BY_PLAIN_NAME.get(bare)
    # Any cell passes for a mark, so `Out (total)` would be misread.
    return None if column in ("out", "won") and bare != heading else column


column_called = Memo(_column_called).__getitem__


def is_header(cells: Sequence[str]) -> bool:
    """Whether the row names enough columns to be meant as the header, and not as a title."""
    if not any(named := set(map(column_called, cells))):
        return False
    exact = {_BY_NAME.get(_heading(cell)) for cell in cells if cell}
    if sum(not exact.isdisjoint(either) for either in _OF_DEALS) >= 2:
        return True
    return "player" in named and (
        not named.isdisjoint(_ONLY_IN_RESULTS) or ("deal" in named and not named.isdisjoint(["moves", *_OF_OUTCOMES]))
    )


def read_header(cells: Sequence[str], line: int) -> Header:
    """Columns of the scorer's own are left out."""
    positions: dict[str, int] = {}
    mistakes = []
    for position, cell in enumerate(cells):
        column = _BY_NAME.get(_heading(cell))
        if column in positions and column in _NOT_TO_BE_MISSPELT:
            reason = _("two columns are {column!r}", column=column)
            mistakes.append(Mistake(code="duplicate_column", reason=reason, line=line, field=column))
        elif column:
            positions.setdefault(column, position)
    for position, cell in enumerate(cells):
        if column := column_called(cell):
            positions.setdefault(column, position)

    has_outcomes = not _OF_OUTCOMES.isdisjoint(positions)
    has_play = not positions.keys().isdisjoint(["card", "shown", "moves"]) or (has_outcomes and "deal" in positions)
    of_results = not _ONLY_IN_RESULTS.isdisjoint(positions) and not has_play
    misspelt, slips = _slips(cells, positions, line)
    if not of_results:
        mistakes += slips
        for either in _OF_DEALS[:2] if has_outcomes else _OF_DEALS:
            if (misspelt | positions.keys()).isdisjoint(either):
                names = alternatives(f"{column!r} ({COLUMNS[column][0]})" for column in either)
                reason = _("the header has no {columns}", columns=names)
                if either in _OF_DEALS[2:]:
                    reason += "; " + _("without it, 'out' (ute) or 'lives' (liv) must say how each deal ended")
                mistakes.append(Mistake(code="missing_column", reason=reason, line=line, field=either[0]))
    if mistakes:
        raise RecordError(*mistakes)
    unread = _ONLY_IN_DEALS | _OF_OUTCOMES | {"cause"} if of_results else _ONLY_IN_RESULTS
    return Header(cells, {column: position for column, position in positions.items() if column not in unread})


def _slips(cells: Sequence[str], positions: dict[str, int], line: int) -> tuple[set[str], list[Mistake]]:
    """A misspelt column must not pass for one of the scorer's own."""
    absent = [name for name, column in _BY_NAME.items() if column not in positions and column in _NOT_TO_BE_MISSPELT]
    misspelt, mistakes = set(), []
    for cell in cells:
        if not column_called(cell) and (close := get_close_matches(_heading(cell), absent, n=1, cutoff=0.85)):
            misspelt.add(_BY_NAME[close[0]])
            reason = _("there is no column {column} (did you mean {meant!r}?)", column=quoted(cell), meant=close[0])
            mistakes.append(Mistake(code="unknown_column", reason=reason, line=line))
    return misspelt, mistakes


def _heading(cell: str) -> str:
    return folded(cell).strip(" :*#.") if len(cell) <= LONGEST_HEADING else ""
