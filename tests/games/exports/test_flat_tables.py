"""Results, hands and choices as flat files."""

import csv
import io
import re
import shlex
import sys
from collections import Counter
from datetime import date, datetime

import duckdb
import openpyxl
import pyarrow.parquet
import pytest
from django.core.management import CommandError, call_command
from openpyxl import load_workbook

from games.common import workbooks
from games.exports import exports, files
from games.exports.columns import DATASETS
from games.rules.registry import PRESETS
from games.site.writers import workbook_of
from games.tables.models import Table
from tests.support.clubs import result
from tests.support.live import let_time_run_out
from tests.support.playing import random_record
from tests.support.service import CHECKOUT
from tests.support.tournaments import run

PIG = {
    "players": ["Åsa", "Bo", "Cia", "Dag"],
    "deals": [
        {
            "cards": {"Åsa": "3", "Bo": "inn", "Cia": "8", "Dag": "pig"},
            "moves": [
                {"player": name, "move": move}
                for name, move in (
                    ("Åsa", "swap"),
                    ("Bo", "stand"),
                    ("Cia", "swap"),
                    ("Dag", "stand"),
                    ("Åsa", "reenter"),
                )
            ],
        }
    ],
}


def rows(api, name, **filters):
    return pyarrow.parquet.read_table(
        io.BytesIO(api.send("GET", f"exports/{name}.parquet", **filters).getvalue())
    ).to_pylist()


def picked(found, *columns):
    return [tuple(map(row.get, columns)) for row in found]


@pytest.fixture
def mixed(ada):
    """Made-up games of every preset, a tournament and a bare result."""
    ada.upload(*(random_record(seed, variant=slug, played_at="2026-03-06") for seed in range(2) for slug in PRESETS))
    ada.upload(result("1741", **{"=Åsa": 2, "<Bo>": -1, "_x0041_": -1}))
    run(["random"] * 3, games=6)


def test_a_worked_deal(ada):
    ada.upload(PIG)

    assert picked(rows(ada, "hands"), "player", "position", "dealt", "held", "went_out", "causes") == [
        ("ada.asa", 1, "3", "3", True, "lowest pig"),
        ("ada.bo", 2, "inn", "inn", False, None),
        ("ada.cia", 3, "8", "8", False, None),
        ("ada.dag", 4, "pig", "pig", False, None),
    ]
    columns = ("seat", "move", "card", "met", "holder", "outcome", "passed_inn", "undone", "price", "went_out")
    assert picked(rows(ada, "choices"), *columns) == [
        (0, "swap", "3", "8", 2, "swapped", True, True, None, True),
        (1, "stand", "inn", None, None, None, None, None, None, False),
        (2, "swap", "3", "pig", 3, "pig", False, False, None, False),
        (3, "stand", "pig", None, None, None, None, None, None, False),
        (0, "reenter", None, None, None, None, None, None, 1, True),
    ]


def test_the_rows_agree_with_the_records_and_with_search(ada, mixed):
    hands, choices = rows(ada, "hands"), rows(ada, "choices")
    deals = [deal for record in ada.exported() for deal in record["deals"]]

    dealt = [cards for deal in deals for cards in {**deal.get("cards", {}), **deal.get("hands", {})}.values()]
    assert Counter(row["dealt"] for row in hands) == Counter(
        each if isinstance(each, str) else " ".join(each) for each in dealt
    )
    assert [(row["move"], row["card"] if row["move"] == "play" else None) for row in choices] == [
        (move["move"], move.get("card")) for deal in deals for move in deal.get("moves", ())
    ]
    assert {(str(row["table"]), row["deal"], row["player"], row["causes"]) for row in hands if row["went_out"]} == {
        (row["table"], row["deal"], row["player"], " ".join(row["causes"])) for row in ada.all("eliminations/")
    }
    assert len({(row["tournament"], row["block"]) for row in hands if row["tournament"]}) == 2


@pytest.mark.parametrize("name", DATASETS)
def test_the_three_formats_hold_the_same(ada, mixed, name, monkeypatch):
    monkeypatch.setattr(exports, "CHUNK", 3)
    monkeypatch.setattr(files, "ROWS_A_GROUP", 10)
    typed = rows(ada, name)
    parts = {
        kind: list(ada.send("GET", f"exports/{name}.{kind}").streaming_content) for kind in ("csv", "xlsx", "parquet")
    }

    def as_text(value):
        text = "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
        return f"'{text}" if text.startswith("=") else text

    def as_cell(value):
        if isinstance(value, date):
            return datetime.fromisoformat(str(value)) if value.year > 1900 else str(value)
        return value.replace("_x", "_x005F_x") if isinstance(value, str) else value

    assert all(len(parts[kind]) > 1 for kind in ("csv", "parquet"))
    assert {(column, type(value)) for row in typed for column, value in row.items() if value is not None} <= DATASETS[
        name
    ].items()
    assert list(csv.DictReader(io.StringIO(b"".join(parts["csv"]).decode()))) == [
        {column: as_text(value) for column, value in row.items()} for row in typed
    ]
    sheet = load_workbook(io.BytesIO(b"".join(parts["xlsx"]))).active
    assert list(sheet.values) == [tuple(DATASETS[name]), *(tuple(map(as_cell, row.values())) for row in typed)]
    assert "f" not in {cell.data_type for row in sheet.rows for cell in row}


