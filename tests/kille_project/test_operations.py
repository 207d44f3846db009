"""What the operator's guide tells an admin to do."""

import re
import subprocess

import pytest

from tests.support.cases import CASES
from tests.support.servers import postgresql_program
from tests.support.service import Service, ok, wait_for_tournament

pytestmark = pytest.mark.processes

PATHS = [
    "me/",
    "variants/",
    "players/ada.mine/",
    "tables/",
    "swaps/",
    "stats/players/",
    "tournaments/",
    "tournaments/1/standings/",
    "schedules/",
    "turns/",
    "changes/",
]


def everything(api):
    """But for deadlines, since the clocks are given back the time for which the service was down."""
    replies = (api.get(path).raise_for_status().text for path in [*PATHS, "exports/records.ndjson"])
    return [re.sub(r'"deadline":"[^"]+"', "", reply) for reply in replies]


def test_everything_survives_a_backup_a_move_to_postgresql_and_its_backup(tmp_path, postgresql):
    league = {"name": "Cup", "entrants": ["ada.mine", "random", "counter"], "games": 9}
    with Service(tmp_path / "first") as first:
        token = first.start().token("ada", staff=True)
        api, port = first.client(token), first.port
        ok(api.post("players/", json={"name": "Mine", "policy": {"swap": [{"up_to": "4"}]}}))
        ok(api.post("variants/", json={"name": "Höga \\ insatser", "rules": {"stake": 100}}))
        ok(api.post("schedules/", json={**league, "cron": "0 0 29 2 *"}))
        wait_for_tournament(api, ok(api.post("tournaments/", json=league))["id"])
        ok(api.post("imports/", content=(CASES / "scoresheet.csv").read_bytes()))
        ok(api.post("tables/", json={"seats": ["ada.asa", "random", "random"], "move_seconds": 3600}))
        removed = ok(api.post("imports/", json={"players": ["A", "B", "C"], "deals": []}))["results"][0]["table"]
        api.delete(f"tables/{removed}/")
        before, cursor = everything(api), ok(api.get("changes/"))["cursor"]
        first.run("backup", tmp_path / "backup")
        assert "in use" in first.run("restore", tmp_path / "backup", check=False).stderr

    def plays_on(service):
        assert everything(service.start(port=port).client(token)) == before
        (turn,) = ok(api.get("turns/"))["results"]
        ok(api.post(f"tables/{turn['table']}/moves/", json={"seat": 0, "move": "swap", "after": turn["after"]}))
        new = ok(api.post("tables/", json={"seats": ["random"] * 3}))["id"]
        assert int(new) > int(removed)
        assert ok(api.get("changes/", params={"after": cursor}))["results"][-1]["ids"] == [new]

    with Service(tmp_path / "restored") as restored:
        whole = (tmp_path / "backup").read_bytes()
        (tmp_path / "damaged").write_bytes(whole[: len(whole) // 2].ljust(len(whole), b"\0"))
        assert restored.run("restore", tmp_path / "damaged", check=False).stderr.count("\n") == 1
        restored.run("restore", tmp_path / "backup")
        plays_on(restored)

    moved, again = postgresql.new_database(), postgresql.new_database()
    Service(tmp_path / "moved", DATABASE_URL=moved).run("restore", tmp_path / "backup")
    subprocess.run([postgresql_program("pg_dump"), "--format=custom", f"--file={tmp_path}/dump", moved], check=True)
    subprocess.run([postgresql_program("pg_restore"), "--no-owner", f"--dbname={again}", tmp_path / "dump"], check=True)
    with Service(tmp_path / "again", DATABASE_URL=again) as restored:
        plays_on(restored)


def test_behind_a_tls_proxy_the_deployment_check_is_clean(tmp_path):
    service = Service(tmp_path, KILLE_TLS_PROXY="1", ALLOWED_HOSTS="kille.example")

    assert "no issues" in service.run("check", "--deploy", "--fail-level=WARNING").stdout


def test_reads_and_live_moves_succeed_while_a_large_tournament_writes_and_the_log_keeps_secrets(service):
    service.environment["KILLE_LOG_LEVEL"] = "INFO"
    token = service.start().token("ada", staff=True)
    api = service.client(token)
    ok(api.post("players/", json={"name": "Me"}))
    large = ok(
        api.post(
            "tournaments/", json={"name": "Large", "entrants": ["random"] * 6, "games": 2_000_000, "seed": "hush-hush"}
        )
    )
    begun = wait_for_tournament(api, large["id"], lambda found: found["games_played"])

    moves = 0
    while moves < 20 or ok(api.get(f"tournaments/{large['id']}/"))["games_played"] < begun["games_played"] + 600:
        if not (turns := ok(api.get("turns/"))["results"]):
            ok(api.post("tables/", json={"seats": ["ada.me", "random", "random"]}))
        for turn in turns:
            ok(
                api.post(
                    f"tables/{turn['table']}/moves/",
                    json={"seat": 0, "move": turn["legal_moves"][0], "after": turn["after"]},
                )
            )
            ok(api.get("stats/players/"))
            moves += 1
    assert ok(api.post(f"tournaments/{large['id']}/cancel/"))["status"] == "cancelled"
    log = service.log.read_text()
    assert " INFO " in log
    assert not re.search(f"{token}|hush-hush|harlequin|cuckoo|Traceback", log)
