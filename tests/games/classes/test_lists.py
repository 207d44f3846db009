"""Class lists as schools and spreadsheets save them. The people are made up."""

from io import BytesIO

import pytest
from xlsxwriter import Workbook

from games.classes.lists import people_in
from games.records.mistakes import RecordError
from games.records.reading import Reading

BOTH = [("Åsa Öberg", "0042"), ("Bo Ek", "0107")]


def read(content):
    reading = Reading()
    people = people_in(BytesIO(content.encode() if isinstance(content, str) else content), reading)
    return [person[:2] for person in people], list(reading.warnings)


@pytest.mark.parametrize(
    "content",
    [
        "name,reference\nÅsa Öberg,0042\nBo Ek,0107",
        "sep=;\r\nEfternamn;Förnamn;Elevnr.\r\nÖberg;Åsa;0042\r\n;;\r\nEk;Bo;0107\r\n".encode("cp1252"),
        "Student ID\tFirst name\tSurname\n0042\tÅsa\tÖberg\n0107\tBo\tEk\n".encode("utf-16"),
        'Namn;Efternamn;Studentnummer\nÅsa;Öberg;="0042"\nNamn;Efternamn;Studentnummer\nBo;Ek;\'0107',
        "Åsa Öberg,0042\nBo Ek,0107",
        "Åsa  Öberg 0042\n\n0107 Bo\u00a0Ek",
    ],
)
def test_the_same_two_people(content):
    assert read(content) == (BOTH, [])


def test_what_is_passed_over_is_said():
    people, warnings = read("Elever\nNr;Namn;Elevnummer;Klass\n1;Åsa Öberg;0042;NA2\n2;Bo Ek;0107;NA2\n;Antal: 2\n")
    assert people == BOTH
    assert warnings == [
        "Line 1 is not read: 'Elever'.",
        "Line 5 is not read: 'Antal: 2'.",
        "The column 'Nr' is not read.",
        "The column 'Klass' is not read.",
    ]
    assert read("1,Åsa Öberg,asa@example.org,0042\n2,Bo Ek,bo@example.org,0107")[0] == BOTH
    assert read("0042;Åsa;Öberg\n0107;Bo;Ek") == (BOTH, ["The columns B and C are read as one name."])
    assert read("Name\nÖberg, Åsa\nEk, Bo")[0] == [("Öberg, Åsa", ""), ("Ek, Bo", "")]
    assert read("Bo Ek\nÅsa Öberg,0042\nCia") == (
        [("Bo Ek", ""), BOTH[0], ("Cia", "")],
        ["Line 1 has no student number.", "Line 3 has no student number."],
    )


def test_a_workbook_keeps_the_zeros_that_it_shows():
    with Workbook(file := BytesIO()) as book:
        book.add_worksheet("Notes").write(0, 0, "Autumn term")
        sheet = book.add_worksheet("NA2")
        sheet.write_column(0, 0, ["Namn", "Åsa", "Bo", "Cia", "Dag"])
        sheet.write_column(0, 1, ["Personnummer", "0042", 107])
        sheet.write(3, 1, 7, book.add_format({"num_format": "0000"}))
        sheet.write(4, 1, 501010000, book.add_format({"num_format": "000000\\-0000"}))
    assert read(file.getvalue()) == (
        [("Åsa", "0042"), ("Bo", "107"), ("Cia", "0007"), ("Dag", "050101-0000")],
        ["Only the sheet 'NA2' is read."],
    )


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("Namn;Nummer\nÅsa;1\nBo;2,00501E+11", "line 3: the spreadsheet has rounded"),
        ("name,number\nÖberg, Åsa,0042", "line 2: the row has more cells"),
        ("Who,Code\nÅsa,0042\nBo,0107", "line 1: 'Code' is no student number"),
        ("Åsa,0042\nBo,0107\n0108,Cia", "line 3: the row has a number where"),
        ("Åsa,0042,17\nBo,0107,18", "line 1: it is not clear which column"),
        ('Åsa,0042\n"Bo,0107\nCia,3', "line 2: a quotation mark opens"),
        ("Autumn term\nÅsa,0042\nBo,0107", "line 1: the row has no student number"),
        ("Namn;Nummer\n", "the list has nobody in it"),
        ("Bo\n" * 700, "a list may have 500 people"),
    ],
    ids=range(9),
)
def test_what_would_be_a_guess_is_refused(content, said):
    with pytest.raises(RecordError, match=said):
        read(content)
