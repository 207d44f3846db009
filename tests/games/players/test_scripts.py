"""Uploaded scripts and private bots, over the API."""

import pytest
from django.test import Client

from games.bots.scripts.starters import starter
from games.live import clocks
from games.players.faults import MOST_AT_A_TABLE, MOST_OF_A_KIND
from games.players.models import Fault
from games.rules.registry import GAMES
from games.tables.api import analysis
from games.tables.models import Table
from tests.support.bots import AT_RANDOM, CRASHES, LOOPS, STANDS, script, threshold_script
from tests.support.live import quiet_seed
from tests.support.playing import random_record
from tests.support.servers import wait_until
from tests.support.service import ok
from tests.support.tournaments import run

pytestmark = pytest.mark.usefixtures("published")


def upload(api, text, name="Mine", **fields):
    return api.create("players/", {"name": name, "script": text, **fields})


def seeded_table(api, seats, seed):
    table = api.create("tables/", {"seats": [*seats[:-1], None]})["id"]
    Table.objects.unscoped().filter(pk=table).update(seed=seed)
    api.post(f"tables/{table}/join/", {"player": seats[-1]})
    return f"tables/{table}/"


@pytest.mark.parametrize("game", GAMES)
def test_a_starter_passes_its_trial(ada, game):
    made = upload(ada, starter(game), games=[game])

    assert (made["kind"], made["private"], made["version"], made["games"]) == ("script", True, 1, [game])
    assert [(each["game"], each["moves"] > 0, each["faults"]) for each in made["trial"]] == [(game, True, [])]


def test_a_script_that_does_not_load_is_refused_and_nothing_is_stored(ada):
    error = ada.error("POST", "players/", {"name": "Mine", "script": "x = 1\ndef choose(view)"})

    assert (error["code"], error["attr"], error["line"]) == ("invalid_script", "script", 2)
    assert "SyntaxError" in error["detail"]
    upload(ada, STANDS)
    assert ada.error("PATCH", "players/ada.mine/", {"script": "import numpy", "name": "Other"})["line"] == 1
    assert [(row["version"], row["script"]) for row in ada.all("players/ada.mine/versions/")] == [(1, STANDS)]
    assert ada.get("players/ada.mine/")["name"] == "Mine"


def test_one_that_faults_in_its_trial_is_kept_and_told(ada):
    (trial,) = upload(ada, CRASHES, games=["one_card"])["trial"]

    assert [(fault["line"], fault["count"]) for fault in trial["faults"]] == [(3, trial["moves"])]
    assert trial["forced_moves"] == trial["moves"]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"script": STANDS, "policy": {"swap": []}}, "script"),
        ({"script": STANDS, "kind": "remote"}, "script"),
        ({"kind": "script"}, "script"),
        ({"script": ""}, "script"),
        ({"script": "#" * 70_000}, "script"),
        ({"script": STANDS, "version": 3}, "version"),
        ({"private": True}, "private"),
    ],
    ids=range(7),
)
def test_bad_bots_are_refused(ada, body, field):
    assert ada.error("POST", "players/", {"name": "Mine", **body})["attr"] == field
    assert ada.all("players/", owner="ada") == []


def test_only_a_changed_script_is_a_new_version_and_each_can_still_play(ada):
    upload(ada, threshold_script(5))

    assert ada.patch("players/ada.mine/", {"script": threshold_script(5).replace("\n", "\r\n")})["version"] == 1
    assert ada.patch("players/ada.mine/", {"script": AT_RANDOM})["version"] == 2
    assert [row["script"] for row in ada.all("players/ada.mine/versions/")] == [AT_RANDOM, threshold_script(5)]
    assert ada.get("players/ada.mine/", version=1)["script"] == threshold_script(5)
    own = ada.get(seeded_table(ada, ["ada.mine@1", "ada.mine", "counter"], "seed") + "record/")
    twins = ada.get(seeded_table(ada, ["threshold-5", "random", "counter"], "seed") + "record/")
    assert [[move["move"] for move in deal["moves"]] for deal in own["deals"]] == [
        [move["move"] for move in deal["moves"]] for deal in twins["deals"]
    ]


@pytest.mark.parametrize("private", [True, False])
def test_only_its_owner_and_staff_read_a_script(anybody, bo, ada, staff, private):
    upload(ada, STANDS, private=private)
    readers = (anybody, bo, ada, staff)

    assert ["script" in api.send("GET", "players/ada.mine/").json() for api in readers] == [False, False, True, True]
    assert ["trial" in api.send("GET", "players/ada.mine/").json() for api in readers] == [False, False, True, False]
    assert [bool(api.all("players/", owner="ada")) for api in readers] == [not private, not private, True, True]


def test_a_bot_that_is_made_private_after_a_public_tournament_has_its_play_charted_no_more(ada, bo):
    ada.create("players/", {"name": "Data", "policy": {"swap": [{"up_to": "5"}]}, "private": False})
    run(["ada.data"] * 3, games=3)

    def charted(api):
        return bool(api.all("stats/players/", player="ada.data")[0]["swaps"])

    assert (charted(ada), charted(bo)) == (True, True)
    ada.patch("players/ada.data/", {"private": True})
    assert (charted(ada), charted(bo)) == (True, False)


