"""A season of bots, played in this process."""

from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from games.bots.registry import installed_bots
from games.players.models import BotVersion
from tests.support.bots import CRASHES, STANDS, script
from tests.support.clubs import entrant, found, new_season, recount, swapping
from tests.support.tournaments import play_all
from tournaments import tasks
from tournaments.runs import lifecycle
from tournaments.runs.models import Tournament
from tournaments.seasons import organising, rounds
from tournaments.seasons.models import Season

pytestmark = pytest.mark.usefixtures("published")

HOUSE = ["random", "counter"]


@pytest.fixture
def season(ada):
    found(ada)
    return new_season(ada, "bots", games=60, house_bots=HOUSE)


def play_round(organiser, season):
    started = organiser.create(f"{season}rounds/")
    play_all()
    return organiser.get(f"{season}rounds/{started['id']}/")


def fall_due():
    Season.objects.unscoped().exclude(next_round_at=None).update(next_round_at=timezone.now())
    rounds.start_due()


def test_a_round_pins_the_entries_and_a_members_row_follows_them_to_another_bot(ada, season):
    cia = entrant("cia", ada, season, **swapping(3))
    first = ada.create(f"{season}rounds/")
    cia.patch("players/cia.bot/", {"policy": {"swap": []}})
    cia.post(f"{season}entries/", {"player": cia.create("players/", {"name": "Next", **swapping(8)})["slug"]})
    assert ada.error("POST", f"{season}rounds/", expect=409)["code"] == "round_running"
    play_all()
    both = [ada.get(f"{season}rounds/{first['id']}/"), play_round(ada, season)]

    own = [row for each in both for row in each["results"] if row["owner"]]
    assert [(row["player"], row["version"]) for row in own] == [("cia.bot", 1), ("cia.next", 1)]
    (row,) = (row for row in ada.all(f"{season}standings/") if row["owner"] == "cia")
    assert (row["name"], row["rounds"], row["games"]) == ("Next", 2, 120)
    assert (row["points"], row["wins"]) == tuple(sum(each[name] for each in own) for name in ("points", "wins"))


def test_new_points_and_best_of_apply_to_the_rounds_that_were_played(ada, season):
    entrant("cia", ada, season, **swapping(7))
    Season.objects.unscoped().update(house_bots_score=True)
    nets = [
        {
            row["player"]: row["mean_net"]
            for row in ada.all(f"tournaments/{play_round(ada, season)['tournament']}/standings/")
        }
        for _ in range(3)
    ]

    for settings in ({"points": None, "best_of": None}, {"points": [10, 4.5], "best_of": 2}):
        ada.patch(season, settings)
        table = {row["player"]: row["points"] for row in ada.all(f"{season}standings/")}
        assert table == recount(nets, settings["points"], settings["best_of"])
    assert ada.text(f"{season}standings/", format="csv").startswith(
        "rank,player,name,owner,points,rounds,games,wins,mean_net,dropped,by_round.1,by_round.2,by_round.3,ci95.low,"
    )
    lifecycle.remove(Tournament.objects.unscoped().first())
    assert {row["player"]: row["points"] for row in ada.all(f"{season}standings/")} == table


def test_bots_that_play_alike_tie_and_share_the_points(ada):
    found(ada)
    season = new_season(ada, "bots", games=30, house_bots=["threshold-5"] * 3)
    Season.objects.unscoped().update(house_bots_score=True)

    assert [(row["rank"], row["name"], row["points"]) for row in play_round(ada, season)["results"]] == [
        (1, "threshold-5", 2), (1, "threshold-5#2", 2), (1, "threshold-5#3", 2),
    ]  # fmt: skip


def test_seats_that_were_left_empty_follow_the_entries(ada, season):
    for name, size in (("cia", 3), ("dag", 4)):
        entrant(name, ada, season, **swapping(3))
        assert ada.get(f"tournaments/{play_round(ada, season)['tournament']}/")["table_size"] == size
    assert ada.get(season)["table_size"] is None


def test_everybody_plays_however_few_the_games(ada):
    found(ada)
    season = new_season(ada, "bots", games=1, table_size=3, house_bots=["random"] * 7)

    assert all(row["games"] for row in play_round(ada, season)["results"])


