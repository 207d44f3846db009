"""Whatever happens to the workers, the broker or the database, tournaments and experiments end as if undisturbed."""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress

import httpx
import psycopg
import pytest

from tests.support.servers import PostgreSQL, Redis, wait_until
from tests.support.service import CHECKOUT, Service, ok, wait_for_tournament

pytestmark = pytest.mark.processes

BOTS = ["random", "threshold-5", "threshold-8", "always-swap", "always-stand", "random", "threshold-2"]
GAMES = 996
EXPERIMENT = {"kind": "bots", "a": "threshold-5", "b": "threshold-6", "games": 2490, "seed": "fixed"}
UNRELIABLE = {
    "DJANGO_SETTINGS_MODULE": "tests.support.unreliable_broker",
    "PYTHONPATH": str(CHECKOUT),
    "KILLE_LEASE_SECONDS": "3",
}


def games_in(export):
    return sorted(json.dumps([record["players"], record["deals"]]) for record in map(json.loads, export.splitlines()))


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    service = Service(tmp_path_factory.mktemp("undisturbed"))
    standings = service.run(
        "run_tournament", "--bots", ",".join(BOTS), "--games", GAMES, "--table-size", 6, "--seed", "fixed", "--json"
    ).stdout
    compared = service.run("compare", "threshold-5", "threshold-6", "--games", 2490, "--seed", "fixed", "--json").stdout
    return json.loads(standings), games_in(service.run("export_games").stdout), json.loads(compared)


class Trial:
    def __init__(self, service, undisturbed):
        self.service, self.undisturbed = service.start(), undisturbed
        self.api = service.client(service.token("boss", staff=True))

    def query(self, sql):
        url = self.service.environment.get("DATABASE_URL")
        with closing(
            psycopg.connect(url) if url else sqlite3.connect(self.service.home / "kille.sqlite3", timeout=60)
        ) as database:
            return database.execute(sql).fetchone()[0]

    def survives(self, fault):
        """Bring the fault about while a worker is in a batch."""
        made = ok(
            self.api.post(
                "tournaments/",
                json={"name": "Trial", "entrants": BOTS, "games": GAMES, "table_size": 6, "seed": "fixed"},
            )
        )
        claimed = f"SELECT count(*) FROM tournaments_tournament WHERE id = {made['id']} AND worked_at IS NOT NULL"
        wait_until(lambda: self.query(claimed), "a batch to be claimed")
        experiment = f"experiments/{ok(self.api.post('experiments/', json=EXPERIMENT))['id']}/"
        fault()

        assert wait_for_tournament(self.api, made["id"])["status"] == "finished"
        wait_until(lambda: ok(self.api.get(experiment))["ended_at"], "the experiment to end")
        standings = ok(self.api.get(f"tournaments/{made['id']}/standings/"))
        assert (
            standings,
            games_in(self.api.get("exports/records.ndjson", params={"tournament": made["id"]}).raise_for_status().text),
            ok(self.api.get(experiment))["result"],
        ) == self.undisturbed
        assert ok(self.api.get("stats/variants/", params={"tournament": made["id"]}))["results"][0]["games"] == GAMES

    def kill_workers(self):
        for pid in self.service.pids(" worker "):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)

    def survives_every_fault_of_workers_and_tasks(self):
        switch, lost = self.service.home / "broker-fault", self.service.home / "lose.log"
        switch.write_text("double")
        self.survives(self.kill_workers)
        assert "tasks.work" in (self.service.home / "double.log").read_text()

        def send_again():
            switch.write_text("lose")
            wait_until(lambda: lost.exists() and "tasks." in lost.read_text(), "a task to be lost")
            switch.unlink()

        switch.unlink()
        self.survives(send_again)


def test_on_the_embedded_default(tmp_path, undisturbed):
    with Service(tmp_path, **UNRELIABLE) as service:
        trial = Trial(service, undisturbed)
        trial.survives_every_fault_of_workers_and_tasks()

        def restart_everything():
            """The database and the broker live inside the processes here. The broker comes back empty."""
            service.kill()
            shutil.rmtree(service.home / "broker")
            service.start(port=service.port)

        trial.survives(restart_everything)


def test_on_postgresql_and_redis(tmp_path, undisturbed):
    with (
        PostgreSQL() as database,
        Redis() as broker,
        Service(tmp_path, DATABASE_URL=database.new_database(), CELERY_BROKER_URL=broker.url, **UNRELIABLE) as service,
    ):
        trial = Trial(service, undisturbed)
        trial.survives_every_fault_of_workers_and_tasks()

        def status(path):
            return httpx.get(service.url + path, timeout=60, trust_env=False).status_code

        def restart_broker():
            broker.stop()
            assert ok(trial.api.post("tables/", json={"seats": ["random"] * 3}))["status"] == "finished"
            wait_until(lambda: status("/readyz") == 503, "readiness to notice")
            broker.start()

        def restart_database():
            database.stop()
            assert trial.api.get("tables/").json()["errors"][0]["code"] == "database_unavailable"
            database.start()

        trial.survives(restart_broker)
        trial.survives(restart_database)
        wait_until(lambda: status("/readyz") == 200, "readiness")
        assert "fixed" not in service.log.read_text()

        celery = [sys.executable, "-m", "celery", "--quiet", "--app", "kille_project"]
        more = [
            subprocess.Popen([*celery, *role], env=service.environment, stderr=subprocess.DEVNULL)
            for role in (["beat"], ["worker", "--concurrency=3", "--hostname=more", "--without-mingle"])
        ]
        try:
            wait_until(
                lambda: (
                    len(
                        subprocess.run(
                            ["pgrep", "-P", str(more[1].pid)], capture_output=True, check=False
                        ).stdout.split()
                    )
                    >= 3
                ),
                "more workers",
            )
            trial.survives(lambda: None)
        finally:
            for process in more:
                process.terminate()
                process.wait()
