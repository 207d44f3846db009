"""From a sheet's cells to its rows. Whatever is passed over on the way is named in a warning."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from msgspec import Struct

from games.common.language import _
from games.common.text import Memo, column_letters, quoted, tidy_name
from games.records import limits, spellings
from games.records.links import is_a_link
from games.records.mistakes import refusal
from games.records.padding import filled_width
from games.records.reading import Reading
from games.records.scoresheets.columns import LONGEST_HEADING, OF_THE_SOURCE, column_called, is_header, read_header
from games.records.spellings import folded
from games.records.vague_dates import is_a_date
from games.rules.options import Rules
from games.rules.registry import DEFAULT_VARIANT, GAMES, PRESETS
from games.rules.state import MOST_DEALS

_REPEATED = ("game", "date", "variant", "stake", "deal")
_OF_THE_GAME = (*_REPEATED, "game id")
_OF_PLAY = ("card", "shown", "moves", "drew")
_DITTO_MARKS = frozenset(['"', "”", "〃", '-"-', "-”-"])
_BLANKS = frozenset(["", "-", "\u2013", "\u2014"])
# What formulas make of empty cells, and boxes that are not ticked: zero, false, an error, or the day before day 1.
_LEFTOVER = re.compile(
    r"|0(?:[.,]0+)?(?: ?kr)?|false|falskt|no|nej|[☐□]|#[^\s#]{2,14}[!?]|#n/a"
    r"|(?:1899-12-3.|1900-01-00).*|0?0:00(?::00)?",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"[-+\u2212]?[0-9]")

_is_leftover = Memo(lambda text: _LEFTOVER.fullmatch(text) is not None).__getitem__
_text = Memo(lambda cell: "" if (text := tidy_name(cell)) in _BLANKS else text).__getitem__


class Line(NamedTuple):
    """One that is not blank."""

    number: int
    cells: Sequence[str]
    # The positions of the formulas that were saved with no value.
    unsaved: Sequence[int] = ()


class Row(Struct, array_like=True, gc=False):
    """One player in one deal, or in a game's result: tidy text, with what repeats the cell above filled in."""

    line: int
    game: str = ""
    id: str = ""
    date: str = ""
    variant: str = ""
    stake: str = ""
    deal: str = ""
    player: str = ""
    card: str = ""
    shown: str = ""
    moves: str = ""
    drew: str = ""
    out: str = ""
    lives: str = ""
    won: str = ""
    cause: str = ""
    place: str = ""
    net: str = ""
    source: str = ""
    source_url: str = ""
    notes: str = ""
    deal_number: int | None = None
    is_of_results: bool = False
    # Whether its header has no column for them, or its game leaves that unused, so that an empty cell says nothing.
    lacks_moves: bool = False
    # The line of its header, if that has only names and places. Beside deals such rows are the scorer's own summary.
    summary_under: int = 0
    # Whether its deal's number is written on it, or in a heading just above it.
    is_numbered: bool = False
    follows_a_header: bool = False
    opens_a_sheet: bool = False
    # The code and the reason of a mistake in its cells.
    mistake: tuple[str, str] | None = None

    @property
    def has_play(self) -> bool:
        return (
            bool(self.card or self.shown or self.moves or self.drew or self.mistake)
            or is_marked(self.out)
            or is_marked(self.won)
        )


def rules_of(row: Row, reading: Reading) -> Rules:
    return (reading.find_variant(row.variant or DEFAULT_VARIANT) or PRESETS[DEFAULT_VARIANT]).rules


def fewest_seats(row: Row, reading: Reading) -> int:
    """Of a whole game of the row's variant."""
    return GAMES[rules_of(row, reading).game].table_sizes[0]


def is_marked(cell: str) -> bool:
    return not _is_leftover(cell)


def rows_in(lines: Iterator[Line], reading: Reading) -> Iterator[Row]:
    """A sheet with no header has none."""
    passed: list[Line] = []
    for line in islice(lines, limits.ROWS_ABOVE_HEADER + 1):
        if is_header(line.cells):
            for title in passed:
                _warn_of_title(title, reading)
            yield from _Reader(line, reading).rows(lines)
            return
        passed.append(line)
    if passed and reading.worksheet:
        reading.warn(
            _("The sheet {sheet} has no header that is known here, and is not read.", sheet=quoted(reading.worksheet))
        )


def _warn_of_title(line: Line, reading: Reading) -> None:
    text = ", ".join(filter(None, map(tidy_name, line.cells)))
    # Excel's own note of the separator.
    if text and not text.startswith("sep="):
        reading.warn_of_sheet(
            _("Line {line} is above the header, and is not read: {text}.", line=line.number, text=quoted(text))
        )


