"""Names stay text in a CSV file, and come back from it as they were."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.common.text import tidy_name, with_formula_guard
from games.records.padding import Padding
from games.records.scoresheets.csv_files import csv_lines
from games.site.writers import csv_bytes
from tests.support.clubs import found, new_season, result

SIGNS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")
AWKWARD = st.text([*SIGNS, *";,\t\r\n'\" \u00a0aÅ1"], max_size=8)
NAMES = ["Bo;=1+1", "'=Cia", 'Dag;"@x', "\uff1d1+1", "Eva; -2;'+3", "Anna-Lena O'Hara"]


def formulas_in(text):
    """However a spreadsheet splits the file."""
    return [
        cell
        for delimiter in ",;\t"
        for row in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        for cell in row
        if cell.lstrip().startswith(SIGNS) and not cell.removeprefix("-").replace(".", "").isdigit()
    ]


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("=1", "'=1"),
        ("\uff20x", "'\uff20x"),
        ("\tx", "'\tx"),
        ("a;=1;+2", "a;'=1;'+2"),
        ("a\t-1", "a\t'-1"),
        ("a\r\n@x", "a\r\n'@x"),
        ('a; "=1', "a;' \"=1"),
        ("'=1", "''=1"),
        ("'t Hart; Anna-Lena\r\n\r\nBo", "'t Hart; Anna-Lena\r\n\r\nBo"),
    ],
)
def test_a_guard_stands_only_where_a_formula_could_begin(name, cell):
    assert with_formula_guard(name) == cell


@settings(max_examples=500)
@given(st.lists(AWKWARD, min_size=1, max_size=3))
def test_no_text_becomes_a_formula_and_each_is_read_back(texts):
    # The reader passes over the spaces before a cell, which no name has.
    row = ["1", *(text.lstrip(" ") for text in texts)]
    written = csv_bytes([row, row]).decode()

    assert formulas_in(written) == []
    assert [line.cells for line in csv_lines(io.StringIO(written, newline=""), ",", Padding())] == [row, row]


def test_every_download_guards_the_names_and_a_scoresheet_brings_them_back(ada):
    assert list(map(tidy_name, NAMES)) == NAMES
    found(ada)
    season = new_season(ada, "people")
    ada.upload(result("2026-03-06", **dict(zip(NAMES, (5, -1, -1, -1, -1, -1), strict=True))), club="visby")
    people = [row["slug"] for row in ada.all("players/", club="visby")]
    (game,) = ada.create(f"{season}rounds/", {"players": people, "date": "2026-03-13", "sittings": 1})["plan"]
    sheet = ada.text(f"{season}rounds/2026-03-13/scoresheets.csv").removeprefix("\ufeff")

    tables = [ada.text(path, format="csv") for path in (f"{season}standings/", "stats/players/")]
    for text in (sheet, ada.text("exports/results.csv"), *tables):
        assert ("Bo;'=1+1" in text, formulas_in(text)) == (True, [])

    rows, filled = list(csv.DictReader(io.StringIO(sheet))), io.StringIO()
    writer = csv.DictWriter(filled, rows[0])
    writer.writeheader()
    writer.writerows(row | {"place": place} for place, row in enumerate(rows, 1))
    assert ada.create("imports/", filled.getvalue().encode(), club="visby")["new_players"] == []
    assert ada.exported()[-1]["players"] == game["names"]
