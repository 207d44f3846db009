"""The OpenAPI document against the running service."""

import os
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from tests.support.cases import CASES
from tests.support.service import Service, migrated_database, ok, wait_for_tournament

pytestmark = pytest.mark.processes

TOOLS = Path(sys.executable).parent


def run(*command, cwd):
    environment = {**os.environ, "PATH": f"{TOOLS}{os.pathsep}{os.environ['PATH']}", "no_proxy": "*"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def stocked(request, tmp_path_factory):
    """A running service with a little of everything, and a staff token."""
    database = (
        {"DATABASE_URL": migrated_database(request.getfixturevalue("postgresql"))}
        if request.param == "postgresql"
        else {}
    )
    with Service(
        tmp_path_factory.mktemp("contract"), KILLE_REQUESTS_A_MINUTE="0", KILLE_OPEN_SIGNUP="1", **database
    ) as service:
        service.start()
        service.key = service.token("boss", staff=True)
        api = service.client(service.key)
        ok(api.post("imports/", content=(CASES / "records.ndjson").read_bytes()))
        league = {"name": "Cup", "entrants": ["random"] * 7, "games": 20, "table_size": 3, "pairing": "knockout"}
        ok(api.post("schedules/", json={**league, "cron": "0 0 1 1 *"}))
        ok(api.post("clubs/", json={"name": "Visby"}))
        ok(api.post("seasons/", json={"club": "visby", "name": "Term", "kind": "bots", "games": 3}))
        wait_for_tournament(api, ok(api.post("tournaments/", json=league))["id"])
        yield service


@pytest.mark.parametrize("stocked", ["sqlite"], indirect=True)
def test_a_generated_client_lists_history_and_plays_a_game(stocked, tmp_path, monkeypatch):
    said = run(
        "openapi-python-client",
        "generate",
        f"--url={stocked.url}/api/v1/schema/",
        "--meta=none",
        "--output-path=kille_client",
        cwd=tmp_path,
    )
    # The generator knows no NDJSON, xlsx, Parquet or zip, and gives those exports as plain bytes.
    unparsed = re.findall(r"WARNING parsing \w+ /api/v1/(\S+)|Unable to", said)
    assert {re.findall(r"\w+", path)[-1] for path in unparsed} == {"ndjson", "xlsx", "parquet", "export"}, said
    monkeypatch.syspath_prepend(tmp_path)
    models = import_module("kille_client.models")
    client = import_module("kille_client").AuthenticatedClient(
        stocked.url, stocked.key, prefix="Token", httpx_args={"trust_env": False}
    )

    def call(operation, *arguments, **options):
        return import_module(f"kille_client.api.{operation}").sync(*arguments, client=client, **options)

    assert call("eliminations.list_eliminations", player="boss.ada", page_size=2).results[0].name == "Ada"
    assert len(call("tournaments.get_standings", "1").results) == 7
    me = call("players.create_player", body=models.NewPlayerRequest(name="Me"))
    table = call("tables.open_table", body=models.NewTableRequest(seats=[me.slug, "random", "counter"]))
    while turns := call("turns.list_turns").results:
        assert isinstance(turns[0].state, models.OneCardSnapshot)
        call(
            "tables.make_move",
            table.id,
            body=models.NewMoveRequest(seat=turns[0].seat, move=turns[0].legal_moves[0], after=turns[0].after),
        )
    assert isinstance(call("tables.list_events", table.id).results[-1], models.GameEndedEvent)
    assert call("tables.list_tables").results[0].status == "finished"


def test_schemathesis_finds_no_500_and_no_reply_outside_the_schema(stocked, tmp_path):
    (tmp_path / "schemathesis.toml").write_text('[parameters]\n"path.id" = "1"\n"query.wait" = 0\n')
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    run(
        "schemathesis",
        "run",
        f"{stocked.url}/api/v1/schema/",
        f"--header=Authorization: Token {stocked.key}",
        f"--checks={checks}",
        # A made-up address must never be called.
        "--exclude-operation-id=create_webhook",
        "--exclude-operation-id=change_webhook",
        "--phases=fuzzing",
        # Each database gets examples of its own.
        "--max-examples=2",
        f"--seed={1 + ('DATABASE_URL' in stocked.environment)}",
        "--generation-database=none",
        "--suppress-health-check=all",
        "--request-timeout=90",
        cwd=tmp_path,
    )
