import html
import json
import re

import pytest

from tests.support.cases import RECORDS
from tests.support.clubs import result

pytestmark = pytest.mark.usefixtures("published")

POLICY = {"swap": [{"up_to": "5"}]}


def test_a_player_belongs_to_its_maker(ada, bo):
    assert [ada.create("players/", {"name": name})["slug"] for name in ("Åsa", "Asa", "王", "Иван 2", "?")] == [
        "ada.asa",
        "ada.asa-2",
        "ada.wang",
        "ada.ivan-2",
        "ada.player",
    ]
    assert ada.error("POST", "players/", {"name": " a\u030asa "})["code"] == "unique"
    assert bo.create("players/", {"name": "Åsa"})["slug"] == "bo.asa"
    assert [player["name"] for player in ada.get("me/")["players"]] == ["Åsa", "Asa", "王", "Иван 2", "?"]
    assert [player["slug"] for player in bo.all("players/", name="ÅSA")] == ["ada.asa", "bo.asa"]
    bo.patch("players/ada.asa/", {"name": "Mine"}, expect=403)


def test_a_policy_is_read_only_by_its_owner_and_staff(ada, bo, staff, anybody):
    assert ada.create("players/", {"name": "Mine", "policy": POLICY, "private": False})["kind"] == "policy"

    assert [api.get("players/ada.mine/").get("policy") for api in (ada, staff, bo, anybody)] == [
        POLICY,
        POLICY,
        None,
        None,
    ]
    assert "up_to" not in bo.text("players/")


def test_an_edit_makes_a_new_version_under_the_same_slug(ada):
    ada.create("players/", {"name": "Mine", "policy": POLICY})

    assert ada.patch("players/ada.mine/", {"policy": POLICY})["version"] == 1
    assert ada.patch("players/ada.mine/", {"policy": {"swap": []}})["version"] == 2
    assert ada.get("players/ada.mine/", version=1)["policy"] == POLICY


def test_a_renamed_or_anonymous_player_is_so_throughout_history(ada):
    table = ada.upload(RECORDS[0])["results"][0]["table"]

    assert ada.patch("players/ada.bo/", {"name": "Bosse"})["slug"] == "ada.bo"
    hidden = ada.patch("players/ada.cia/", {"anonymous": True})
    assert ada.get(f"tables/{table}/record/")["players"] == ["Ada", "Bosse", hidden["name"], "Dag"]
    for path in (
        f"tables/{table}/",
        f"tables/{table}/events/",
        "deals/",
        "stats/players/",
        "players/",
        "exports/results.csv",
    ):
        assert "cia" not in ada.text(path).lower()


def test_a_players_page_offers_their_games_as_it_has_filtered_them(ada):
    winners = {"2026-03-06": "Åsa", "2026-03-13": "Åsa", "2026-03-20": "Dag"}
    ada.upload(*(result(day, **{name: 2}, Bo=-1, Cia=-1) for day, name in winners.items()))
    page = ada.browser().get("/players/ada.asa/", {"since": "2026-03-07"}).text
    links = [html.unescape(each) for each in re.findall(r'href="(/api/v1/exports/[^"]*)"', page)]

    assert [ada.send("GET", link).status_code for link in links] == [200] * 7
    assert [json.loads(line)["played_at"] for line in ada.text(links[-1]).splitlines()] == ["2026-03-13"]
