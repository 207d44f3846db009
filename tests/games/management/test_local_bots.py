"""Scripts and classes from local files, in every command that takes a bot."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.support.bots import CRASHES, LOOPS, script, threshold_script
from tests.support.networks import threshold_network
from tests.support.playing import random_record
from tests.support.servers import wait_until

CLASSES = """
from games.bots.bot import Bot
from helper import HIGHEST

class Five(Bot):
    def choose(self, view, rng):
        low = "swap" in view.legal and (view.low_harlequin or view.card <= HIGHEST)
        return "swap" if low else view.passive

class Crashes(Bot):
    def choose(self, view, rng):
        print("thinking")
        return {}[view.card]
"""
DEAL = {"cards": {"A": "3", "B": "?", "C": "9"}, "moves": [{"player": name, "move": "stand"} for name in "ABC"]}


@pytest.fixture
def kille(embedded):
    files = {
        "five.py": threshold_script(5),
        "crash.py": CRASHES,
        "loop.py": LOOPS,
        "bots.py": CLASSES,
        "helper.py": "HIGHEST = '5'",
        "policy.json": '{"swap": [{"up_to": "5"}]}',
        "game.json": json.dumps({"players": list("ABC"), "deals": [DEAL]}),
    }
    for name, text in files.items():
        (embedded.folder / name).write_text(text)
    return embedded


def figures(done, *names):
    result = json.loads(done.stdout)
    return [result[name] for name in names]


def test_a_file_plays_as_its_twin_in_each_command_and_no_database_is_made(kille):
    def results(name, jobs):
        same = ["--seed", "fixed", "--jobs", jobs, "--json"]
        compared = kille.run("compare", name, "always-swap", "--table-size", 3, "--games", 240, *same)
        rules = kille.run(
            "compare_rules", "--change", '{"ante": "per_deal"}', "--bots", f"{name},random,random", "--games", 40, *same
        )
        return [
            figures(compared, "difference", "ci95", "faults"),
            figures(rules, "results"),
            figures(kille.run("best_response", name, "--json"), "gain", "method"),
        ]

    assert results("five.py", 2) == results("bots.py:Five", 2) == results("threshold-5", 1)
    assert not kille.home.exists()


@pytest.mark.parametrize(
    ("bot", "line"), [("crash.py", '"crash.py", line 3'), ("bots.py:Crashes", '"bots.py", line 13')]
)
@pytest.mark.parametrize(
    "command",
    [
        "compare BOT random --table-size 3 --games 30",
        "compare_rules --change {} --bots BOT,random,random --games 30",
        "run_tournament --bots BOT,random,random --games 30",
        "best_response BOT",
    ],
)
def test_each_distinct_fault_is_printed_once_beside_a_clean_result(kille, bot, line, command):
    done = kille.run(*command.replace("BOT", bot).split(), "--json")

    assert (done.stderr.count("Traceback"), done.stderr.count(line), done.stderr.count('"legal":[')) == (1, 1, 1)
    assert json.loads(done.stdout)


def test_an_endless_loop_does_not_hang_a_comparison(kille):
    done = kille.run("compare", "loop.py", "threshold-5", "--games", 12, "--jobs", 1, "--json")

    assert done.stderr.count("loop.py ran out of time") == 1
    assert figures(done, "games") == [12]


def test_a_local_tournament_makes_no_public_player_and_a_changed_file_is_a_new_version(kille):
    def standings(bots):
        done = kille.run("run_tournament", "--bots", bots, "--games", 40, "--seed", "fixed", "--json")
        return [row["mean_net"] for row in json.loads(done.stdout)["results"]]

    assert standings("five.py,bots.py:Five,policy.json,random") == standings("threshold-5," * 3 + "random")
    for name in ("five.py", "bots.py"):
        with (kille.folder / name).open("a") as file:
            file.write("# Changed.\n")
    standings("five.py,bots.py:Five,policy.json,random")

    with closing(sqlite3.connect(kille.home / "kille.sqlite3")) as database:
        rows = database.execute("SELECT name, kind, private, version FROM games_player WHERE space_id != 0")
        assert sorted(rows) == [("bots:Five", "local", 1, 2), ("five", "script", 1, 2), ("policy", "policy", 1, 1)]
    without_its_file = kille.run("run_tournament", "--bots", "local.botsfive,random,random", "--games", 3, check=False)
    assert "plays only when that file is named" in without_its_file.stderr


def test_a_servers_workers_leave_a_local_class_to_its_command(kille):
    api = kille.start().client()
    wait_until(lambda: api.get(f"{kille.url}/readyz").is_success, "the worker to be looking for work")

    done = kille.run("run_tournament", "--bots", "bots.py:Five,random,random", "--games", 4500, "--jobs", 1, "--json")
    assert figures(done, "games") == [4500]
    assert "Batch" not in kille.log.read_text()


@pytest.mark.parametrize("bot", ["five.py", "bots.py:Five", "policy.json", "threshold-5"])
def test_ask_shows_the_view_and_the_answer(kille, bot):
    view, answer = kille.run("ask", bot, "game.json", "--at", 4).stdout.removeprefix("The view:").split("The answer: ")

    assert (json.loads(view)["card"], "random" in json.loads(view), answer) == ("3", bot == "five.py", "swap\n")


def test_ask_repeats_a_fault_from_its_view(kille):
    (kille.folder / "rare.py").write_text(script("assert view['random'] < 0.9\nreturn view['passive']"))
    view = kille.run("compare", "rare.py", "random", "--games", 60, "--seed", "s").stderr.split("Its view was:\n")[1]
    (kille.folder / "view.json").write_text(view.splitlines()[0])

    done = kille.run("ask", "rare.py", "view.json", check=False)
    assert (done.returncode, '"rare.py", line 2' in done.stdout) == (1, True)


def test_ask_takes_a_game_of_tricks_from_a_file_of_several(kille):
    records = [random_record(1), random_record(2, variant="krypkille")]
    (kille.folder / "games.ndjson").write_text("\n".join(map(json.dumps, records)))

    assert '"to_beat": null' in kille.run("ask", "creeper", "games.ndjson", "--record", 2, "--at", 4).stdout


@pytest.mark.parametrize(
    ("arguments", "files", "words"),
    [
        ("compare no.py random", {}, "cannot read no.py"),
        ("compare a.py random", {"a.py": "x = 1\ndef choose(view)"}, "a.py: The script does not load. Line 2: Syntax"),
        ("compare bots.py random", {}, "name it as bots.py:Five"),
        ("compare bots.py:Fiv random", {}, "It has Five, Crashes."),
        ("compare a.py:A random", {"a.py": "\nimport nothing"}, "a.py does not load. Line 2: ModuleNotFoundError"),
        ("compare a.py:A random", {"a.py": "x = ("}, "SyntaxError: '(' was never closed (a.py, line 1)"),
        ("compare bots.py:Five creeper --variant krypkille", {}, "does not play Krypkille"),
        ("run_tournament --bots five.py,five.json,random --games 3", {"five.json": '{"swap": []}'}, "another name"),
        ("ask five.py game.json --at 3", {}, "event 3 is no choice. The nearest are 4, 5, 6"),
        ("ask five.py game.json --at 5", {}, "does not give what that player was dealt"),
        ("ask five.py game.json --record 2", {}, "has no record 2"),
        ("ask creeper game.json --at 4", {}, "does not play one-card Kille"),
        ("ask random v.json", {"v.json": '{"legal": ["stand"]}'}, "only a script"),
    ],
)
def test_a_mistake_gets_one_line(kille, arguments, files, words):
    for name, text in files.items():
        (kille.folder / name).write_text(text)

    done = kille.run(*arguments.split(), check=False)
    assert (done.returncode, words in done.stderr.splitlines()[-1], "Traceback" in done.stderr) == (1, True, False), (
        done.stderr
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_script_is_read_as_editors_on_windows_save_it(kille, encoding):
    text = "# Åsas bot\n" + script("print('Å')\nreturn 'swap'")
    (kille.folder / "åsa.py").write_text(text, encoding=encoding, newline="\r\n")

    assert kille.run("ask", "åsa.py", "game.json", "--at", 4).stdout.endswith("It printed:\n  Å\nThe answer: swap\n")


def test_a_folder_and_a_network_are_stored_under_their_names(kille):
    (kille.folder / "many").mkdir()
    (kille.folder / "many/bot.py").write_text("from five import choose")
    (kille.folder / "many/five.py").write_text(threshold_script(5))
    (kille.folder / "net.safetensors").write_bytes(threshold_network())

    done = kille.run("run_tournament", "--bots", "many/,net.safetensors,random", "--games", 6, "--jobs", 1, "--json")
    rows = json.loads(done.stdout)["results"]
    assert {row["player"]: row["faults"] for row in rows} == {"local.many": 0, "local.net": 0, "random": 0}
