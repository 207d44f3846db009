"""What is too large is refused before the work."""

import io
import zipfile

import openpyxl
import pytest
from rest_framework import serializers

from games.common import limits
from games.live.api import Seats
from games.records import files
from games.records.scoresheets.blank import blank_xlsx
from games.site.inputs import CountedList, Input
from tests.support.playing import random_record


def workbook_with(part, old, new):
    changed = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(blank_xlsx())) as source,
        zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as copy,
    ):
        parts = {"xl/sharedStrings.xml": b"<sst></sst>"} | {name: source.read(name) for name in source.namelist()}
        assert old in parts[part]
        for name, content in parts.items():
            copy.writestr(name, content.replace(old, new) if name == part else content)
    return changed.getvalue()


@pytest.mark.parametrize(
    ("part", "end", "more", "said"),
    [
        ("xl/styles.xml", b"</cellXfs>", (b"<xf/>", 600_000), "styles"),
        ("xl/workbook.xml", b"</sheets>", (b"<sheet/>", 600_000), "styles, names"),
        (
            "xl/worksheets/sheet1.xml",
            b"</sheetData>",
            (b'<row ht="9" r="1048577"><c><v>1</v></c></row>', 1),
            "1,048,576 rows",
        ),
        ("xl/worksheets/sheet1.xml", b"</sheetData>", (b"<row><c><v>1</v></c></row>", 2**20), "1,048,576 rows"),
        (
            "xl/worksheets/sheet1.xml",
            b"</sheetData>",
            (b"<row/>" * 600_000 + b"<row><c><v>1</v></c></row>", 1),
            "empty cells",
        ),
        ("xl/worksheets/sheet1.xml", b"</row>", (b"<c/>", 200_000), "cells in a row"),
        ("xl/worksheets/sheet1.xml", b"</dataValidations>", (b"<dataValidation/>", 300_000), "styles, names"),
        ("xl/sharedStrings.xml", b"</sst>", (b"<si><t>a</t></si>", 250_001), "different texts"),
    ],
)
def test_a_workbook_that_is_too_large_is_never_opened(ada, monkeypatch, part, end, more, said):
    workbook = workbook_with(part, end, more[0] * more[1] + end)
    monkeypatch.setattr(openpyxl, "load_workbook", None)

    assert said in ada.error("POST", "imports/", workbook, expect=413)["detail"]


def test_records_are_counted_before_any_is_played(ada, monkeypatch):
    monkeypatch.setattr(limits, "RECORDS_IN_A_REQUEST", 2)
    monkeypatch.setattr(files, "replay", None)

    assert ada.upload(*map(random_record, range(3)), expect=413)["errors"][0]["code"] == "too_many_records"


def test_seats_are_counted_before_any_is_looked_up(ada, django_assert_max_num_queries):
    with django_assert_max_num_queries(3):
        error = ada.error("POST", "tables/", {"seats": ["random"] * 40_000})

    assert (error["code"], error["attr"]) == (ada.error("POST", "tables/", {"seats": ["random"] * 14})["code"], "seats")


def test_only_some_of_many_unknown_fields_are_named(ada):
    assert len(ada.post("tables/", {f"seat{number}": 1 for number in range(40_000)}, expect=400)["errors"]) == 20


def test_every_list_in_a_body_is_counted_first(anybody):
    anybody.get("tables/")  # This loads every route.

    def inputs(base):
        return [each for child in base.__subclasses__() for each in (child, *inputs(child))]

    lists = [
        field for each in inputs(Input) for field in each().fields.values() if isinstance(field, serializers.ListField)
    ]
    assert {type(field) for field in lists} == {CountedList, Seats}