def warn_of_summary(header_line: int, reading: Reading) -> None:
    reading.warn_of_sheet(
        _(
            "The rows under the header on line {line} are taken for a summary, and are not read. "
            "If they are results of games, give them a column 'game'.",
            line=header_line,
        )
    )


class _Reader:
    def __init__(self, first: Line, reading: Reading) -> None:
        self.reading = reading
        self.header = read_header(first.cells, first.number)
        self.above = dict.fromkeys(_REPEATED, "")
        # What has been passed since the last row, for the next one.
        self.pending: dict[str, bool | str] = {}
        # The last that was written in each column of the source, for a ditto mark.
        self.sources: dict[str, str] = {}
        self.names: set[str] = set()
        self.header_line = first.number

    def rows(self, lines: Iterable[Line]) -> Iterator[Row]:
        for line in lines:
            filled = line.cells[: filled_width(line.cells)]
            if not is_header(filled):
                yield from self.row_of_a_game(Line(line.number, filled, line.unsaved))
                continue
            self.reading.padding.pass_row(line.number, len(filled))
            if joined := self.holds_a_row(line):
                last_row, line = self.parted(line)  # noqa: PLW2901
                yield from self.row_of_a_game(last_row)
            self.take_header(line, opens_a_sheet=joined)

    def row_of_a_game(self, line: Line) -> Iterator[Row]:
        if self.reading.has_deals and not self.header.tells_of_games:
            warn_of_summary(self.header_line, self.reading)
        elif row := self.row(line):
            self.reading.has_deals = self.reading.has_deals or bool(
                (row.has_play or row.lives) and not row.is_of_results
            )
            self.reading.padding.note_content()
            yield row
            return
        self.reading.padding.pass_row(line.number, len(line.cells))

    def holds_a_row(self, line: Line) -> bool:
        """Two files that are joined with no line break leave the last row of one and the next header on a line."""
        cells = self.cells_of(line)
        player, place, net, *cards = (cells.get(column, "") for column in ("player", "place", "net", "card", "shown"))
        if not player or column_called(player) or player in self.header.cells:
            return False
        return (
            player.casefold() in self.names
            or any(map(spellings.is_a_card, cards))
            or any(_NUMBER.match(cell) for cell in (place, net))
            or len(line.cells) > len(self.header.cells) + 2
        )

    def parted(self, line: Line) -> tuple[Line, Line]:
        cells, own_first = line.cells, self.header.cells[0].strip()
        for position in range(self.header.columns["player"], min(len(self.header.cells), len(cells))):
            cell = cells[position].replace("\ufeff", "")
            for cut in range(max(0, len(cell) - LONGEST_HEADING), len(cell)):
                header = [cell[cut:].strip('"'), *cells[position + 1 :]]
                if (header[0] == own_first or column_called(header[0])) and is_header(header):
                    return Line(line.number, [*cells[:position], cell[:cut]]), Line(line.number, header)
        reason = _("this line seems to hold both a player's row and a header; put a line break between them")
        raise refusal("joined_sheets", reason, line=line.number)

    def take_header(self, line: Line, *, opens_a_sheet: bool) -> None:
        before, self.header, self.header_line = self.header, read_header(line.cells, line.number), line.number
        opens_a_sheet = opens_a_sheet or self.header.is_of_results != before.is_of_results
        self.above = {
            column: "" if opens_a_sheet or column not in self.header.columns else cell
            for column, cell in self.above.items()
        }
        self.pending |= {"follows_a_header": True, "opens_a_sheet": opens_a_sheet}

    def row(self, line: Line) -> Row | None:
        """None for a line that only names a game or a deal, which is a heading for those below."""
        columns = self.header.columns
        is_row = _is_a_row(cells := self.cells_of(line))
        self.take_source(cells)
        for column in _OF_THE_GAME:
            cell = cells.pop(column, "")
            if cell and cell not in _DITTO_MARKS and (is_row or not _is_leftover(cell)):
                if column == "game id":
                    self.pending["id"] = cell
                elif column == "date" and self.header.is_guessed(column) and not is_a_date(cell):
                    heading, self.above[column] = self.header.cells[columns[column]], ""
                    self.reading.warn_of_sheet(
                        _(
                            "{text} under {column} is no date, and is not read.",
                            text=quoted(cell),
                            column=quoted(heading),
                        )
                    )
                else:
                    self.above[column] = cell
                    if column == "deal":
                        self.pending["is_numbered"] = True
        unsaved = min(set(line.unsaved).intersection(columns.values()), default=None) if line.unsaved else None
        overflow = self.unread_cells(line, is_row=is_row)
        if not is_row:
            if unsaved is not None:
                self.reading.warn_of_sheet(_("Rows that hold only formulas with no saved value are not read."))
            return None
        mistake = None
        if unsaved is not None:
            reason = _(
                "the cell {cell} has a formula with no saved value; "
                "open the workbook in a spreadsheet and save it again",
                cell=f"{column_letters(unsaved)}{line.number}",
            )
            mistake = "unsaved_formula", reason
        elif overflow:
            reason = _(
                "{text} is under no heading; does a cell hold the separator without quotes?", text=quoted(overflow)
            )
            mistake = "invalid_csv", reason
        if len(self.names) < limits.ROWS_IN_A_GAME:
            self.names.add(cells["player"].casefold())
        given, self.pending = {**self.above, **self.without_leftovers(cells), **self.pending}, {}
        return Row(
            line.number,
            **given,  # type: ignore[arg-type]
            deal_number=_deal_number(self.above["deal"]),
            is_of_results=self.header.is_of_results,
            lacks_moves="moves" not in columns,
            summary_under=0 if self.header.tells_of_games else self.header_line,
            mistake=mistake,
        )

    def take_source(self, cells: dict[str, str]) -> None:
        """An empty cell does not repeat the one above, or a game with no source would be given another's."""
        for column, field in OF_THE_SOURCE.items():
            cell = cells.pop(column, "")
            if _is_leftover(cell := self.sources.get(column, "") if cell in _DITTO_MARKS else cell):
                continue
            if column == "source link" and self.header.is_guessed(column) and not is_a_link(cell):
                heading = quoted(self.header.cells[self.header.columns[column]])
                self.reading.warn_of_sheet(
                    _("{text} under {column} is no link, and is not read.", text=quoted(cell), column=heading)
                )
            else:
                self.pending[field] = self.sources[column] = cell

    def cells_of(self, line: Line) -> dict[str, str]:
        """By column."""
        texts, columns = list(map(_text, line.cells)), self.header.columns
        texts += [""] * (len(self.header.cells) - len(texts))
        cells = dict(zip(columns, map(texts.__getitem__, columns.values()), strict=True))
        # Those of the source may be as long as a record's, and are measured there.
        if max(map(len, cells.values())) > limits.CELL_CHARACTERS and any(
            len(cell) > limits.CELL_CHARACTERS for column, cell in cells.items() if column not in OF_THE_SOURCE
        ):
            reason = _("a cell may have {most:,} characters", most=limits.CELL_CHARACTERS)
            raise refusal("too_large", reason, line=line.number)
        return cells

    def without_leftovers(self, cells: dict[str, str]) -> dict[str, str]:
        """A zero beside a card is left to be refused: some programs save that for an uncalculated formula."""

        def is_empty(column: str) -> bool:
            cell = cells.get(column, "")
            return _is_leftover(cell) and not (column != "moves" and folded(cell) == "0" and self.has_a_zero())

        if all(map(is_empty, _OF_PLAY)):
            return {column: cell for column, cell in cells.items() if column not in _OF_PLAY}
        return {**cells, "drew": ""} if cells.get("drew") and is_empty("drew") else cells

    def has_a_zero(self) -> bool:
        """Whether 0 is a card of the game that is being read."""
        found = self.above["variant"] and self.reading.find_variant(self.above["variant"])
        return bool(found and "0" in spellings.cards_of(found.rules.pack))

    def unread_cells(self, line: Line, *, is_row: bool) -> str:
        """Warn of the columns that are not read. Gives any cell to the right of the header: the row has shifted."""
        headings, read = self.header.cells, self.header.columns.values()
        for position in sorted(set(range(len(line.cells))).difference(read)):
            if _is_leftover(text := _text(line.cells[position])):
                continue
            if position >= len(headings) and is_row:
                return text
            heading = tidy_name(headings[position]) if position < len(headings) else ""
            self.reading.warn_of_sheet(
                _("The column {column} is not read.", column=quoted(heading))
                if heading
                else _("The column {column}, which has no heading, is not read.", column=column_letters(position))
            )
        return ""


def _is_a_row(cells: dict[str, str]) -> bool:
    """Whether it says anything of a player. A template's unused rows may have a place worked out, or a default move."""
    if not _is_leftover(cells["player"]) or cells["player"].casefold() in ("no", "nej"):
        return True
    said = (cells.get(column, "") for column in chain(_OF_PLAY, ("out", "net")))
    if any(not _is_leftover(cell) and spellings.MOVES.get(folded(cell)) != "stand" for cell in said):
        return True
    return not _is_leftover(cells.get("place", "")) and not cells.get("net")


@lru_cache(maxsize=2 * MOST_DEALS)
def _deal_number(cell: str) -> int | None:
    digits = folded(cell)
    return int(digits) if digits.isdecimal() and 1 <= int(digits) <= MOST_DEALS else None