def test_nothing_found_is_a_file_with_its_columns(anybody):
    assert anybody.text("exports/results.csv").startswith(
        "table,id,played_at,status,game,variant,stake,tournament,seat,player,name,won,net,place,"
    )
    content = anybody.send("GET", "exports/hands.parquet").getvalue()
    assert pyarrow.parquet.read_table(io.BytesIO(content)).column_names == list(DATASETS["hands"])


def test_a_deal_in_play_has_no_rows_and_a_folded_hand_has_no_cards_until_the_game_is_over(ada):
    seats = [ada.create("players/", {"name": name})["slug"] for name in "ABC"]
    table = ada.create("tables/", {"variant": "femkortskille", "seats": seats})["id"]
    let_time_run_out()
    assert rows(ada, "hands") == rows(ada, "choices") == []

    while not Table.objects.unscoped().get().deal_count:
        # Or they would all be away, and the game played out at once.
        Table.objects.unscoped().get().absences.all().delete()
        let_time_run_out()
    assert picked(rows(ada, "hands"), "dealt", "held") == [(None, None)] * 3
    while Table.objects.unscoped().filter(status__in=Table.LIVE).exists():
        let_time_run_out()
    assert all(row["dealt"] for row in rows(ada, "hands", table=table))


def test_cards_that_were_thrown_in_stay_hidden_while_the_game_goes_on(ada):
    ada.create("variants/", {"name": "Again", "rules": {"redeal_proposal": True}})
    seats = [ada.create("players/", {"name": name})["slug"] for name in "ABC"]
    made = ada.create("tables/", {"variant": "ada.again", "seats": seats})
    table = f"tables/{made['id']}/"
    for seat, move in ((0, "propose_redeal"), (2, "accept")):
        ada.post(f"{table}moves/", {"seat": seat, "move": move, "after": ada.get(table)["seq"]})

    assert picked(rows(ada, "hands"), "ending", "dealt", "held") == [("redeal", None, None)] * 3


@pytest.mark.parametrize("name", DATASETS)
def test_a_workbook_is_refused_from_the_first_row_too_many(ada, mixed, name, monkeypatch):
    count = len(rows(ada, name))

    monkeypatch.setattr(workbooks, "MOST_ROWS", count + 1)
    assert (
        len(list(load_workbook(io.BytesIO(ada.send("GET", f"exports/{name}.xlsx").getvalue())).active.rows))
        == count + 1
    )
    monkeypatch.setattr(workbooks, "MOST_ROWS", count)
    assert ada.error("GET", f"exports/{name}.xlsx", expect=413)["code"] == "too_many_rows"


def test_without_pyarrow_the_extra_is_named(anybody, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)

    assert "kille[parquet]" in anybody.error("GET", "exports/hands.parquet", expect=409)["detail"]


def test_the_command_writes_what_the_api_gives_and_says_when_it_cannot(ada, mixed, tmp_path):
    call_command("export_dataset", tmp_path / "new", origin="import", stdout=io.StringIO())

    assert {path.name: path.read_bytes().decode() for path in (tmp_path / "new").iterdir()} == {
        f"{name}.csv": ada.text(f"exports/{name}.csv", origin="import") for name in DATASETS
    }
    with pytest.raises(CommandError, match="cannot write in"):
        call_command("export_dataset", tmp_path / "new" / "hands.csv")


def test_the_docs_queries_give_the_figures_of_the_statistics(ada, mixed, tmp_path, monkeypatch):
    page = (CHECKOUT / "docs/guides/researcher.md").read_text(encoding="utf-8").partition("## Take the data out")[2]
    monkeypatch.chdir(tmp_path)
    for command in re.findall(r"^kille (.*)", page, re.MULTILINE):
        name, *arguments = shlex.split(command)
        call_command(name, *arguments, *(["--jobs=1"] if name == "run_tournament" else []), stdout=io.StringIO())
    results, choices = (duckdb.sql(query).fetchall() for query in re.findall(r"```sql\n(.*?)```", page, re.DOTALL))

    hands = duckdb.sql(
        "SELECT player, count(*), count_if(list_contains(split(causes, ' '), 'pig') IS TRUE) "
        "FROM 'kille-data/hands.csv' GROUP BY player"
    ).fetchall()

    players = ada.all("stats/players/")
    assert {(*row[:3], round(row[3], 6)) for row in results} == set(
        picked(players, "player", "games", "wins", "mean_net")
    )
    assert set(hands) == {(row["player"], row["deals"], row["exits"].get("pig", 0)) for row in players if row["deals"]}
    assert set(choices) == {
        (row["card"], move, share["of"], share["count"])
        for row in ada.all("stats/cards/")
        for move, share in (("stand", row["out_after_standing"]), ("swap", row["out_after_swapping"]))
        if share["of"]
    }


@pytest.mark.parametrize("text", ["=1+1", "{=1+1}", "https://example.org", "<r><t>x</t></r>", "007", " a "])
def test_a_text_in_a_workbook_stays_that_text(text):
    cell = openpyxl.load_workbook(io.BytesIO(workbook_of(["name"], [[text]]))).active["A2"]

    assert (cell.value, cell.data_type, cell.hyperlink) == (text, "s", None)