def test_an_entry_that_cannot_play_is_left_out_and_told_why(ada, season, monkeypatch):
    cia, dag, eva, _ = (entrant(name, ada, season, script=STANDS) for name in ("cia", "dag", "eva", "finn"))
    cia.patch("players/cia.bot/", {"games": ["krypkille"]})
    dag.delete("clubs/visby/members/dag/")
    monkeypatch.delitem(installed_bots(), "counter")
    assert "does not play" in cia.all(f"{season}entries/")[0]["left_out"]

    ada.create(f"{season}rounds/")
    # Once the round has started, it plays on with what it pinned.
    eva.patch("players/eva.bot/", {"games": ["krypkille"]})
    play_all()
    (played,) = ada.all(f"{season}rounds/")
    assert (played["status"], len(played["results"])) == ("finished", 3)
    assert [(row["player"], row["reason"].split()[-3:]) for row in played["left_out"]] == [
        ("cia.bot", ["play", "one-card", "Kille."]),
        ("dag.bot", ["club", "any", "more."]),
        ("counter", ["installed", "any", "more."]),
    ]


def test_a_round_with_too_few_is_skipped_and_says_so(ada, season):
    cia = entrant("cia", ada, season, **swapping(3))
    cia.delete(f"{season}entries/cia.bot/")

    skipped = ada.create(f"{season}rounds/")
    assert (skipped["status"], skipped["tournament"]) == ("skipped", None)
    assert skipped["reason"] == "A round needs 3 bots that can play, and there were 2."
    assert ada.all(f"{season}standings/") == []


def test_a_cancelled_round_gives_no_points(ada, season):
    entrant("cia", ada, season, **swapping(3))
    started = ada.create(f"{season}rounds/")

    assert ada.post(f"{season}rounds/{started['id']}/cancel/")["status"] == "cancelled"
    assert ada.all(f"{season}standings/") == []
    trial = play_round(ada, season)
    assert (trial["number"], len(ada.all(f"{season}standings/"))) == (2, 3)
    assert ada.post(f"{season}rounds/{trial['id']}/cancel/")["status"] == "cancelled"
    assert ada.all(f"{season}standings/") == []


@pytest.mark.parametrize(
    ("bot", "code"),
    [({}, "not_a_bot"), ({"kind": "remote"}, "not_a_bot"), ({"script": STANDS, "games": ["krypkille"]}, "wrong_game")],
)
def test_what_could_never_play_is_refused_at_entry(ada, season, bot, code):
    ada.create("players/", {"name": "Mine", **bot})

    assert ada.error("POST", f"{season}entries/", {"player": "ada.mine"})["code"] == code


@pytest.mark.parametrize(
    "settings",
    [
        {"house_bots": ["ada.mine"]}, {"house_bots": ["knocker"]}, {"cron": "soon"}, {"timezone": "Stockholm"},
        {"ends_on": "2026-01-01", "starts_on": "2026-02-01"}, {"ends_on": "9999-12-31"}, {"points": ["nan"]},
        {"table_size": 2}, {"games": 5, "kind": "people"},
    ],
)  # fmt: skip
def test_bad_settings_name_their_field(ada, settings):
    found(ada)
    ada.create("players/", {"name": "Mine", **swapping(1)})
    body = {"club": "visby", "name": "Spring", "kind": "bots", **settings}

    assert ada.error("POST", "seasons/", body)["attr"].partition(".")[0] == next(iter(settings))


def test_rounds_and_experiments_share_an_allowance(ada, season, settings):
    settings.KILLE_EXPERIMENT_GAMES_A_DAY = 400
    entrant("cia", ada, season, **swapping(3))
    play_round(ada, season)

    refused = ada.error("POST", f"{season}rounds/", expect=429)
    assert (refused["code"], "each counts as 5, and ada has 100 left" in refused["detail"]) == ("daily_allowance", True)
    ada.post("experiments/", {"kind": "bots", "a": "random", "b": "counter", "games": 120}, expect=429)
    ada.patch(season, {"cron": "0 0 * * *"})
    fall_due()
    assert [(row["status"], row["reason"]) for row in ada.all(f"{season}rounds/")][1:] == [
        ("skipped", refused["detail"])
    ]


def test_cron_starts_a_round_once_and_skips_one_while_the_last_is_running(ada, season):
    entrant("cia", ada, season, **swapping(3))
    ada.patch(season, {"cron": "0 0 * * *"})

    fall_due()
    rounds.start_due()
    fall_due()
    assert [(row["status"], row["reason"]) for row in ada.all(f"{season}rounds/")] == [
        ("running", None),
        ("skipped", "Round 1 is still being played."),
    ]


