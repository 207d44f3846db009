"""Empty rows are passed over up to a limit, so that a file of nothing else is not read to its end."""

import io

import pytest

from games.classes.lists import people_in
from games.records import limits
from games.records.mistakes import RecordError
from games.records.reading import Reading
from tests.support.files import SHEET, as_xlsx, cells, mistakes, records, with_parts_changed

HEADER = SHEET.partition("\n")[0] + "\n"
TOO_MANY = "too many rows that are empty"


@pytest.fixture
def _little_padding(monkeypatch):
    monkeypatch.setattr(limits, "EMPTY_LINES", 1000)


def workbook_ending_in(rows):
    return with_parts_changed(as_xlsx(Games=cells(SHEET)), (b"</sheetData>", rows + b"</sheetData>"))


@pytest.mark.usefixtures("_little_padding")
@pytest.mark.parametrize(
    ("start", "row", "last_read"),
    [
        *((HEADER, row, 1002) for row in ("\n", ",,,,\n", " ,\t, \n", '"",""\n', "," * 2000 + "\n")),
        *((HEADER, row, 52) for row in ("-\n", ";;;\n", ",,,0,0,0\n", HEADER)),
        (HEADER, "," * 499 + "0\n", 4),
        ("", " \n", 1001),
        ("[\n", ",\n", 52),
        ("", "[]\n", 51),
    ],
    ids=lambda value: repr(value)[:12],
)
def test_reading_stops_at_the_limit(start, row, last_read):
    (mistake,) = mistakes(start + row * 1100)

    assert (mistake.code, mistake.line) == ("too_large", last_read)
    assert TOO_MANY in mistake.reason


@pytest.mark.usefixtures("_little_padding")
@pytest.mark.parametrize("row", ["\n", ", ,\n", "\u200b\n"])
def test_a_class_list_has_the_same_limit(row):
    def names(rows):
        return [each.name for each in people_in(io.BytesIO(f"Name,Number\nAda,1\n{row * rows}".encode()), Reading())]

    assert names(40) == ["Ada"]
    with pytest.raises(RecordError, match=TOO_MANY):
        names(1100)


@pytest.mark.usefixtures("_little_padding")
@pytest.mark.parametrize("cell", [b'<c t="str"><v> </v></c>', b"<c><v>0</v></c>", b'<c r="XFD1"><v>1</v></c>'])
def test_so_has_a_workbook(cell):
    assert TOO_MANY in mistakes(workbook_ending_in(b"<row>%b</row>" % cell * 1000))[-1].reason


@pytest.mark.usefixtures("_little_padding")
def test_a_long_file_may_have_more():
    assert len(records((SHEET + "\n" * 100) * 20)) == 20


def test_a_sheet_that_is_padded_to_a_spreadsheets_last_row_is_read():
    expected = records(SHEET)

    assert records(SHEET + ",,,,,,,\n" * 2**20) == expected
    assert records(SHEET.replace("\n", "," * 16_000 + "\n")) == expected
    assert records(workbook_ending_in(b'<row><c s="0"/><c s="0"></c></row>' * 2**20)) == expected


def test_a_row_that_is_too_wide_is_refused():
    (mistake,) = mistakes(HEADER + "," * 1000 + "x\n")

    assert (mistake.line, mistake.reason) == (2, "a row may have 1,000 cells")
