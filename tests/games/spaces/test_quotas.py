"""The limits on house rules, bots and versions, on every way in."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import call_command
from django.db import connection
from django.test import Client

from games.accounts.users import local_user
from games.common import limits
from games.common.errors import InvalidError
from games.players.players import create_player
from tests.support.api import ROOT, Api
from tests.support.bots import STANDS
from tests.support.clubs import found, swapping


@pytest.fixture
def allow(monkeypatch):
    def set_limits(most):
        for name in ("VARIANTS_AN_OWNER", "BOTS_A_USER", "VERSIONS_A_BOT"):
            monkeypatch.setattr(limits, name, most)

    return set_limits


def refusal(api, method, path, body=None):
    return api.error(method, path, body, expect=409)["code"]


def undo_the_last(api):
    return api.error("POST", f"activity/{api.get('activity/')['results'][0]['id']}/undo/", expect=409)["detail"]


def test_house_rules(ada, bo, allow):
    allow(1)
    ada.create("variants/", {"name": "One"})

    assert refusal(ada, "POST", "variants/", {"name": "Copy", "based_on": "ada.one"}) == "too_many_variants"
    bo.create("variants/", {"name": "One"})
    ada.delete("variants/ada.one/")
    ada.create("variants/", {"name": "Two"})
    assert "may have 1 house rules" in undo_the_last(ada)


def test_bots(ada, allow):
    allow(1)
    ada.create("players/", {"name": "One", **swapping(1)})
    ada.create("players/", {"name": "Person"})

    assert refusal(ada, "POST", "players/", {"name": "Two", "kind": "remote"}) == "too_many_bots"
    assert refusal(ada, "PATCH", "players/ada.person/", {"kind": "remote"}) == "too_many_bots"
    page = ada.browser().post("/account/bots/new/", {"name": "Two", "script": STANDS, "games": ["one_card"]})
    assert "may have 1 bots" in page.text
    assert page.context["form"]["script"].value() == STANDS
    ada.delete("players/ada.one/")
    ada.create("players/", {"name": "Two", **swapping(1)})
    assert "may have 1 bots" in undo_the_last(ada)


@pytest.mark.parametrize(
    "version",
    [
        swapping,
        lambda number: {"script": f"{STANDS}# {number}\n"},
        lambda number: {"kind": "remote", "version": number},
    ],
    ids=["policy", "script", "remote"],
)
def test_versions(ada, allow, version):
    allow(2)
    ada.create("players/", {"name": "Bot", **version(1)})
    ada.patch("players/ada.bot/", version(2))

    assert refusal(ada, "PATCH", "players/ada.bot/", version(3)) == "too_many_versions"
    assert ada.patch("players/ada.bot/", version(2))["version"] == 2


def test_what_is_stored_past_a_limit_still_works(ada, allow):
    for name in ("One", "Two"):
        ada.create("variants/", {"name": name})
        ada.create("players/", {"name": name, **swapping(1)})
    ada.patch("players/ada.two/", swapping(2))
    allow(1)

    ada.patch("variants/ada.two/", {"name": "Second"})
    ada.patch("players/ada.two/", {"name": "Second"})
    table = ada.create("tables/", {"seats": ["ada.one", "ada.two", "random"], "variant": "ada.two"})

    assert table["status"] == "finished"


def test_the_operators_own_bots_have_no_limit(db, allow):
    allow(0)

    assert create_player(space=local_user().space, name="Bot", kind="remote", version=1).version == 1


def test_an_archive_with_too_many_house_rules_is_not_imported(ada, allow, tmp_path):
    club = found(ada)
    ada.create("variants/", {"name": "Ours", "rules": {"pig_undoes": "chain"}})
    ada.create("seasons/", {"club": "visby", "name": "Term", "kind": "bots", "variant": "ada.ours"})
    (archive := tmp_path / "visby.zip").write_bytes(ada.send("GET", f"{club}export/").getvalue())
    allow(0)

    with pytest.raises(InvalidError, match="more than the 0 house rules"):
        call_command("import_club", str(archive), user="ada")
    assert len(ada.all("clubs/")) == 1


@pytest.mark.django_db(transaction=True)
def test_requests_that_race_cannot_pass_a_limit(allow):
    ada = Api("ada")
    ada.create("players/", {"name": "Bot", **swapping(1)})
    allow(2)

    def add(number):
        client = Client(**ada.client.defaults)
        for method, path, body in (
            ("POST", "variants/", {"name": f"Rule {number}"}),
            ("POST", "players/", {"name": f"Bot {number}", "kind": "remote"}),
            ("PATCH", "players/ada.bot/", swapping(number + 2)),
        ):
            client.generic(method, ROOT + path, json.dumps(body), "application/json")
        connection.close()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(add, range(6)))

    lists = ("variants/?owner=ada", "players/?owner=ada", "players/ada.bot/versions/")
    assert [len(ada.all(each)) for each in lists] == [2, 2, 2]
