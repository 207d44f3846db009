"""Deleting an account, closing a club, and taking a name away."""

import io
import json
import zipfile

import pytest
from django.contrib.admin.models import CHANGE
from django.contrib.admin.models import LogEntry as AdminLogEntry
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from games.spaces.models import Space
from tests.support.api import Api
from tests.support.bots import STANDS
from tests.support.clubs import entrant, found, new_season, swapping
from tests.support.playing import random_record
from tests.support.spaces import assert_the_counts_are_those_of_the_log, game_of, play_out, stored_with
from tests.support.tournaments import play_all, schedule
from tournaments.runs import allowance, lifecycle, remote
from tournaments.seasons import rounds
from tournaments.seasons.models import Season

POINTS = ("rank", "points", "games", "wins", "mean_net")


def points(api, season):
    """Sorted, since a tie is listed by name, and a name that is taken away is random."""
    return sorted(([row[name] for name in POINTS] for row in api.get(f"{season}standings/")["results"]), key=str)


def sit_down(host, guest):
    for api in (host, guest):
        api.send("POST", "players/", {"name": f"{api.user.username} self"})
    table = host.create("tables/", {"seats": [f"{host.user.username}.{host.user.username}-self", None, "random"]})
    me = f"{guest.user.username}.{guest.user.username}-self"
    guest.post(f"tables/{table['id']}/join/", {"player": me, "invite": table["invite"]})
    return table["id"]


@pytest.fixture
def zqleaver(ada, bo, staff):
    """A user who has done something of every kind, much of it with other people."""
    leaver = Api("zqleaver")
    leaver.patch("me/", {"visibility": "public"})
    leaver.create("variants/", {"name": "Zqleaver's rule", "rules": {"stake": 2}})
    leaver.create("players/", {"name": "Zqleaver's script", "script": f"# zqsource\n{STANDS}", "private": False})
    leaver.create("players/", {"name": "Zqleaver afar", "kind": "remote", "private": False})
    script = "zqleaver.zqleavers-script"
    leaver.upload(game_of("Zqleaver", title="Zqleaver at home"))
    play_out(sit_down(leaver, bo), leaver, bo)
    play_out(sit_down(bo, leaver), leaver, bo)
    bo.create("tables/", {"seats": [script] * 3, "variant": "zqleaver.zqleavers-rule"})
    bo.upload(random_record(5, stake=2) | {"variant": "zqleaver.zqleavers-rule"})
    bo.create(
        "experiments/", {"kind": "bots", "a": script, "b": "random", "games": 12, "variant": "zqleaver.zqleavers-rule"}
    )
    leaver.create("experiments/", {"kind": "bots", "a": script, "b": "random", "games": 12})
    league = {"name": "League", "entrants": [script, "random", "counter"], "games": 3}
    leaver.leagues = [
        f"tournaments/{staff.create('tournaments/', league | {'keep': each})['id']}/" for each in ("games", "totals")
    ]
    staff.create("schedules/", league | {"cron": "0 0 * * *", "entrants": [script, "random", "random", "counter"]})

    found(ada, leaver)
    ada.patch("clubs/visby/members/zqleaver/", {"role": "organiser"})
    leaver.upload(game_of("Zqleaver", seed=3, played_at="2026-03-06", title="Zqleavers kväll", notes="Zqleaver dealt."))
    leaver.post("clubs/visby/move-in/", {"tables": [leaver.all("tables/", until="2026-03-06")[0]["id"]]})
    ada.patch("clubs/visby/members/zqleaver/", {"player": "club.visby.zqleaver"})
    leaver.seasons = new_season(leaver, "people"), new_season(leaver, "bots", games=3, house_bots=["random", "counter"])
    leaver.create(f"{leaver.seasons[1]}entries/", {"player": script})
    leaver.create(f"{leaver.seasons[1]}rounds/")
    found(leaver, name="Zqleaver alone")
    leaver.upload(random_record(4), club="zqleaver-alone")
    play_all()

    staff.create("tournaments/", league | {"starts_at": "2999-01-01"})
    staff.create("tournaments/", league | {"entrants": ["zqleaver.zqleaver-afar", "random", "random"]})
    lifecycle.start_due()
    remote.advance_all()
    leaver.create("experiments/", {"kind": "bots", "a": "random", "b": "counter", "games": 12})
    leaver.in_play = sit_down(leaver, bo)
    leaver.create("tables/", {"seats": ["zqleaver.zqleaver-self", None, None]})
    AdminLogEntry.objects.log_actions(staff.user.pk, [leaver.user], CHANGE)
    return leaver


