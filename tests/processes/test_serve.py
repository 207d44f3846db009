import os
import re
import signal
import socket
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import httpx
import pytest

from tests.support.servers import wait_until
from tests.support.service import ok, wait_for_tournament

pytestmark = pytest.mark.processes


def does_the_main_job(service):
    """On a first run: log in as the admin, schedule a tournament, read its standings, and replay one of its tables."""
    service.start(demo=True)
    username, password = re.search(r"User: (\S+) +Password: (\S+)", service.log.read_text()).groups()
    api = service.client(
        ok(service.client().post("auth/login/", json={"username": username, "password": password}))["token"]
    )
    starts_at = datetime.now(UTC) + timedelta(seconds=1)
    made = ok(
        api.post(
            "tournaments/",
            json={
                "name": "Cup",
                "entrants": ["random", "counter", "threshold-5"],
                "games": 30,
                "starts_at": starts_at.isoformat(),
            },
        )
    )

    ended = wait_for_tournament(api, made["id"])
    assert (ended["status"], datetime.fromisoformat(ended["started_at"]) >= starts_at) == ("finished", True)
    assert [row["games"] for row in ok(api.get(f"tournaments/{made['id']}/standings/"))["results"]] == [30] * 3
    table = ok(api.get("tables/", params={"tournament": made["id"]}))["results"][0]
    states = [ok(api.get(f"tables/{table['id']}/state/", params={"at": at})) for at in range(1, table["seq"] + 1)]
    assert [state["finished"] for state in states] == [False] * (table["seq"] - 1) + [True]
    assert ok(api.post("replay/", json=ok(api.get(f"tables/{table['id']}/record/"))))["winner"] == table["winner"]
    assert wait_for_tournament(api, ok(api.get("tournaments/"))["results"][-1]["id"])["name"] == "Demo league"

    for page in ("/", "/admin/login/", "/api/v1/docs/"):
        files = re.findall(r'(?:src|href)="([^"]+\.(?:css|js))"', api.get(service.url + page).text)
        assert files
        assert [api.get(service.url + file).status_code for file in files] == [200] * len(files)


def test_serve_does_the_main_job_and_stops_all_its_children(embedded):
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
    embedded.run("migrate", "auth")
    assert "is copied to" in embedded.run("export_games").stderr
    (copy,) = embedded.home.glob("kille.before-*.sqlite3")
    with closing(sqlite3.connect(copy)) as database:
        assert {app for (app,) in database.execute("SELECT app FROM django_migrations")} == {"auth", "contenttypes"}

    with closing(sqlite3.connect(embedded.home / "kille.sqlite3")) as database, database:
        database.execute(
            "INSERT INTO django_migrations (app, name, applied) VALUES ('games', '9999_later', '2999-01-01')"
        )
    done = embedded.run("serve", "--port", 0, check=False)
    assert (done.returncode, "newer version" in done.stderr) == (1, True)