def test_cron_keeps_to_the_seasons_zone_and_dates(ada, season):
    dates = {"starts_on": "2099-07-01", "ends_on": "2099-07-01"}
    changed = ada.patch(season, {"cron": "0 0 * * *", "timezone": "Europe/Stockholm", **dates})

    assert (changed["status"], changed["next_round_at"]) == ("upcoming", "2099-06-30T22:00:00Z")
    assert organising.next_round_after(Season.objects.unscoped().get(), datetime(2099, 6, 30, 22, tzinfo=UTC)) is None
    assert ada.error("POST", f"{season}rounds/", expect=409)["code"] == "not_begun"
    assert ada.patch(season, {"cron": None})["next_round_at"] is None


def test_nobody_sees_a_running_seasons_seed_or_games(anybody, ada, staff, season):
    cia = entrant("cia", ada, season, **swapping(3))
    tournament = f"tournaments/{play_round(ada, season)['tournament']}/"
    seed, admin = Tournament.objects.unscoped().get().seed, staff.browser()

    for api in (anybody, ada, staff, cia):
        assert (api.get(tournament)["sealed"], api.exported(), api.all("stats/players/")) == (True, [], [])
        assert not any(seed in api.text(path) for path in (tournament, "tournaments/", f"/{tournament}"))
        assert api.error("GET", f"{tournament}games/1/record/", expect=403)["code"] == "sealed"
    for api in (anybody, ada, staff):
        assert {api.send("GET", f"{tournament}games/1/{part}/").status_code for part in ("events", "state")} == {403}
    assert admin.get(f"/{tournament}games/1/").status_code == 403
    assert seed not in admin.get(f"/admin/tournaments/tournament/{Tournament.objects.unscoped().get().pk}/change/").text
    assert (anybody.all("ratings/"), len(anybody.all("ratings/", club="visby"))) == ([], 3)