def test_a_deleted_name_is_nowhere_and_others_keep_what_is_theirs(zqleaver, anybody, ada, bo, staff):
    def kept():
        return (
            [(row["id"], [seat["net"] for seat in row["seats"]]) for row in bo.all("tables/", player="bo.bo-self")],
            bo.all("stats/players/", player="bo.bo-self")[0]["net"],
            len(bo.all("tables/", owner="bo")),
            [points(ada, season) for season in zqleaver.seasons],
            [row["mean_net"] for row in anybody.get(f"{zqleaver.leagues[0]}standings/")["results"]],
            [row["rating"] for row in anybody.all("ratings/")],
            bo.all("experiments/")[0]["result"]["difference"],
        )

    before = kept()
    assert len(stored_with("zqleaver")) >= 7
    zqleaver.delete("me/?confirm=zqleaver")

    assert stored_with("zqleaver") == stored_with("zqsource") == []
    assert kept() == before
    zqleaver.get("me/", expect=401)
    assert_the_counts_are_those_of_the_log()
    assert {row["status"] for row in staff.all("tournaments/")} == {"finished", "cancelled"}
    (nightly,) = staff.all("schedules/")
    assert nightly["entrants"] == ["random", "random", "counter"]
    assert anybody.error("GET", f"{zqleaver.leagues[1]}games/1/record/", expect=409)["code"] == "bot_missing"
    assert [row["slug"] for row in staff.all("clubs/")] == ["visby"]
    table = bo.get(f"tables/{zqleaver.in_play}/")
    assert (table["owner"], table["visibility"], table["seats"][0]["name"][:10]) == (None, "private", "Anonymous ")
    play_out(zqleaver.in_play, bo)
    assert bo.get(f"tables/{zqleaver.in_play}/")["status"] == "finished"
    for page in (*zqleaver.seasons, *zqleaver.leagues, f"schedules/{nightly['id']}/", "statistics/"):
        assert staff.browser().get(f"/{page}").status_code == 200
    for player in staff.all("players/", search="anonymous"):
        assert staff.get(f"players/{player['slug']}/")["anonymous"]
    assert Api("zqleaver").get("me/")["players"] == []


def test_the_download_has_all_that_is_the_user_s_and_nobody_else_s(zqleaver, bo):
    bo.upload(game_of("Zqother"))
    reply = zqleaver.send("GET", "me/export/")
    with zipfile.ZipFile(io.BytesIO(reply.getvalue())) as archive:
        files = {name: archive.read(name).decode() for name in archive.namelist()}

    assert files["bots/zqleaver.zqleavers-script/version-1.py"].startswith("# zqsource")
    account = json.loads(files["account.json"])
    assert (account["username"], len(account["clubs"]), len(account["variants"])) == ("zqleaver", 2, 1)
    assert len(files["experiments.ndjson"].splitlines()) == 2
    games = {str(json.loads(line)["table"]) for line in files["games.ndjson"].splitlines()}
    played = ("zqleaver.zqleaver-self", "zqleaver.zqleaver", "zqleaver.zqleaver-afar", "club.visby.zqleaver")
    assert games == {row["id"] for each in played for row in zqleaver.all("tables/", player=each)}
    assert "Zqother" not in str(files)
    assert bo.post("imports/", files["records.ndjson"].encode(), dry_run="true")["created"] > 3


def test_deleting_first_says_what_will_go(ada):
    ada.upload(random_record(1))
    ada.create("players/", {"name": "Bot", "script": STANDS})

    said = ada.error("DELETE", "me/")["detail"]
    page = ada.browser().get("/account/delete/").text
    assert all(each in text for each in ("1 game", "1 bot, with all its versions") for text in (said, page))
    assert ada.error("DELETE", "me/", confirm="bo")["attr"] == "confirm"
    assert "That is not the user name" in ada.browser().post("/account/delete/", {"confirm": "Ad"}).text
    assert len(ada.all("tables/")) == 1

    browser = ada.browser()
    assert "The account is deleted" in browser.post("/account/delete/", {"confirm": "ada"}, follow=True).text
    assert not Space.objects.unscoped().exclude(pk=Space.SITE).exists()


def test_the_last_organiser_hands_over_first_but_staff_need_not_wait(ada, bo, staff):
    found(ada, bo)

    assert ada.error("DELETE", "me/", confirm="ada", expect=409)["code"] == "last_organiser"
    staff.delete("users/ada/?confirm=ada")
    assert staff.patch("clubs/visby/members/bo/", {"role": "organiser"})["role"] == "organiser"


def test_only_a_superuser_deletes_one_of_the_staff_and_the_admin_leads_to_the_same_page(staff):
    other, browser = Api("other", staff=True), Client()
    staff.delete("users/other/?confirm=other", expect=403)

    browser.force_login(User.objects.create_superuser("root"))
    page = browser.get(f"/admin/auth/user/{other.user.pk}/delete/")["Location"]
    browser.post(page, {"confirm": "other"})
    assert not User.objects.filter(username="other").exists()


