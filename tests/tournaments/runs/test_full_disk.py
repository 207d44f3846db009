"""A full disk makes the work wait, and is said plainly."""

import errno
import io
import json
import sqlite3
import tempfile
from datetime import timedelta

import psycopg
import pytest
from django.db import connection
from django.utils import timezone

from games.live import heartbeats
from games.live.models import Heartbeat
from games.management.commands import import_games
from games.tables import store
from tests.support.playing import random_record
from tests.support.tournaments import play_all, schedule
from tournaments import tasks
from tournaments.runs import batches, lifecycle
from tournaments.runs.models import Batch


def no_room(*_):
    """Raises the database's own error, as Django passes it on."""
    with connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            raise psycopg.errors.DiskFull
        small = sqlite3.connect(":memory:")
        small.executescript("PRAGMA max_page_count = 1; CREATE TABLE anything (at_all)")


def test_a_tournament_waits_says_why_and_goes_on(anybody, monkeypatch):
    path = f"tournaments/{schedule(['random'] * 3, games=6).pk}/"
    lifecycle.start_due()
    heartbeats.note_beat()
    with monkeypatch.context() as full:
        full.setattr(store, "add", no_room)
        for _ in range(2 * batches.MOST_ATTEMPTS):
            tasks.work()
            Batch.objects.update(leased_until=None)

    assert (anybody.get(path)["status"], anybody.get(path)["held_up"][:17]) == ("running", "The disk is full.")
    assert "The disk is full." in anybody.text(f"/{path}")
    assert anybody.get("/readyz", expect=503)["disk"] is False
    play_all()
    Heartbeat.objects.update(disk_full_at=timezone.now() - timedelta(minutes=1))
    assert (anybody.get(path)["status"], anybody.get(path)["held_up"]) == ("finished", None)
    assert anybody.get("/readyz")["disk"] is True


class FullFile(io.BytesIO):
    def write(self, _):
        raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize(
    ("where", "name", "fault"), [(store, "insert", no_room), (tempfile, "TemporaryFile", FullFile)]
)
def test_an_import_is_refused_plainly(ada, monkeypatch, tmp_path, capsys, where, name, fault):
    (file := tmp_path / "game.json").write_text(json.dumps(random_record(1)))
    monkeypatch.setattr(where, name, fault)
    monkeypatch.setattr("django.db.connections.close_all", lambda: None)

    assert ada.upload(random_record(1), expect=503)["errors"][0]["code"] == "disk_full"
    with pytest.raises(SystemExit):
        import_games.Command().run_from_argv(["kille", "import_games", str(file)])
    assert capsys.readouterr().err.endswith("error: the disk is full; make room, and run this again\n")
    assert ada.all("tables/") == ada.all("players/", owner="ada") == []
