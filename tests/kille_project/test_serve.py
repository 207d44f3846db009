import os
import signal
import socket
import sqlite3
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import httpx
import pytest

from tests.support.first_run import does_the_main_job
from tests.support.release import open_stored
from tests.support.servers import wait_until
from tests.support.service import ok

pytestmark = pytest.mark.processes


def test_serve_does_the_main_job_and_stops_all_its_children(embedded):
    embedded.migrates_itself = True
    does_the_main_job(embedded)
    embedded.process.send_signal(signal.SIGTERM)
    assert embedded.process.wait(60) == 0
    wait_until(lambda: not embedded.pids(), "the children to go", seconds=20)

    embedded.start(demo=True)
    assert "Password" not in embedded.log.read_text()
    assert len(ok(embedded.client().get("tournaments/"))["results"]) == 2
    wait_until(lambda: httpx.get(f"{embedded.url}/readyz", trust_env=False).is_success, "the worker")
    os.killpg(embedded.process.pid, signal.SIGINT)
    assert embedded.process.wait(60) == 0
    wait_until(lambda: not embedded.pids(), "the children to go", seconds=20)
    assert "Traceback" not in embedded.log.read_text()


def test_a_port_that_is_taken_is_said_plainly(embedded):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = embedded.run("serve", "--port", port, check=False)

    assert (done.returncode, done.stderr) == (1, f"error: port {port} is already in use; choose another with --port\n")


def test_an_older_database_is_copied_aside_and_a_newer_one_refused(embedded):
    open_stored(embedded, "format-9")
    assert "is copied to" in embedded.run("export_games").stderr
    (copy,) = embedded.home.glob("kille.before-*.sqlite3")
    with closing(sqlite3.connect(copy)) as database:
        newest = database.execute("SELECT max(name) FROM django_migrations WHERE app = 'games'").fetchone()
    assert newest == ("0030_own_packs",)

    with closing(sqlite3.connect(embedded.home / "kille.sqlite3")) as database, database:
        database.execute(
            "INSERT INTO django_migrations (app, name, applied) VALUES ('games', '9999_later', '2999-01-01')"
        )
    done = embedded.run("serve", "--port", 0, check=False)
    assert (done.returncode, "newer version" in done.stderr) == (1, True)


def test_under_nohup_with_few_open_files_it_outlives_a_hangup_and_has_room_for_its_waiters(embedded):
    embedded.token("ada")
    embedded.program = ("sh", "-c", 'ulimit -Sn 256; exec nohup "$@"', "sh", *embedded.program)
    embedded.start()
    wait_until(lambda: httpx.get(f"{embedded.url}/readyz", trust_env=False).is_success, "the worker")
    before, cursor = embedded.pids(), ok(embedded.client().get("changes/"))["cursor"]
    os.killpg(embedded.process.pid, signal.SIGHUP)

    with ExitStack() as opened:
        waiters = [opened.enter_context(closing(HTTPConnection("127.0.0.1", embedded.port))) for _ in range(200)]
        for waiter in waiters:
            waiter.request("GET", f"/api/v1/changes/?wait=2&after={cursor}")
        assert [waiter.getresponse().status for waiter in waiters] == [200] * 200
    assert embedded.pids() == before
