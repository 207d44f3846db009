"""Faults, warnings and blank scoresheets in Swedish."""

import io

import pytest
from django.utils.translation import override
from openpyxl import load_workbook

from games.records.scoresheets import blank
from games.records.scoresheets.xlsx_files import HELP_SHEET
from tests.support.files import SHEET, SHEET_RECORD, SHOWN_SHEET, as_xlsx, cells, mistakes, records, result, warnings

HEADER = "deal,player,card,moves\n"
REFUSED = {
    HEADER + "1,Åsa,Husarr,\n1,Bo,2,\n1,Cia,3,": "parti 1, rad 2, giv 1, spelare 'Åsa': "
    "'Husarr' är inget kort (menade du 'Husar'?)",
    HEADER + "1,Åsa,7,\n1,Bo,7,\n1,Cia,7,": "parti 1, rad 4, giv 1, spelare 'Cia': "
    "en sjua förekommer 3 gånger, men leken har bara två av varje kort",
    HEADER + "1,Åsa,7,accept\n1,Bo,2,\n1,Cia,3,": "parti 1, rad 2, giv 1: Åsa kan inte välja accept: "
    "det finns inget förslag att svara på; de tillåtna dragen är stand, swap",
    "deal,player,moves\n1,Åsa,": "rad 1: rubrikraden saknar 'card' (kort) eller 'shown' (visat); "
    "utan den måste 'ute' (out) eller 'liv' (lives) säga hur varje giv slutade",
    '{"players" []}': "parti 1, rad 1: det här är inte JSON: ':' saknas vid '[]}'",
    '{"title": "' + "x" * 5_000_000 + '"}': "parti 1, rad 1: ett parti får ha högst 4\u00a0194\u00a0304 tecken",
    "%PDF-1.7": "filen är varken text eller en xlsx-arbetsbok; spara den som .xlsx eller CSV",
}
# The most that Excel shows of a cell's hint. With more it calls the workbook damaged.
LONGEST_HINT = 255


@pytest.mark.parametrize(("content", "swedish"), REFUSED.items(), ids=range(len(REFUSED)))
def test_a_mistake_is_in_swedish_with_the_same_code_and_place_and_then_in_english_again(content, swedish):
    (english,) = mistakes(content)
    with override("sv"):
        (mistake,) = mistakes(content)
        assert str(mistake) == swedish

    assert (mistake.code, mistake.line, mistake.field) == (english.code, english.line, english.field)
    assert mistakes(content) == [english]


def test_a_warning_is_in_swedish():
    workbook = as_xlsx(Mars=[["Fredagsklubben"], *cells(SHEET)], Kassa=[["Kaffe", "40"]])
    with override("sv"):
        assert warnings(workbook) == [
            "På bladet 'Mars': Rad 1 står ovanför rubrikraden och läses inte: 'Fredagsklubben'.",
            "Bladet 'Kassa' har ingen rubrikrad som känns igen, och läses inte.",
        ]


@pytest.mark.parametrize("content", [SHEET, SHOWN_SHEET, SHEET_RECORD], ids=["dealt", "shown", "json"])
def test_only_the_story_of_a_sound_file_depends_on_the_language(content):
    def read():
        found = result(content)
        return records(content), found | {"events": [event | {"text": ""} for event in found["events"]]}

    english = read()
    with override("sv"):
        assert read() == english


def test_the_blank_workbook_is_explained_in_swedish_under_the_same_names_and_headings():
    with override("sv"):
        workbook = load_workbook(io.BytesIO(blank.blank_xlsx()))

    assert workbook[HELP_SHEET]["B2"].value.startswith("När det spelades, till exempel 2026-03-06")
    for name, columns in blank.SHEETS.items():
        hints = [hint.prompt for hint in workbook[name].data_validations.dataValidation]
        assert tuple(cell.value for cell in workbook[name][1]) == (*columns, "source", "source link", "game notes")
        assert hints[0].startswith("Partiets namn.")
        assert max(map(len, hints)) <= LONGEST_HINT


@pytest.mark.parametrize(("made_in", "read_in"), [("sv", "en"), ("en", "sv"), ("sv", "sv")])
def test_a_blank_workbook_is_read_back_whatever_the_language(made_in, read_in):
    header, *rows = cells(SHOWN_SHEET)
    columns = blank.SHEETS[blank.OF_ONE_CARD]
    filled = [[dict(zip(header, row, strict=True)).get(column, "") for column in columns] for row in rows]
    with override(made_in):
        workbook = blank.blank_xlsx({blank.OF_ONE_CARD: filled})

    with override(read_in):
        assert records(workbook) == records(SHOWN_SHEET)
        assert warnings(workbook) == warnings(SHOWN_SHEET)
