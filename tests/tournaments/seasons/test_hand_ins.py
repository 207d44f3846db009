"""What organisers can read of a season's entries, and the hand-in time."""

import io
import json
from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.utils import timezone

from games.clubs.models import Membership
from tests.support.bots import CRASHES, STANDS
from tests.support.clubs import entrant, found, new_season, swapping
from tests.support.networks import threshold_network
from tests.support.tournaments import play_all
from tournaments.leaving.club_import import import_club
from tournaments.seasons.models import Season, SeasonEntry


@pytest.fixture
def season(ada):
    ada.patch(found(ada), {"timezone": "Europe/Stockholm"})
    settings = {"format": "benchmark", "variant": "no-reentry", "table_size": 3, "games": 3, "house_bots": ["random"]}
    return new_season(ada, "bots", **settings)


@pytest.fixture
def cia(ada, season):
    return entrant("cia", ada, season, **swapping(1))


def save(student, version):
    """The policy of version N swaps N cards."""
    assert student.patch(f"players/{student.user.username}.bot/", swapping(version))["version"] == version


def read(organiser, season, slug="cia.bot", **query):
    """The version that is given, or the status of the refusal."""
    reply = organiser.send("GET", f"{season}entries/{slug}/source/", **query)
    return len(json.loads(reply.getvalue())["swap"][0]["cards"]) if reply.status_code == 200 else reply.status_code


def play_round(organiser, season):
    started = organiser.create(f"{season}rounds/")
    play_all()
    return {row["owner"]: row["version"] for row in organiser.get(f"{season}rounds/{started['id']}/")["results"]}


def from_now(**span):
    return (timezone.now() + timedelta(**span)).isoformat()


def close(organiser, season):
    organiser.patch(season, {"entries_close_at": from_now()})


def undo_the_last(user, **query):
    user.post(f"activity/{user.all('activity/', **query)[0]['id']}/undo/")


def test_only_what_is_entered_or_has_played_can_be_read(ada, season, cia):
    save(cia, 2)
    play_round(ada, season)
    save(cia, 3)
    assert [read(ada, season), *(read(ada, season, version=each) for each in (1, 2, 3))] == [3, 403, 2, 3]
    assert ada.send("GET", "players/cia.bot/source/").status_code == 404

    cia.delete(f"{season}entries/cia.bot/")
    save(cia, 4)
    assert [read(ada, season), read(ada, season, version=3), read(ada, season, version=4)] == [2, 403, 403]

    cia.delete("clubs/visby/members/cia/")
    assert read(ada, season) == 404


def test_a_version_saved_after_the_end_stays_closed(ada, season, cia):
    play_round(ada, season)
    save(cia, 2)
    ada.post(f"{season}end/")
    save(cia, 3)

    assert [read(ada, season), read(ada, season, version=2), read(ada, season, version=3)] == [1, 2, 403]


def test_an_earlier_entry_is_closed_until_it_is_entered_again_and_the_student_is_told(ada, season, cia):
    SeasonEntry.objects.update(readable=False)
    play_round(ada, season)
    save(cia, 2)
    assert ada.error("GET", f"{season}entries/cia.bot/faults/", expect=403)["code"] == "not_handed_in"
    assert ZipFile(io.BytesIO(ada.send("GET", f"{season}entries/export/").getvalue())).namelist() == ["entries.json"]
    page = cia.browser().get(f"/{season}").text
    assert "To hand it in, enter it again." in page

    notice = cia.post(f"{season}entries/", {"player": "cia.bot"})["notice"]

    assert "organisers can read" in notice
    assert notice in page
    assert [read(ada, season), read(ada, season, version=1)] == [2, 403]


def test_she_sees_the_seasons_faults_without_cards_and_who_needs_help(ada, bo, season, cia):
    bo.post("clubs/visby/join/", {"invite": ada.get("clubs/visby/")["invite"]})
    dag = entrant("dag", ada, season, script=CRASHES, games=["one_card"])
    dag.create("experiments/", {"kind": "bots", "a": "dag.bot", "b": "random", "games": 3, "table_size": 3})
    play_round(ada, season)

    faults = ada.all(f"{season}entries/dag.bot/faults/")

    assert len(dag.all("players/dag.bot/faults/")) == 2
    assert [(each["round"], each["kind"]) for each in faults] == [(None, "error"), (1, "error")]
    assert not {"view", "printed", "url"} & faults[1].keys()
    rows = {row["member"]: (row["player"], row["trial"]) for row in ada.all(f"{season}hand-ins/")}
    assert rows == {"ada": (None, None), "bo": (None, None), "cia": ("cia.bot", None), "dag": ("dag.bot", "failed")}
    page = ada.browser().get(f"/{season}entries/").context
    assert [[each.who for each in page[name]] for name in ("missing", "failing")] == [["bo"], ["dag"]]
    assert "ZeroDivisionError" in ada.browser().get(f"/{season}entries/dag.bot/").text


