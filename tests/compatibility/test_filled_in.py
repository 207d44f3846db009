"""What was stored while unknown moves and causes were still filled in. The games are made up."""

import gzip
import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from django.core.management import call_command

from tests.support.files import SHOWN_SHEET, records
from tests.support.filled_in import CORRECTION, SHEETS
from tests.support.importing import outcomes, send
from tests.support.release import STORED, open_stored
from tests.support.service import Service, ok

NAME = "format-6.unknown"
# As they were sent, less the one that was then removed.
SENT = [*{**SHEETS, "corrected": CORRECTION, "removed": None}.values(), SHOWN_SHEET]


def moves_in(record):
    return [move["move"] for deal in record["deals"] for move in deal["moves"]]


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    """The installation, with actions that can still be undone, and what `migrate` said."""
    open_stored(service := Service(tmp_path_factory.mktemp("upgraded")), NAME)
    with closing(sqlite3.connect(service.home / "kille.sqlite3")) as database, database:
        database.execute("UPDATE games_action SET at = datetime()")
        database.execute("UPDATE games_hiddenchangeset SET expires_at = datetime('now', '+1 day')")
    return service.home, service.run("migrate").stderr


@pytest.mark.processes
def test_an_upgrade_takes_out_what_was_filled_in(embedded, upgraded):
    home, said = upgraded
    shutil.copytree(home, embedded.home)

    assert "9 imported games are read again" in said
    assert "kept as a revision: tables 1, 2, 3, 4, 5, 6, 7, 8.\n8 of the 9 games were changed." in said
    api = embedded.start().client(embedded.token("ada"))
    assert "read again" not in embedded.log.read_text()

    def listed(path):
        return ok(api.get(path))["results"]

    def record(table):
        return ok(api.get(f"tables/{table}/record/"))

    assert (moves_in(record(1)), moves_in(record(4))) == (["reenter", "leave"], ["swap"])
    assert [row["causes"] for row in listed("eliminations/") if row["table"] == "2"] == [["lowest"], []]
    assert record(2)["deals"][0]["shown"] == {"Åsa": "mask"}
    assert ok(api.get("tables/8/"))["deals"] == 1
    # The twin's sheet never said who went out, so it is now read as far as that.
    for sheet in (each for each in SENT if each not in (None, SHEETS["twin"])):
        assert outcomes(ok(api.post("imports/", content=sheet.encode()))) == ["duplicate"]

    (before,) = listed("tables/1/revisions/")
    assert (moves_in(before["record"]).count("stand"), before["replaced_by"]) == (8, None)
    assert listed("tables/9/revisions/") == []

    ok(api.post(f"activity/{listed('activity/')[0]['id']}/undo/"))
    assert record(7)["deals"] == records(SHEETS["removed"])[0]["deals"]

    paths = ["stats/players/", "stats/variants/", "stats/cards/", "stats/seats/", "deals/", "swaps/", "eliminations/"]
    figures = list(map(listed, paths))
    assert "all agree" in embedded.run("verify_history").stdout
    embedded.run("rebuild_history")
    assert list(map(listed, paths)) == figures


@pytest.mark.processes
def test_what_an_upgrade_changed_can_be_brought_back_and_stops_no_undo(embedded, upgraded):
    shutil.copytree(upgraded[0], embedded.home)
    api = embedded.start().client(embedded.token("ada"))
    old = json.loads(gzip.decompress((STORED / f"{NAME}.export.json.gz").read_bytes()))

    def undo(actions):
        for action in actions:
            ok(api.post(f"activity/{action['id']}/undo/"))

    earlier = ok(api.get("activity/"))["results"]
    for table in (1, 2, 3, 4):
        ok(api.post(f"tables/{table}/revisions/1/restore/"))
        assert moves_in(ok(api.get(f"tables/{table}/record/"))) == moves_in(old[table - 1])
    undo(ok(api.get("activity/"))["results"][:4])
    undo(earlier)

    assert ok(api.get("tables/"))["results"] == []


def test_an_old_export_does_not_bring_it_back(ada):
    old = json.loads(gzip.decompress((STORED / f"{NAME}.export.json.gz").read_bytes()))

    ada.upload(*old)

    for record, sheet in zip(ada.exported(), filter(None, SENT), strict=True):
        if sheet is SHEETS["twin"]:
            assert record["deals"][0]["out"] == ["Åsa", "Bo"]
        else:
            assert (moves_in(record), outcomes(send(ada, sheet))) == (moves_in(records(sheet)[0]), ["duplicate"])


def test_an_old_club_archive_does_not_bring_it_back(ada):
    call_command("import_club", STORED / f"{NAME}.club.zip", user="ada")

    assert list(map(moves_in, ada.exported())) == [["?"] * 3, ["reenter", "leave"]]
    assert outcomes(send(ada, SHEETS["only marks"], club="visby")) == ["duplicate"]
