import json
import re
import tomllib

import pytest
from django.core.management import get_commands, load_command_class

from tests.support.cases import CASES, RECORDS, RESULTS
from tests.support.service import CHECKOUT

pytestmark = pytest.mark.processes


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_replay_gives_every_worked_case_its_result_with_no_database(embedded):
    results = lines(embedded.run("replay", CASES / "records.ndjson", "--json").stdout)

    assert [{name: value for name, value in result.items() if name != "events"} for result in results] == RESULTS
    assert not list(embedded.home.glob("*.sqlite3"))


def test_replay_tells_the_other_records_when_one_is_bad(embedded):
    records = [RECORDS[0], {**RECORDS[1], "dealer": "Ada"}, RECORDS[3]]
    done = embedded.run("replay", "-", input="\n".join(map(json.dumps, records)), check=False)

    assert done.returncode == 1
    assert (
        done.stderr
        == "error: record 2, line 2, deal 1, move 1: Ada's swap is out of turn: Bo must choose stand or swap\n"
    )
    assert ("Dag goes out" in done.stdout, "Kuku står!" in done.stdout) == (True, True)


def test_bad_input_gets_one_plain_line(embedded):
    for arguments, reason in [
        ("replay nowhere.json", "No such file"),
        ("replay", "required: file"),
        ("create_token nobody", "--create"),
        ("export_games --player nobody", "--player: There is no player"),
        ("run_tournament --bots random,random,randon --games 3", "did you mean 'random'"),
        ("run_tournament --bots random,random --games 3", "3 to 200"),
        (f"run_tournament --bots random,random,{CASES / 'scoresheet.json'} --games 3", "no policy"),
    ]:
        done = embedded.run(*arguments.split(), check=False)
        assert (bool(done.returncode), done.stdout, done.stderr.count("\n")) == (True, "", 1), done.stderr
        assert reason in done.stderr


def test_games_go_in_and_out_with_no_server(embedded):
    assert "dry run" in embedded.run("import_games", "--dry-run", CASES / "records.ndjson").stdout
    assert f"{len(RECORDS)} created" in embedded.run("import_games", CASES / "records.ndjson").stdout
    table = embedded.run(
        "run_tournament", "--bots", f"{CHECKOUT / 'examples/policy.json'},random,random", "--games", 6
    ).stdout

    assert {"policy", "random", "random#2"} <= set(table.split())
    assert len(lines(embedded.run("export_games").stdout)) == len(RECORDS) + 6
    assert len(lines(embedded.run("export_games", "--player", "local.policy").stdout)) == 6
    assert "all agree" in embedded.run("verify_history").stdout
    assert len(set(embedded.run("create_token", "--create", "ada", "bo").stdout.split())) == 2


@pytest.mark.parametrize("arguments", ["--version", "version", "replay --version"])
def test_the_version_is_kille_s(embedded, arguments):
    declared = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["version"]

    assert embedded.run(*arguments.split()).stdout == f"Kille {declared}\n"


def test_the_help_has_a_line_for_each_command_that_users_need_and_django_s_still_run(embedded):
    ours = {name for name, app in get_commands().items() if app in ("kille_project", "games", "tournaments")}
    ours -= {"changepassword", "createsuperuser"}  # Django's, with our way of finding a user.

    listed = set(re.findall(r"^  (\w+) +[A-Z].+\.$", embedded.run("--help").stdout, re.MULTILINE))
    assert ours ^ listed == {"train_expert", "update_catalogues", "update_reference", "view_fields"}
    assert "showmigrations" in embedded.run("help", "--commands").stdout
    assert "0001_initial" in embedded.run("showmigrations", "games").stdout
    assert "--json" in embedded.run("help", "replay").stdout


def test_every_command_explains_its_flags(embedded):
    ours = {name: app for name, app in get_commands().items() if app in ("kille_project", "games", "tournaments")}

    assert all(
        name in load_command_class(app, name).create_parser("kille", name).format_help() for name, app in ours.items()
    )
    assert "--games" in embedded.run("run_tournament", "--help").stdout
    assert "--margin" in embedded.run("--help", "compare").stdout


def test_replay_loads_nothing_that_is_slow_to_start(embedded):
    embedded.environment["PYTHONPROFILEIMPORTTIME"] = "1"

    loaded = set(re.findall(r"\| +([\w.]+)$", embedded.run("replay", CASES / "scoresheet.csv").stderr, re.MULTILINE))
    assert "games.rules.match" in loaded
    assert not loaded & {"numpy", "celery", "rest_framework", "rich", "django.db.models", "kille_project.home"}