def test_the_zip_has_a_folder_for_each_student_and_every_kind_of_bot(ada, bo, season, cia):
    entrant("dag", ada, season, files={"bot.py": STANDS, "data/table.json": "[1]"}, games=["one_card"])
    bo.post("clubs/visby/join/", {"invite": ada.get("clubs/visby/")["invite"]})
    network = io.BytesIO(threshold_network())
    network.name = "net.safetensors"
    assert bo.client.post("/api/v1/players/", {"name": "net", "network": network}).status_code == 201
    bo.create(f"{season}entries/", {"player": "bo.net"})
    Membership.objects.filter(user=cia.user).update(full_name="../Åsa: Öberg", reference="s/123")
    play_round(ada, season)
    save(cia, 2)

    archive = ZipFile(io.BytesIO(ada.send("GET", f"{season}entries/export/").getvalue()))

    assert sorted(archive.namelist()) == [
        "bo/entered-version-1/network.safetensors",
        "dag/entered-version-1/bot.py",
        "dag/entered-version-1/data/table.json",
        "entries.json",
        "Åsa-Öberg_s-123_cia/entered-version-2/policy.json",
        "Åsa-Öberg_s-123_cia/graded-version-1/policy.json",
    ]
    assert archive.read("dag/entered-version-1/bot.py").decode() == STANDS


def test_she_may_compare_two_entries_and_do_nothing_more_with_them(ada, season, cia):
    entrant("dag", ada, season, **swapping(9))
    close(ada, season)
    save(cia, 2)
    asked = {"kind": "bots", "a": "cia.bot", "b": "dag.bot", "games": 3, "table_size": 3}

    started = ada.create("experiments/", asked)
    play_all()

    assert ada.get(f"experiments/{started['id']}/")["status"] == "finished"
    assert started["versions"] == {"cia.bot@1": 1, "dag.bot": 1}
    assert ada.error("POST", "experiments/", asked | {"b": "random"}, expect=403)["code"] == "private_bot"
    for refused in ({"a": "cia.bot@2"}, {"field": ["dag.bot"]}):
        assert ada.error("POST", "experiments/", asked | refused)["code"] == "does_not_exist"
    ada.error("POST", "tables/", {"seats": ["cia.bot", "dag.bot", "random"]})
    assert ada.browser().post(f"/{season}compare/", {"a": "cia.bot", "b": "dag.bot"}).url.startswith("/experiments/")


def test_entries_are_pinned_at_the_hand_in_time(ada, season, cia):
    save(cia, 2)
    close(ada, season)
    save(cia, 3)

    assert [(row["version"], row["pinned"]) for row in cia.all(f"{season}entries/")] == [(2, True)]
    assert play_round(ada, season)["cia"] == read(ada, season) == 2
    assert read(ada, season, version=3) == 403
    assert cia.error("POST", f"{season}entries/", {"player": "cia.bot"}, expect=409)["code"] == "entries_closed"
    assert cia.error("DELETE", f"{season}entries/cia.bot/", expect=409)["code"] == "entries_closed"
    page = cia.browser().get(f"/{season}").text
    assert "The hand-in time was" in page
    assert "/enter/" not in page
    assert "/withdraw/" not in page
    ada.delete(f"{season}entries/cia.bot/")


def test_the_pin_follows_the_time_when_it_is_moved_and_undone(ada, season, cia):
    save(cia, 2)
    cia.post(f"{season}entries/", {"player": "cia.bot"})
    save(cia, 3)
    ada.patch(season, {"entries_close_at": "2020-01-01T12:00"})
    assert read(ada, season) == 2

    ada.patch(season, {"entries_close_at": "2999-01-01T12:00+03:00"})
    assert read(ada, season) == 3

    undo_the_last(ada, club="visby")
    assert (read(ada, season), ada.get(season)["entries_close_at"]) == (2, "2020-01-01T11:00:00Z")


def test_one_student_gets_more_time(ada, season, cia):
    dag, more = entrant("dag", ada, season, **swapping(1)), {"member": "cia", "until": from_now(days=1)}
    assert ada.error("POST", f"{season}extensions/", more, expect=409)["code"] == "no_hand_in_time"
    close(ada, season)
    for wrong in ({"until": from_now(days=-1)}, {"member": "nobody"}):
        assert [ada.error("POST", f"{season}extensions/", more | wrong)["attr"]] == list(wrong)

    ada.create(f"{season}extensions/", more)
    for student in (cia, dag):
        save(student, 2)

    assert [read(ada, season, slug) for slug in ("cia.bot", "dag.bot")] == [2, 1]
    assert [len(each.all(f"{season}extensions/")) for each in (ada, cia, dag)] == [1, 1, 0]
    assert "You have been given more time" in cia.browser().get(f"/{season}").text
    ada.delete(season)
    undo_the_last(ada, club="visby")
    assert [read(ada, season, slug) for slug in ("cia.bot", "dag.bot")] == [2, 1]
    ada.browser().post(f"/{season}more-time/", {"take_back": "cia"})
    assert read(ada, season) == 1


