"""Scripts and plug-ins in tournaments, experiments and schedules."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from games.bots.registry import installed_bots
from games.bots.supervised import MOST_TIMEOUTS
from games.players.models import BotVersion, Fault
from games.variants.models import Variant
from tests.support.bots import AT_RANDOM, CRASHES, LOOPS, STANDS, Sleeps, script, threshold_script
from tests.support.comparing import bots, finish
from tests.support.tournaments import play_all, run, schedule
from tournaments.comparing import comparison
from tournaments.runs import allowance, lifecycle
from tournaments.runs.here import play_here
from tournaments.runs.models import FUEL_A_GAME, Tournament
from tournaments.schedules import scheduling
from tournaments.schedules.models import Schedule


def upload(api, name, text, **fields):
    return api.create("players/", {"name": name, "script": text, "games": ["one_card"], **fields})["slug"]


def figures(api, tournament):
    rows = api.all(f"tournaments/{tournament.pk}/standings/")
    return [(row["mean_net"], row["win_rate"], row["faults"]) for row in rows]


@pytest.mark.parametrize("keep", ["games", "totals"])
def test_scripts_get_the_standings_and_the_games_of_their_twins(ada, keep):
    own = [upload(ada, "Five", threshold_script(5)), upload(ada, "Any", AT_RANDOM), "counter"]
    ours, theirs = (run(slugs, games=90, keep=keep) for slugs in (own, ["threshold-5", "random", "counter"]))

    assert figures(ada, ours) == figures(ada, theirs)
    moves = [
        [move["move"] for deal in ada.get(f"tournaments/{each.pk}/games/50/record/")["deals"] for move in deal["moves"]]
        for each in (ours, theirs)
    ]
    assert moves[0] == moves[1]


@pytest.mark.parametrize("keep", ["games", "totals"])
def test_a_fault_is_kept_once_with_its_count_and_leads_to_its_game(ada, monkeypatch, keep):
    monkeypatch.setattr(lifecycle, "CHOICES_A_BATCH", 100)
    tournament = run([upload(ada, "Crash", CRASHES), "random", "random"], games=30, keep=keep)

    (fault,) = ada.all("players/ada.crash/faults/")
    assert fault["count"] == max(faults for *_, faults in figures(ada, tournament))
    made = ada.post("replay/", ada.get(fault["url"]))["events"][fault["seq"] - 1]
    assert (made["seat"], made["forced"]) == (fault["view"]["seat"], "fault")

    lifecycle.remove(tournament)
    assert ada.all("players/ada.crash/faults/") == []


def test_time_outs_are_the_same_however_the_batches_are_shared_out(ada, monkeypatch, little_fuel):
    monkeypatch.setattr(lifecycle, "CHOICES_A_BATCH", 300)
    slug = upload(ada, "Loop", script("while view['card'] in ('2', '3'): pass\nreturn view['passive']"))
    tournaments = [schedule([slug, slug, "random"], games=90, keep="totals", seed="seed") for _ in range(3)]
    Tournament.objects.unscoped().update(move_fuel=10**7)

    for tournament, jobs in zip(tournaments, (1, 2), strict=False):
        list(play_here(tournament, jobs=jobs))
    lifecycle.start(tournaments[2].pk)
    play_all()

    assert figures(ada, tournaments[0]) == figures(ada, tournaments[1]) == figures(ada, tournaments[2])
    counts = {fault["count"] for fault in ada.all(f"players/{slug}/faults/")}
    assert counts == {MOST_TIMEOUTS * tournaments[0].checksums.count()}


def test_a_game_of_a_script_that_was_run_anew_for_each_move_is_refused_and_not_made_up(ada):
    slug = upload(ada, "Notes", STANDS)
    tournament = run([slug, "random", "random"], games=6, keep="totals")
    Tournament.objects.unscoped().update(fuel=0)
    # Run anew for each move this always stood, as STANDS does.
    counts = script("notes.append(1)\nreturn view['legal'][1 - len(notes) % 2]", before="notes = []\n")
    BotVersion.objects.update(script=counts)

    error = ada.error("GET", f"tournaments/{tournament.pk}/games/1/record/", expect=409)
    assert (error["code"], "run anew for each move" in error["detail"]) == ("not_repeatable", True)


def test_a_plug_in_that_sleeps_does_not_hang_a_tournament_and_staff_read_why(staff, monkeypatch):
    monkeypatch.setitem(installed_bots(), "always-swap", Sleeps())
    run(["always-swap", "random", "random"], games=60)

    (fault,) = staff.all("players/always-swap/faults/")
    assert (fault["kind"], fault["count"], "time.sleep(30)" in fault["traceback"]) == ("timeout", MOST_TIMEOUTS, True)


def test_an_experiment_gives_a_script_its_twins_result(ada):
    body = {"kind": "bots", "b": "always-swap", "games": 120, "seed": "seed", "variant": "no-reentry"}
    made = ada.create("experiments/", {**body, "a": upload(ada, "Five", threshold_script(5))})
    play_all()

    result, twin = (
        ada.get(f"experiments/{made['id']}/")["result"],
        finish(bots("threshold-5", "always-swap", games=120)),
    )
    assert (result["difference"], tuple(result["ci95"])) == (twin.difference, twin.ci95)


@pytest.mark.parametrize("kind", ["bots", "rules"])
def test_faults_in_anothers_experiment_go_to_the_bots_owner_alone(ada, bo, kind):
    slug = upload(ada, "Crash", CRASHES, private=False)
    body = {"a": slug, "b": "random"} if kind == "bots" else {"change": {}, "bots": [slug, "random", "random"]}
    own, others = (api.create("experiments/", {"kind": kind, "games": 12, **body})["id"] for api in (ada, bo))
    play_all()

    reply = bo.send("GET", f"experiments/{others}/")
    assert (list(reply.json()["result"]["faults"]), "ZeroDivision" in reply.text) == ([slug], False)
    assert {fault["url"] for fault in ada.all(f"players/{slug}/faults/")} == {
        f"http://testserver/api/v1/experiments/{own}/",
        None,
    }


def test_an_endless_loop_costs_an_experiment_only_its_few_time_outs(ada, little_fuel):
    made = ada.create("experiments/", {"kind": "bots", "a": upload(ada, "Loop", LOOPS), "b": "random", "games": 60})
    play_all()

    ended = ada.get(f"experiments/{made['id']}/")
    assert (ended["status"], ended["result"]["benched"]) == ("finished", ["ada.loop"])
    assert "ada.loop ran out of time so often that it was no longer called" in ended["result"]["text"]
    assert [(fault.count, fault.line in (2, 3)) for fault in Fault.objects.all()] == [(MOST_TIMEOUTS, True)]


def test_the_allowance_counts_fuel_and_stops_an_experiment_that_has_used_it_up(ada, settings, monkeypatch):
    slug = upload(ada, "Slow", script("sum(range(5 * 10**5))\nreturn view['passive']"))
    body = {"kind": "bots", "a": slug, "b": "random", "games": 6, "table_size": 3, "variant": "no-reentry"}
    settings.KILLE_EXPERIMENT_GAMES_A_DAY = 10_000
    first = ada.create("experiments/", body)["id"]
    play_all()
    used = ada.get(f"experiments/{first}/")["fuel"] // FUEL_A_GAME
    assert allowance.games_left(ada.user) == 10_000 - used < 10_000 - 6 * 5

    ada.send("DELETE", f"experiments/{first}/")
    settings.KILLE_EXPERIMENT_GAMES_A_DAY = used + 12 * 5
    monkeypatch.setattr(comparison, "CHOICES_WITH_SCRIPTS", 1)
    second = ada.create("experiments/", {**body, "games": 12})["id"]
    play_all()

    stopped = ada.get(f"experiments/{second}/")
    assert (stopped["status"], stopped["failure"]) == ("failed", "The daily allowance of ada is used up.")
    assert (0 < stopped["result"]["games"] < 12, allowance.games_left(ada.user)) == (True, 0)


def test_a_bot_that_is_made_private_is_not_entered_again_by_others(ada, staff):
    league = {
        "name": "League",
        "entrants": [upload(ada, "Mine", STANDS, private=False), *["random"] * 3],
        "games": 3,
    }
    tournament = staff.create("tournaments/", league)["id"]
    schedule = staff.create("schedules/", {**league, "cron": "0 0 * * *"})["id"]
    ada.patch("players/ada.mine/", {"private": True})

    assert staff.error("POST", f"tournaments/{tournament}/rerun/", expect=403)["code"] == "private_bot"
    assert staff.patch(f"schedules/{schedule}/", {"name": "Renamed"})["left_out"] == ["ada.mine"]
    staff.create(f"schedules/{schedule}/run/")
    Schedule.objects.unscoped().update(next_run_at=timezone.now() - timedelta(seconds=1))
    scheduling.start_due()
    runs = staff.all("tournaments/", schedule=schedule)
    assert [(run["status"], run["entrants"]) for run in runs] == [("scheduled", ["random"] * 3)] * 2

    browser = Client()
    browser.force_login(staff.user)
    form = {"name": "League", "bots": "ada.mine random random", "games": 3, "move_seconds": 10}
    form["variant"] = Variant.objects.unscoped().get(slug="classic").pk
    reply = browser.post("/admin/tournaments/tournament/add/", {**form, "pairing": "league", "rank_by": "mean_net"})
    assert "is private" in reply.text


def test_staff_enter_their_own_private_bot_and_no_colleague_borrows_it(ada, staff):
    ada.user.is_staff = True
    ada.user.save()
    entrants = [upload(staff, "Mine", STANDS), "random", "random"]
    schedule = staff.create("schedules/", {"name": "L", "entrants": ["random"] * 3, "games": 3, "cron": "0 0 * * *"})
    path = f"schedules/{schedule['id']}/"

    assert ada.error("PATCH", path, {"entrants": entrants}, expect=403)["code"] == "private_bot"
    staff.patch(path, {"entrants": entrants})
    assert ada.patch(path, {"name": "Renamed"})["entrants"] == entrants
    staff.create(f"{path}run/")