def test_a_round_that_was_skipped_for_a_user_s_allowance_forgets_whose(ada, settings):
    settings.KILLE_EXPERIMENT_GAMES_A_DAY = 0
    payer = Api("zqpayer")
    found(payer, ada)
    payer.patch("clubs/visby/members/ada/", {"role": "organiser"})
    new_season(payer, "bots", cron="* * * * *", house_bots=["random"] * 3)
    Season.objects.unscoped().update(next_round_at=timezone.now())
    rounds.start_due()
    assert "tournaments_round" in stored_with("zqpayer")

    payer.delete("me/?confirm=zqpayer")
    assert stored_with("zqpayer") == []


def test_a_club_that_has_been_used_is_closed(ada, bo, staff):
    found(ada, bo, name="Zqclub")
    club, people = {"club": "zqclub"}, [f"club.zqclub.{each}" for each in ("zqperson", "extra-1", "extra-2")]
    ada.upload(game_of("Zqperson", played_at="2026-03-06"), **club)
    ada.patch("clubs/zqclub/members/bo/", {"player": people[0]})
    at_home = bo.create("tables/", {"seats": [people[0], "random", "random"]})["id"]
    ada.create("tables/", {"seats": people})
    evenings = ada.create("seasons/", {"name": "Zqclub evenings", "kind": "people", **club})["id"]
    ada.create(f"seasons/{evenings}/rounds/", {"players": people})
    term = ada.create(
        "seasons/", {"name": "Zqclub term", "kind": "bots", "games": 3, "house_bots": ["random"] * 3, **club}
    )
    ada.create(f"seasons/{term['id']}/rounds/")
    play_all()
    ada.create(f"seasons/{term['id']}/rounds/")
    left = allowance.games_left(ada.user)

    refusal = ada.error("DELETE", "clubs/zqclub/", expect=409)
    assert (refusal["code"], "2 games" in refusal["detail"], "2 seasons" in refusal["detail"]) == (
        "club_in_use",
        True,
        True,
    )
    ada.delete("clubs/zqclub/?confirm=other", expect=400)
    ada.delete("clubs/zqclub/?confirm=zqclub")

    assert stored_with("zqclub") == stored_with("zqperson") == []
    assert [row["id"] for row in staff.all("tables/")] == [at_home]
    play_out(at_home, bo)
    assert_the_counts_are_those_of_the_log()
    assert allowance.games_left(ada.user) == left + 3 * 5


def test_a_removed_member_cannot_come_back_by_the_old_link_but_one_who_left_can(ada, bo):
    club = found(ada, bo)
    invite = {"invite": ada.get(club)["invite"]}
    bo.delete(f"{club}members/bo/")
    bo.post(f"{club}join/", invite)

    ada.delete(f"{club}members/bo/")
    bo.post(f"{club}join/", invite, expect=403)
    bo.get(club, expect=404)


def test_anonymity_leaves_no_user_name_in_the_slug_the_standings_or_the_roster(ada):
    found(ada)
    bots, people = new_season(ada, "bots", games=3, house_bots=["random", "counter"]), new_season(ada, "people")
    student = entrant("zquser", ada, bots, **swapping(3))
    played = ada.create(f"{bots}rounds/")
    play_all()
    heading = {"played_at": "2026-03-06", "title": "Zqannas night", "id": "one"}
    ada.upload(game_of("Zqanna", "Zqanna Berg", notes="Zqanna dealt.", **heading), club="visby")
    ada.upload(game_of("Zqanna", "Zqanna Berg", notes="Zqanna Berg dealt.", **heading), club="visby", replace="true")
    ada.patch("clubs/visby/members/zquser/", {"player": "club.visby.zqanna"})

    assert student.patch("players/zquser.bot/", {"anonymous": True})["owner"] is None
    person = ada.patch("players/club.visby.zqanna/", {"anonymous": True})

    pages = (
        f"/{bots}",
        f"/{people}",
        "/clubs/visby/roster/",
        f"/{bots}rounds/{played['id']}/",
        f"/tournaments/{played['tournament']}/",
    )
    routes = (
        f"{bots}standings/",
        f"{bots}entries/",
        f"{bots}rounds/",
        f"{people}standings/",
        "players/",
        "ratings/?club=visby",
    )
    assert "zquser" not in "".join([*(ada.browser().get(each).text for each in pages), *map(ada.text, routes)])
    (record,) = ada.exported()
    assert (record["title"], record["notes"]) == (f"{person['name']}s night", "Zqanna Berg dealt.")
    assert (
        ada.all(f"tables/{ada.all('tables/')[0]['id']}/revisions/")[0]["record"]["notes"] == f"{person['name']} dealt."
    )
    refused = ada.error("PATCH", "clubs/visby/members/zquser/", {"player": person["slug"]})
    assert refused["code"] == "anonymous_player"


