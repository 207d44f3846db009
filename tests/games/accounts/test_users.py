import json

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command

from games.accounts import users
from games.common.errors import InvalidError
from tests.support.api import Api
from tests.support.clubs import found, new_season
from tests.support.feed import Follower
from tests.support.playing import random_record

pytestmark = pytest.mark.usefixtures("published")

TAKEN = ["åsa", "ÅSA", "A\u030asa", "local", "Local"]


@pytest.fixture
def asa(db):
    return users.create_user("Åsa")


@pytest.mark.parametrize("name", TAKEN)
def test_a_name_is_taken_whatever_its_capitals(asa, admin_client, name):
    with pytest.raises(InvalidError, match="is taken"):
        users.create_user(name)
    reply = admin_client.post("/admin/auth/user/add/", {"username": name, "usable_password": "false"})

    assert "is taken" in reply.text
    assert User.objects.count() == 2


def test_the_admin_renames_a_user_to_a_free_name_and_the_feed_tells_of_it(asa, admin_client, ada, anybody):
    table = ada.upload(random_record(1))["results"][0]["table"]
    feed, user = Follower(anybody), User.objects.get(username="ada")

    def rename(name):
        form = {"username": name, "is_active": "on"}
        return admin_client.post(f"/admin/auth/user/{user.pk}/change/", form).status_code

    assert [rename(name) for name in ("åsa", "local", "ada")] == [200, 200, 302]
    assert feed.news() == []
    assert rename("Ada") == 302
    assert [(kind, len(ids)) for kind, ids in feed.news()][1:] == [("table.changed", 1)]
    assert anybody.get(f"tables/{table}/")["owner"] == "Ada"


@pytest.mark.parametrize("name", ["åsa", "A\u030aSA"])
def test_the_commands_find_a_user_whatever_the_capitals(asa, name, tmp_path, monkeypatch):
    (tmp_path / "game.json").write_text(json.dumps(random_record(1)))
    monkeypatch.setattr("getpass.getpass", lambda prompt: "a pig bites back")

    call_command("changepassword", name)
    call_command("create_token", name)
    call_command("create_token", name, create=True)
    call_command("import_games", str(tmp_path / "game.json"), user=name)
    with pytest.raises(CommandError, match="already taken"):
        call_command("createsuperuser", username=name, email="", interactive=False)

    user = User.objects.get()
    assert user.check_password("a pig bites back")
    assert (user.auth_token_set.count(), user.space.players.exists()) == (2, True)


def test_the_routes_find_a_user_whatever_the_capitals(ada, staff):
    asa = Api("Åsa")
    club, season = found(ada, asa), new_season(ada, "bots")
    ada.patch(season, {"entries_close_at": "2999-01-01T12:00"})
    asa.upload(random_record(1))

    assert ada.get(f"{club}members/åsa/")["username"] == "Åsa"
    assert ada.create(f"{season}extensions/", {"member": "åsa", "until": "2999-01-02T12:00"})["member"] == "Åsa"
    assert [{row["owner"] for row in ada.all(path, owner="åsa")} for path in ("tables/", "players/")] == [{"Åsa"}] * 2
    rule = asa.create("variants/", {"name": "House", "rules": {"stake": 5}})
    assert asa.all("variants/", owner="åsa") == [rule]
    assert "Åsa?" in asa.browser().get("/account/delete/", {"username": "åsa"}).text
    staff.delete("users/åsa/?confirm=åsa")