def test_a_fault_at_a_live_table_waits_until_its_deal_is_public(ada):
    upload(ada, CRASHES, games=["one_card"])
    ada.create("players/", {"name": "Me"})
    path = seeded_table(ada, ["ada.mine", "ada.me", "always-stand"], quiet_seed())
    browser = Client()
    browser.force_login(ada.user)

    assert (Fault.objects.count(), ada.all("players/ada.mine/faults/")) == (1, [])
    # The trial's fault is all that the page has.
    assert browser.get("/account/bots/ada.mine/").text.count("It printed") == 1
    ada.post(f"{path}moves/", {"seat": 1, "move": "stand", "after": ada.get(path)["seq"]})

    fault = ada.all("players/ada.mine/faults/")[-1]
    card = ada.get(fault["url"])["deals"][0]["cards"]["Mine"]
    assert (fault["kind"], fault["line"], fault["view"]["card"], fault["printed"]) == (
        "error",
        3,
        card,
        f"holding {card}\n",
    )
    assert ada.get(f"{path}events/")["results"][fault["seq"] - 1]["forced"] == "fault"


def test_only_a_tables_first_faults_are_kept_and_of_all_only_the_latest(ada):
    upload(ada, CRASHES)
    counts = []
    for _ in range(6):
        ada.create("tables/", {"seats": ["ada.mine", "creeper", "creeper"], "variant": "krypkille"})
        counts.append(Fault.objects.count())

    assert (counts[0], counts[-1]) == (MOST_AT_A_TABLE, MOST_OF_A_KIND)


def test_an_endless_loop_is_given_up_for_the_rest_of_a_live_game(little_fuel, ada):
    upload(ada, LOOPS, games=["krypkille"])
    ada.create("players/", {"name": "Me"})
    table = ada.create("tables/", {"seats": ["ada.mine", "ada.me", "creeper"], "variant": "krypkille"})["id"]
    for _ in range(8):
        clocks.enforce_deadlines()
        for turn in ada.all("turns/"):
            move = {"seat": 1, "move": "play", "card": turn["legal_cards"][0], "after": turn["after"]}
            ada.post(f"tables/{table}/moves/", move)

    events = ada.get(f"tables/{table}/events/")["results"]
    assert sum(event.get("forced") == "timeout" for event in events) > 5
    assert [fault.kind for fault in Fault.objects.all()] == ["timeout"] * 3


@pytest.fixture
def table(ada, monkeypatch):
    """Its odds wait for a model however busy the machine is."""
    monkeypatch.setattr(analysis, "ANALYSIS_SECONDS", 600)
    return f"tables/{ada.upload(random_record(1, size=3))['results'][0]['table']}/"


def test_as_the_model_of_odds_a_script_gives_its_twins_figures(ada, table):
    upload(ada, threshold_script(5))
    own, twin = (ada.get(f"{table}odds/", at=4, model=model) for model in ("ada.mine", "threshold-5"))

    assert own == {**twin, "model": "ada.mine", "model_forgets": True}
    assert (own["method"], own["model_faults"]) == ("exact", 0)
    assert "odds of one choice" in ada.error("GET", f"{table}review/", model="ada.mine")["detail"]


def test_a_model_that_draws_lots_is_sampled(ada, table):
    upload(ada, AT_RANDOM)
    own, twin = (ada.get(f"{table}odds/", at=4, model=model) for model in ("ada.mine", "random"))

    assert own["method"] == "sampled"
    for ours, theirs in zip(own["moves"], twin["moves"], strict=True):
        assert ours["model_plays"] == 0.5
        assert ours["out"] == pytest.approx(theirs["out"], abs=2 * (ours["error"] + theirs["error"]))


def test_a_models_errors_are_counted_and_one_that_is_too_slow_is_refused(little_fuel, ada, table):
    upload(ada, script("assert view['card'] != '5'\nreturn view['passive']"))
    upload(ada, LOOPS, name="Slow")

    assert ada.get(f"{table}odds/", at=4, model="ada.mine")["model_faults"] > 0
    assert ada.error("GET", f"{table}odds/", at=4, model="ada.slow")["code"] == "too_slow"


def test_odds_wait_only_so_long_for_a_model(ada, table, monkeypatch):
    upload(ada, STANDS)
    monkeypatch.setattr(analysis, "ANALYSIS_SECONDS", 0)

    assert ada.error("GET", f"{table}odds/", at=4, model="ada.mine")["code"] == "too_slow"


def test_a_script_takes_over_in_a_what_if_and_only_its_owner_gets_its_faults(ada, bo):
    upload(ada, CRASHES, private=False)
    deal = {"cards": {"A": "3", "B": "7", "C": "9"}, "moves": [{"player": name, "move": "stand"} for name in "ABC"]}
    table = f"tables/{ada.upload({'players': list('ABC'), 'deals': [deal]})['results'][0]['table']}/"
    body = {"at": 4, "move": "swap", "bot": "ada.mine"}

    own, others = ada.post(f"{table}what-if/", body), bo.post(f"{table}what-if/", body)
    assert "bot" in [choice["by"] for choice in own["choices"]]
    assert ([fault["line"] for fault in own["faults"]], others) == ([3], {**own, "faults": []})


def test_a_long_batch_keeps_no_clock_and_no_script_waiting(embedded):
    api = embedded.start().client(embedded.token("ada"))
    # It is quick in its trial, which has six seats.
    slow = script("len(view['paid']) == 13 and sum(range(10**6))\nreturn view['passive']")
    ok(api.post("players/", json={"name": "Slow", "script": slow, "games": ["one_card"]}))
    ok(api.post("players/", json={"name": "Me"}))
    body = {"kind": "bots", "a": "ada.slow", "b": "ada.slow", "table_size": 13, "games": 1300}
    experiment = ok(api.post("experiments/", json=body))["id"]
    table = ok(api.post("tables/", json={"seats": ["ada.me", "ada.slow", "ada.slow"], "move_seconds": 1}))["id"]

    wait_until(lambda: ok(api.get(f"tables/{table}/"))["status"] == "finished", "the game by its clocks")

    assert ok(api.get(f"experiments/{experiment}/"))["games_played"] == 0