def test_deleting_an_experiment_gives_no_allowance_back(ada):
    made = ada.create("experiments/", {"kind": "bots", "a": "random", "b": "counter", "games": 12})
    play_all()
    left, browser = allowance.games_left(ada.user), ada.browser()

    assert "This goes, for good" in browser.get(f"/experiments/{made['id']}/remove/").text
    browser.post(f"/experiments/{made['id']}/remove/")
    assert (ada.all("experiments/"), allowance.games_left(ada.user)) == ([], left)


def test_staff_delete_an_ended_tournament_with_its_games(anybody, staff):
    tournament = f"tournaments/{schedule(['random'] * 3, games=3).pk}/"
    staff.delete(tournament, expect=409)
    play_all()

    assert "3 games" in staff.browser().get(f"/{tournament}remove/").text
    staff.browser().post(f"/{tournament}remove/")
    assert anybody.all("tournaments/") == anybody.all("tables/") == anybody.all("ratings/") == []


def test_a_house_rule_is_deleted_on_the_site_unless_it_is_in_use(ada):
    for name in ("Played", "Idle"):
        ada.create("variants/", {"name": name})
    ada.create("tables/", {"seats": ["random"] * 3, "variant": "ada.played"})
    browser = ada.browser()

    assert "so it stays as long as they do" in browser.post("/variants/ada.played/remove/").text
    browser.post("/variants/ada.idle/remove/")
    assert [row["slug"] for row in ada.all("variants/", owner="ada")] == ["ada.played"]


def test_a_name_goes_also_from_things_that_were_removed_and_clubs_that_were_left(ada, bo):
    leaver = Api("zqleaver")
    leaver.patch("me/", {"visibility": "public"})
    leaver.create("players/", {"name": "Bot", **swapping(3), "private": False})
    leaver.create("variants/", {"name": "Rule", "rules": {"stake": 2}})
    compared = {"kind": "bots", "a": "zqleaver.bot", "b": "random", "games": 12, "variant": "zqleaver.rule"}
    experiment = f"experiments/{bo.create('experiments/', compared)['id']}/"
    play_all()
    found(ada, leaver)
    ada.upload(game_of("Zqleaver"), club="visby")
    ada.patch("clubs/visby/members/zqleaver/", {"player": "club.visby.zqleaver"})
    for path in ("players/zqleaver.bot/", "variants/zqleaver.rule/", "clubs/visby/members/zqleaver/"):
        leaver.delete(path)

    assert "the name Zqleaver in the club Visby" in leaver.error("DELETE", "me/")["detail"]
    leaver.delete("me/?confirm=zqleaver")

    assert stored_with("zqleaver") == []
    assert bo.get(experiment)["status"] == "finished"
    assert len(ada.all("tables/", club="visby")) == 1


def test_a_game_that_was_kept_for_a_guest_goes_with_them(ada, bo, staff):
    play_out(sit_down(ada, bo), ada, bo)
    ada.delete("me/?confirm=ada")
    assert len(staff.all("tables/")) == 1

    bo.delete("me/?confirm=bo")

    assert staff.all("tables/") == []
    assert_the_counts_are_those_of_the_log()


def test_a_guest_keeps_their_game_when_its_club_closes(ada, bo):
    found(ada)
    ada.create("players/", {"name": "Zqroster", "club": "visby"})
    bo.create("players/", {"name": "Me"})
    table = ada.create("tables/", {"seats": ["club.visby.zqroster", None, "random"]})
    bo.post(f"tables/{table['id']}/join/", {"player": "bo.me", "invite": table["invite"]})
    play_out(table["id"], ada, bo)
    nets = [seat["net"] for seat in bo.get(f"tables/{table['id']}/")["seats"]]

    ada.delete("clubs/visby/?confirm=visby")

    assert [seat["net"] for seat in bo.get(f"tables/{table['id']}/")["seats"]] == nets
    assert stored_with("zqroster") == stored_with("visby") == []
    assert_the_counts_are_those_of_the_log()


def test_a_removed_member_cannot_use_a_tables_invitation(ada, bo):
    found(ada, bo)
    bo.create("players/", {"name": "Me"})
    table = ada.create("tables/", {"seats": [None] * 3, "club": "visby"})

    ada.delete("clubs/visby/members/bo/")

    bo.post(f"tables/{table['id']}/join/", {"player": "bo.me", "invite": table["invite"]}, expect=404)
