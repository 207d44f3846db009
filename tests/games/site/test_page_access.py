"""Who may see and do what on the pages."""

import pytest
from django.contrib.auth.models import User
from django.db import OperationalError
from django.test import Client
from knox.models import AuthToken

from games.common import limits
from games.tables import listings
from games.tables.models import Table
from tests.support.playing import random_record

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("published")]

PASSWORD = "a pig bites back"
PUBLIC = [
    "/", "/tournaments/", "/history/", "/history/deals/", "/statistics/", "/players/random/", "/variants/",
    "/manual/", "/rules/", "/import/", "/import/scoresheet.csv",
]  # fmt: skip


def logged_in(api):
    client = Client()
    client.force_login(api.user)
    return client


def sit_down(api, **changes):
    form = {"name": "Ada", "variant": "classic", "seats": 3, "friends": 0, "move_seconds": 60, **changes}
    return logged_in(api).post("/play/", form)


@pytest.mark.parametrize("path", PUBLIC)
def test_a_private_site_needs_a_login(client, settings, ada, path):
    assert client.get(path).status_code == 200
    settings.KILLE_PRIVATE = True
    assert client.get(path).url == f"/login/?next={path}"
    assert logged_in(ada).get(path).status_code == 200


@pytest.mark.parametrize(
    ("path", "status"),
    [("/login/", 200), ("/signup/", 200), ("/healthz", 200), ("/admin/login/", 200), ("/api/v1/tables/", 401)],
)
def test_a_private_site_keeps_its_doors(client, settings, path, status):
    settings.KILLE_PRIVATE = settings.KILLE_OPEN_SIGNUP = True
    assert client.get(path).status_code == status


def test_a_private_site_previews_nothing_for_strangers(client, settings):
    def preview():
        return client.post("/import/preview/state/?at=3", random_record(1), "application/json").status_code

    assert preview() == 200
    settings.KILLE_PRIVATE = True
    assert preview() == 401


def test_signing_up_is_closed_by_default(client):
    assert client.post("/signup/", {"username": "eva", "password": PASSWORD}).status_code == 404
    assert "/signup/" not in client.get("/login/").text


def test_signing_up_refuses_a_weak_password_and_leads_to_no_other_site(client, settings):
    settings.KILLE_OPEN_SIGNUP = True
    assert "too common" in client.post("/signup/", {"username": "eva", "password": "password"}).text
    assert client.post("/signup/?next=//example.org/", {"username": "eva", "password": PASSWORD}).url == "/play/"
    assert client.get("/account/").status_code == 200


def test_a_login_says_when_there_have_been_too_many_tries(client):
    User.objects.create_user("eva", password=PASSWORD)
    for _ in range(limits.FAILED_LOGINS_A_MINUTE):
        assert "password is wrong" in client.post("/login/", {"username": "eva", "password": "no"}).text
    assert "Too many tries" in client.post("/login/", {"username": "eva", "password": PASSWORD}).text


def test_a_token_is_shown_once_and_revoked_only_by_its_owner(ada, bo):
    client = logged_in(ada)
    secret = client.post("/account/", {"scope": "read", "days": 90}, follow=True).context["secret"]
    with_token = Client(headers={"Authorization": f"Token {secret}"})
    assert with_token.get("/api/v1/me/").json()["username"] == "ada"
    assert secret not in client.get("/account/").text

    revoke = f"/account/tokens/{AuthToken.objects.latest('created').token_key}/revoke/"
    logged_in(bo).post(revoke)
    assert with_token.get("/api/v1/me/").status_code == 200
    client.post(revoke)
    assert with_token.get("/api/v1/me/").status_code == 401


@pytest.mark.parametrize("page", ["", "play/"])
def test_only_its_owner_gets_a_seat_of_a_game_in_play(ada, staff, page):
    sit_down(ada)
    address = f"/tables/{Table.objects.unscoped().get().pk}/{page}?seat=0"
    assert logged_in(ada).get(address).status_code == 200
    assert logged_in(staff).get(address).status_code == 403


def test_only_its_creator_cancels_a_table(ada, bo):
    lobby = sit_down(ada, friends=1).url
    cancel = lobby.replace("play", "cancel")
    assert logged_in(bo).post(cancel).status_code == 403
    logged_in(ada).post(cancel)
    assert "never began" in logged_in(bo).get(lobby).text
    assert "not open any more" in logged_in(bo).post(lobby.replace("play", "join"), {"name": "Bo"}, follow=True).text
    assert not bo.user.space.players.exists()


def test_a_table_needs_a_seat_for_its_creator(ada):
    assert "Leave a seat for yourself" in sit_down(ada, friends=3).text
    assert not Table.objects.unscoped().exists()


def test_only_its_importer_removes_a_table(ada, bo):
    remove = f"/tables/{ada.upload(random_record(1))['results'][0]['table']}/remove/"
    assert logged_in(bo).post(remove).status_code == 403
    logged_in(ada).post(remove)
    assert not Table.objects.unscoped().exists()


def test_the_import_form_checks_its_csrf_token():
    response = Client(enforce_csrf_checks=True).post("/import/", {"text": "{}"})
    assert response.status_code == 403
    assert "Reload it" in response.text


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [(OperationalError, 503, "database does not answer"), (KeyError, 500, "fault is ours")],
)
def test_a_failure_gets_a_page(monkeypatch, error, status, words):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(listings, "tables", fail)
    response = Client(raise_request_exception=False).get("/")
    assert response.status_code == status
    assert words in response.text


def test_a_wrong_address_or_host_gets_a_page_under_the_policy(client):
    missing = client.get("/tables/99999999999999999999/")
    assert (missing.status_code, "Go past the Inn!" in missing.text) == (404, True)
    assert "default-src 'self'" in missing["Content-Security-Policy"]
    assert "unsafe" not in missing["Content-Security-Policy"]
    assert "Check the address" in client.get("/", headers={"Host": "elsewhere"}).text