def test_an_entrant_watches_one_game_of_each_of_ten_blocks_and_only_from_their_own_seat(ada, season):
    cia = entrant("cia", ada, season, **swapping(3))
    played = play_round(ada, season)
    games, own = f"tournaments/{played['tournament']}/games/", cia.get(f"rounds/{played['id']}/")["own_games"]

    assert len({(game["game"] - 1) // 3 for game in own}) == 10
    assert [n for n in range(1, 61) if cia.send("GET", f"{games}{n}/events/").status_code == 200] == [
        game["game"] for game in own
    ]
    for game in own:
        cia.get(game["url"], seat=(game["seat"] + 1) % 3, expect=403)
    seen = [(cia.get(game["url"]), cia.get(f"{games}{game['game']}/state/", at=3)) for game in own]

    ada.patch(season, {"open_games": True})
    ada.post(f"{season}end/")
    for game, (events, state) in zip(own, seen, strict=True):
        assert ada.get(f"{games}{game['game']}/record/")["players"][game["seat"]] == "bot"
        assert events == ada.get(game["url"], seat=game["seat"]) != ada.get(game["url"])
        assert state == ada.get(f"{games}{game['game']}/state/", at=3, seat=game["seat"])


def test_a_fault_leads_to_its_game_for_the_owner_alone(ada, season):
    cia, dag = entrant("cia", ada, season, script=CRASHES), entrant("dag", ada, season, **swapping(3))
    results = play_round(ada, season)["results"]

    (fault,) = cia.all("players/cia.bot/faults/")
    assert [row["owner"] for row in results if row["faults"]] == ["cia"]
    assert cia.all(fault["url"])[fault["seq"] - 1]["forced"] == "fault"
    ada.get(fault["url"], expect=403)
    dag.get("players/cia.bot/faults/", expect=404)


def test_faults_on_purpose_open_few_more_games(ada, season):
    cia = entrant("cia", ada, season, script=script('return "swap %.6f" % view["random"]'))
    games = f"tournaments/{play_round(ada, season)['tournament']}/games/"

    faults = cia.all("players/cia.bot/faults/")
    assert (len(faults) > 3, sum(bool(fault["url"]) for fault in faults)) == (True, 3)
    assert sum(cia.send("GET", f"{games}{n}/events/").status_code == 200 for n in range(1, 61)) <= 12


def test_a_mistyped_last_day_can_be_put_right_and_opens_nothing(anybody, ada, season):
    entrant("cia", ada, season, **swapping(3))
    tournament = f"tournaments/{play_round(ada, season)['tournament']}/"

    assert ada.patch(season, {"ends_on": "2001-01-01"})["status"] == "ended"
    assert ada.patch(season, {"ends_on": "2101-01-01", "open_games": True})["status"] == "running"
    assert ada.error("PATCH", season, {"ends_on": "2001-01-01"})["attr"] == "ends_on"
    assert anybody.get(tournament)["sealed"]


def test_the_games_open_at_the_end_only_if_the_organiser_says_so_and_the_end_is_final(anybody, ada, season):
    cia = entrant("cia", ada, season, **swapping(3))
    tournament = f"tournaments/{play_round(ada, season)['tournament']}/"
    ada.post(f"{season}end/")
    assert anybody.get(tournament)["seed"] is None

    ada.patch(season, {"open_games": True})
    assert anybody.get(tournament)["seed"]
    cia.get(f"{tournament}games/1/record/")
    for api, method, path, body in (
        (ada, "PATCH", season, {"open_games": False}),
        (ada, "PATCH", season, {"ends_on": "2099-01-01"}),
        (ada, "POST", f"{season}rounds/", None),
        (cia, "POST", f"{season}entries/", {"player": "cia.bot"}),
    ):
        assert api.error(method, path, body, expect=409)["code"] == "season_over"
    assert ada.error("DELETE", season, expect=409)["code"] == "season_played"


def test_the_games_open_by_themselves_after_the_last_day(anybody, ada, season, monkeypatch):
    entrant("cia", ada, season, **swapping(3))
    tournament = f"tournaments/{play_round(ada, season)['tournament']}/"
    later = timezone.now() + timedelta(days=3)
    ada.patch(season, {"open_games": True, "ends_on": str(later.date() - timedelta(days=1))})

    tasks.tick()
    assert anybody.get(tournament)["sealed"]
    monkeypatch.setattr(timezone, "now", lambda: later)
    tasks.tick()
    assert (anybody.get(tournament)["sealed"], anybody.get(season)["status"]) == (False, "ended")


@pytest.mark.parametrize("ending", ["by hand", "by date"])
def test_an_ended_season_shows_the_bots_that_played(ada, season, ending):
    cia, dag, eva, finn = (entrant(name, ada, season, **swapping(3)) for name in ("cia", "dag", "eva", "finn"))
    play_round(ada, season)
    cia.patch("players/cia.bot/", swapping(4))
    finn.delete(f"{season}entries/finn.bot/")
    play_round(ada, season)
    cia.patch("players/cia.bot/", swapping(5))
    ada.post(f"{season}rounds/{play_round(ada, season)['id']}/cancel/")
    dag.post(f"{season}entries/", {"player": dag.create("players/", {"name": "Next", **swapping(8)})["slug"]})
    eva.delete("clubs/visby/members/eva/")
    entrant("gun", ada, season, **swapping(3))
    ada.patch(season, {"house_bots": ["expert"]})
    ada.post(f"{season}end/") if ending == "by hand" else ada.patch(season, {"ends_on": "2020-01-01"})
    cia.patch("players/cia.bot/", swapping(6))

    rows = ada.all(f"{season}entries/")
    assert {row["player"]: (row["version"], row["last_round"], row["left_out"]) for row in rows} == {
        "cia.bot": (2, 2, None),
        "dag.bot": (1, 2, None),
        "eva.bot": (1, 2, None),
        "finn.bot": (1, 1, None),
        "gun.bot": (None, None, "It played in no round that counts."),
    }
    page = ada.browser().get(f"/{season}").text.partition('id="entries"')[2]
    assert [each in page for each in ("Version 2, in round 2", "counter", "expert", "Next")] == [
        True,
        True,
        False,
        False,
    ]


def test_the_organiser_sets_the_fuel_and_an_entry_that_it_would_stop_is_told_at_once(ada, season):
    cia = entrant("cia", ada, season, script=script("sum(range(10**5))\nreturn view['passive']"))
    usual = ada.get(season)
    assert (usual["move_fuel"], cia.post(f"{season}entries/", {"player": "cia.bot"})["warning"]) == (10**9, None)
    assert {row["faults"] for row in ada.all(f"tournaments/{play_round(ada, season)['tournament']}/standings/")} == {0}

    assert ada.patch(season, {"move_fuel": 10**7})["longest_round_seconds"] == usual["longest_round_seconds"] // 100
    # As a version that was stored before fuel was counted.
    BotVersion.objects.update(
        trial=[{"game": "one_card", "moves": 1, "forced_moves": 0, "seconds_a_move": 0, "faults": []}]
    )
    assert "more than this season's 10,000,000 fuel" in cia.post(f"{season}entries/", {"player": "cia.bot"})["warning"]
    play_round(ada, season)
    assert [(fault["kind"], fault["line"]) for fault in cia.all("players/cia.bot/faults/")] == [("timeout", 2)]
    assert ada.error("PATCH", season, {"move_fuel": 10**11})["attr"] == "move_fuel"
