"""A scoresheet's header: which cell of a row holds what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

from games.common.language import _, gettext_noop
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
# For the blank workbook, and for the manual.
MEANINGS = {
    "game": gettext_noop("The game's name. Write it on the game's first row; an empty cell repeats the one above."),
    "date": gettext_noop("When it was played, such as 2026-03-06, c. 1850 or 1850–1860."),
    "variant": gettext_noop("The rules. Empty means classic one-card Kille, so any other game must name its own."),
    "stake": gettext_noop(
        "The stake, in whole counters. Empty means the variant's own, which is 1 for those in the list."
    ),
    "deal": gettext_noop("The deal's number, from 1 in each game. List deal 1 in turn order, with the dealer last."),
    "player": gettext_noop("The player's name, spelt the same way each time. Each player has a row in each deal."),
    "shown": gettext_noop(
        "The card held at the showdown. Write ? for one that nobody saw, and then mark who went out."
    ),
    "card": gettext_noop("The hand as dealt, with spaces between the cards. In Krypkille it may be left empty."),
    "moves": gettext_noop(
        "The player's choices in order, with spaces between. Standing, leaving and folding may be left empty. "
        "In a game of tricks, any bid and then the cards played."
    ),
    "drew": gettext_noop("The cards that the player turned up or took from the stock, with spaces between."),
    "out": gettext_noop(
        "An x if the player went out in this deal, or in five-card Kille knocked and lost. It is checked against the "
        "rules. If nobody noted the cards or the moves, this is enough."
    ),
    "won": gettext_noop("In five-card Kille, an x if the player won the deal. It is needed if the play is not noted."),
    "lives": gettext_noop(
        "Optional, in a game with lives: how many the player has left after this deal. It is checked too."
    ),
    "cause": gettext_noop("Optional: why the player went out or lost lives, such as Pig or lowest."),
    "place": gettext_noop("1 for the winner, 2 for the next, and so on. Players may share a place."),
    "net": gettext_noop(
        "What the player won, or with a minus lost, in whole counters. Give it for all of a game or for none."
    ),
    "game id": gettext_noop(
        "Optional: any name that no other game of yours has. A corrected sheet is then sure to be recognised."
    ),
    "source": gettext_noop("Optional: the book, letter or archive that the game is from. Write it once in each game."),
    "source link": gettext_noop("Optional: the source's address on the web, which begins with http:// or https://."),
    "game notes": gettext_noop("Optional: notes on the game as a whole."),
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
