"""The columns of the files that go in and come out."""

from datetime import date

from games.exports.columns import DATASETS, MEANINGS
from games.records.scoresheets import columns as sheets
from games.records.spellings import OTHER_MOVE_NAMES
from kille_project.manual.reference.markdown import codes, page, table

_TYPES = {int: "integer", str: "text", bool: "boolean", date: "date"}
_OF_SHEETS = """[Records and scoresheets](records.md#a-scoresheet) has examples. Columns may come in any order, and \
any that is not listed here is left unread."""
_OF_DATASETS = """`kille export_dataset` and the API's `exports/` give three tables, which \
[Studying the game](../guides/researcher.md#take-the-data-out) shows in use. Money is in counters. A card is its key \
as text, such as `7` or `pig`, so tell a CSV reader that those columns are text. What does not apply, is not known or \
is still hidden is null, or within a hand `?`. Only deals that have ended are included. New columns go at the end."""


def columns() -> str:
    in_sheets = [(f"`{name}`", codes(others), sheets.MEANINGS[name]) for name, others in sheets.COLUMNS.items()]
    moves = [(f"`{move}`", ", ".join(names)) for move, names in OTHER_MOVE_NAMES.items()]
    parts = ["## Scoresheets", _OF_SHEETS, table(("column", "or", "holds"), in_sheets)]
    parts += ["### Moves", table(("move", "or"), moves), "## Datasets", _OF_DATASETS]
    for dataset, kinds in DATASETS.items():
        rows = [(f"`{name}`", _TYPES[kind], MEANINGS[name]) for name, kind in kinds.items()]
        parts += [f"### {dataset}", table(("column", "type", "meaning"), rows)]
    return page("Columns", parts)