def test_a_bot_is_neither_withdrawn_nor_entered_late_by_other_means(ada, season, cia):
    dag = entrant("dag", ada, season, **swapping(1))
    dag.delete("players/dag.bot/")
    close(ada, season)

    undo_the_last(dag)
    for method, body in (("DELETE", None), ("PATCH", {"policy": {"swap": [{"cards": ["jack"]}]}})):
        assert "is handed in to Spring" in cia.error(method, "players/cia.bot/", body, expect=409)["detail"]

    assert [(row["player"], row["left_out"]) for row in ada.all(f"{season}entries/")] == [("cia.bot", None)]
    assert "The hand-in time has passed" in dag.browser().get(f"/{season}").text
    cia.delete("me/?confirm=cia")
    assert ada.all(f"{season}entries/") == []


def test_the_time_is_in_the_clubs_zone_and_moves_with_its_archive(ada, season):
    browser = ada.browser()
    browser.cookies["zone"] = "Asia/Tokyo"
    form = {"name": "Spring", "variant": "no-reentry", "timezone": "UTC", "entries_close_at": "2030-07-01T17:00"}
    assert browser.post(f"/{season}settings/", form).status_code == 302
    assert ada.get(season)["entries_close_at"] == "2030-07-01T15:00:00Z"

    ada.patch(season, {"entries_close_at": "2030-07-01T17:00:59"})
    assert 'value="2030-07-01T17:00"' in browser.get(f"/{season}settings/").text
    browser.post(f"/{season}settings/", form)
    for wrong, why in {
        "2030-07-01": "a day and a time",
        "2030-03-31T02:30": "no such",
        "9999-01-01T00:00": "year",
    }.items():
        assert why in ada.error("PATCH", season, {"entries_close_at": wrong})["detail"]

    arrived = import_club(io.BytesIO(ada.send("GET", "clubs/visby/export/").getvalue()), by=ada.user)
    assert Season.objects.of(arrived.club).get().entries_close_at.isoformat() == "2030-07-01T15:00:59+00:00"


def test_the_last_round_marks_the_same_code_alike_whenever_it_was_handed_in(ada, season, cia):
    dag = entrant("dag", ada, season, script=CRASHES)
    entrant("eva", ada, season, **swapping(1)).delete(f"{season}entries/eva.bot/")
    ada.patch("clubs/visby/members/eva/", {"full_name": "Eva Ek"})
    play_round(ada, season)
    dag.patch("players/dag.bot/", {"script": STANDS})
    assert "has not played yet" in ada.browser().get(f"/{season}settings/").text
    cia.patch("players/cia.bot/", {"policy": {"swap": [], "swap_low_harlequin": False}})
    play_round(ada, season)

    whole, last = (ada.get(f"{season}standings/", **query) for query in ({}, {"round": 2}))
    assert [(row["version"], row["faults"]) for row in whole["results"] if row["owner"] == "dag"] == [(2, 0)]
    assert (len(whole["notes"]), last["notes"], cia.get(f"{season}standings/")["notes"]) == (1, [], [])
    assert len({(row["rank"], row["points"], row["mean_net"]) for row in last["results"] if row["owner"]}) == 1
    assert "Eva Ek" in ada.text(f"{season}standings/", round=2, format="csv").splitlines()[-1]
    assert "eva" not in cia.text(f"{season}standings/", format="csv")
    assert "has not played yet" not in ada.browser().get(f"/{season}settings/").text
    assert ada.error("GET", f"{season}standings/", round=3)["attr"] == "round"


def test_a_pinned_entry_is_not_lost_by_leaving_or_by_an_organisers_slip(ada, season, cia):
    close(ada, season)
    save(cia, 2)
    assert cia.error("DELETE", "clubs/visby/members/cia/", expect=409)["code"] == "entry_pinned"

    ada.delete(f"{season}entries/cia.bot/")
    undo_the_last(ada, club="visby")

    assert read(ada, season) == 1
    ada.post(f"{season}end/")
    cia.delete("clubs/visby/members/cia/")


def test_comparing_two_entries_leaves_the_allowance_for_a_round(ada, season, cia):
    entrant("dag", ada, season, script=STANDS)

    started = ada.browser().post(f"/{season}compare/", {"a": "cia.bot", "b": "dag.bot"})

    assert started.url.startswith("/experiments/")
    ada.patch(season, {"games": 2400})
    assert ada.create(f"{season}rounds/")["status"] == "running"
