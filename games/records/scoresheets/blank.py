"""Scoresheets to fill in."""

import codecs
from collections.abc import Mapping, Sequence
from itertools import zip_longest

from games.common.language import _
from games.common.workbooks import Workbook
from games.records.record import UNSEEN
from games.records.scoresheets.columns import COLUMNS, MEANINGS, OF_THE_SOURCE
from games.records.scoresheets.xlsx_files import HELP_SHEET, LISTS_SHEET
from games.rules.card_names import KILLE_PACK
from games.rules.one_card.moves import OneCardMove
from games.rules.registry import PRESETS

_CSV_COLUMNS = ("game", "date", "variant", "deal", "player", "shown", "moves", "drew", "out")
_OF_ANY_GAME = ("game", "date", "variant", "stake")
OF_ONE_CARD, OF_TRICKS, OF_LIVES, OF_RESULTS = "One-card Kille", "Games of tricks", "Games with lives", "Results only"
SHEETS = {
    OF_ONE_CARD: (*_OF_ANY_GAME, "deal", "player", "shown", "moves", "drew", "out", "game id"),
    OF_TRICKS: (*_OF_ANY_GAME, "deal", "player", "card", "moves", "drew", "out", "won", "game id"),
    OF_RESULTS: (*_OF_ANY_GAME, "player", "place", "net", "game id"),
    OF_LIVES: (*_OF_ANY_GAME, "deal", "player", "shown", "moves", "drew", "out", "lives", "game id"),
}
_MOVES = ("stand", "swap", "stand reenter", "swap reenter", "reenter", *map(str, OneCardMove))
_CARD_WORDS = [*(names.english for names in KILLE_PACK.names.values()), UNSEEN]
_OF_NAMES = ("game", "player", "game id", *OF_THE_SOURCE)
_OF_TEXT = ("card", "moves", "drew", "game id")
_ROWS = 2000


def blank_csv() -> bytes:
    """Its byte-order mark makes Excel keep it in UTF-8."""
    return codecs.BOM_UTF8 + ",".join(_CSV_COLUMNS).encode() + b"\r\n"


def blank_xlsx(filled: Mapping[str, Sequence[Sequence[str]]] | None = None, *, headings: str | None = None) -> bytes:
    """A sheet for each kind of game, or only those that are `filled`, with the columns explained and lists.

    `headings` is their language. They are read back, so they are the names that an import knows, and no translation.
    """
    workbook = Workbook()
    choices = {"variant": list(PRESETS), "shown": _CARD_WORDS, "moves": list(dict.fromkeys(_MOVES)), "out": ["x"]}
    as_text, wrapped = map(workbook.book.add_format, ({"num_format": "@"}, {"text_wrap": True}))
    for title, rows in (filled or dict.fromkeys(SHEETS, ())).items():
        # A game that is still to be played has no source.
        columns = SHEETS[title] if filled else (*SHEETS[title], *OF_THE_SOURCE)
        sheet = workbook.add_sheet(title, [COLUMNS[each][0] if headings == "sv" else each for each in columns])
        for position, column in enumerate(columns):
            width = 30 if title == OF_TRICKS and column in ("card", "moves") else 22 if column in _OF_NAMES else 15
            # Or a spreadsheet would make a date of "3 7", and drop the zeros of an id.
            sheet.set_column(position, position, width, as_text if column in _OF_TEXT else None)
            sheet.data_validation(1, position, _ROWS, position, _hint(column, choices, kind=title))
        for number, row in enumerate(rows, 1):
            sheet.write_row(number, 0, row)

    explained = workbook.add_sheet(HELP_SHEET)
    explained.set_column(0, 0, 22)
    explained.set_column(1, 1, 100, wrapped)
    offered = set(OF_THE_SOURCE).union(*SHEETS.values())
    for number, column in enumerate(each for each in MEANINGS if each in offered):
        explained.write_row(number, 0, [f"{column} ({COLUMNS[column][0]})", _(MEANINGS[column])])

    (lists := workbook.add_sheet(LISTS_SHEET)).hide()
    for number, words in enumerate(zip_longest(*choices.values())):
        lists.write_row(number, 0, words)
    return workbook.close()


def _hint(column: str, choices: dict[str, list[str]], *, kind: str) -> dict[str, object]:
    # Anything else may still be typed, since a cell can hold several words.
    hint = {"validate": "any", "input_title": column, "input_message": _(MEANINGS[column]), "show_error": False}
    # The lists of cards and moves are one-card Kille's.
    listed = "shown" if column == "drew" else column
    if listed in choices and (kind == OF_ONE_CARD or column in ("variant", "out")):
        source = "ABCD"[list(choices).index(listed)]
        hint |= {"validate": "list", "source": f"='{LISTS_SHEET}'!${source}$1:${source}${len(choices[listed])}"}
    return hint
