"""Logging in, and what is the same on every route."""

import pytest
from django.contrib.auth.models import User
from django.test import Client

from games.common import limits
from tests.support.api import Api
from tests.support.cases import RECORDS

READS = [
    "cards/",
    "variants/",
    "players/",
    "tables/",
    "deals/",
    "swaps/",
    "eliminations/",
    "tournaments/",
    "schedules/",
    "ratings/",
    "stats/players/",
    "stats/cards/",
    "stats/seats/",
    "stats/variants/",
    "exports/records.ndjson",
    "exports/results.csv",
]


def test_a_private_installation_needs_a_login_to_read(anybody, ada, settings):
    settings.KILLE_PRIVATE = True

    for path in [*READS, "schema/", "docs/"]:
        assert (anybody.send("GET", path).status_code, ada.send("GET", path).status_code) == (401, 200), path
    assert anybody.send("POST", "replay/", RECORDS[0]).status_code == 401
    assert anybody.get("/healthz")["status"] == "ok"


@pytest.mark.parametrize("path", READS)
def test_an_unknown_filter_is_named(anybody, path):
    error = anybody.error("GET", path, colour="red")

    assert (error["code"], error["attr"]) == ("unknown_field", "colour")


@pytest.mark.parametrize(
    ("query", "attr"),
    [
        ("since=1700000000", "since"),
        ("since=2026", "since"),
        ("until=20260306", "until"),
        ("player=nobody", "player"),
        ("player=%00", "player"),
        ("page_size=501", "page_size"),
        ("cursor=xyz", "cursor"),
        ("status=", "status"),
        ("status=open&status=playing", "status"),
        ("format=xml", "format"),
        ("tournament=" + "9" * 30, "tournament"),
        ("won_after_reentry=maybe", "won_after_reentry"),
    ],
)
def test_a_bad_filter_is_named(anybody, query, attr):
    assert Client().get(f"/api/v1/tables/?{query}").json()["errors"][0]["attr"] == attr


@pytest.mark.parametrize(
    ("body", "status", "code"),
    [
        (b"{", 400, "parse_error"),
        (b"\xff\xfe", 400, "parse_error"),
        (b'{"name": "\\ud800"}', 400, "parse_error"),
        (b"[" * 21 + b"]" * 21, 400, "too_deep"),
        (b"[" * 100_000, 400, "too_deep"),
        (b" " * (limits.JSON_BYTES + 1), 413, "too_large"),
        (b"[]", 400, "invalid"),
        (b'{"name": "a", "name": "b"}', 400, "duplicate_key"),
        (b'{"name": "a\\u0000"}', 400, "invalid"),
        (b'{"name": "a", "age": 3}', 400, "unknown_field"),
    ],
    ids=range(10),
)
def test_a_bad_body_gets_a_clear_error(ada, body, status, code):
    assert ada.error("POST", "players/", body, expect=status)["code"] == code


def test_a_body_in_chunks_is_not_taken_for_an_empty_one(ada):
    reply = ada.client.generic("POST", "/api/v1/imports/", headers={"Transfer-Encoding": "chunked"})

    assert reply.json()["errors"][0]["code"] == "length_required"


def test_an_unknown_route_answers_in_the_same_shape(anybody):
    assert anybody.error("POST", "tabels/", expect=404)["code"] == "not_found"


def test_too_many_requests_get_a_429(ada, bo, settings):
    settings.KILLE_REQUESTS_A_MINUTE = 3

    replies = [ada.send("GET", "cards/") for _ in range(4)]
    assert [reply.status_code for reply in replies] == [200, 200, 200, 429]
    assert 0 < int(replies[-1]["Retry-After"]) <= 61
    assert bo.send("GET", "cards/").status_code == 200


def test_a_login_gives_a_token_that_can_be_listed_and_revoked(anybody):
    User.objects.create_user("cia", password="a long password")
    made = anybody.post("auth/login/", {"username": "cia", "password": "a long password"})
    cia = Api()
    cia.client = Client(headers={"Authorization": f"Token {made['token']}"})

    second = cia.create("auth/tokens/")
    assert cia.get("me/")["username"] == "cia"
    assert [(token["id"], token["current"]) for token in cia.all("auth/tokens/")] == [
        (second["id"], False),
        (made["id"], True),
    ]
    Api("dag").delete(f"auth/tokens/{made['id']}/", expect=404)
    cia.delete(f"auth/tokens/{made['id']}/")
    cia.get("me/", expect=401)


def test_failed_logins_are_limited_in_the_api_and_the_admin(anybody):
    User.objects.create_superuser("cia", password="right")
    for _ in range(limits.FAILED_LOGINS_A_MINUTE):
        assert (
            anybody.error("POST", "auth/login/", {"username": "cia", "password": "wrong"})["code"]
            == "invalid_credentials"
        )

    anybody.post("auth/login/", {"username": "cia", "password": "right"}, expect=429)
    assert Client().post("/admin/login/", {"username": "cia", "password": "right"}).status_code == 200
    assert (
        Client(REMOTE_ADDR="127.0.0.2").post("/admin/login/", {"username": "cia", "password": "right"}).status_code
        == 302
    )


def test_signing_up_is_closed_unless_it_is_opened(anybody, ada, settings):
    account = {"username": "cia", "password": "a long password"}
    assert anybody.error("POST", "auth/signup/", account, expect=403)["code"] == "signup_closed"

    settings.KILLE_OPEN_SIGNUP = True
    assert anybody.create("auth/signup/", account)["username"] == "cia"
    for name in ("ADA", "admin", "local", "ada.x", "a b"):
        assert anybody.error("POST", "auth/signup/", {**account, "username": name})["attr"] == "username"
    assert anybody.error("POST", "auth/signup/", {"username": "dag", "password": "123"})["attr"] == "password"


def test_a_session_needs_its_csrf_token_to_write(ada):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(ada.user)

    assert browser.get("/api/v1/me/").status_code == 200
    assert browser.post("/api/v1/players/", {"name": "Me"}, content_type="application/json").status_code == 403


def test_other_origins_are_allowed_by_a_setting(anybody, settings):
    def allowed():
        return anybody.client.get("/api/v1/cards/", headers={"Origin": "https://club.example"}).get(
            "Access-Control-Allow-Origin"
        )

    assert allowed() is None
    settings.CORS_ALLOWED_ORIGINS = ["https://club.example"]
    assert allowed() == "https://club.example"


def test_a_page_of_an_allowed_origin_can_read_the_headers_that_the_docs_name(anybody, settings):
    settings.CORS_ALLOWED_ORIGINS = ["https://club.example"]
    reply = anybody.client.get("/api/v1/cards/", headers={"Origin": "https://club.example"})

    named = {"Content-Disposition", "Date", "ETag", "Idempotent-Replayed", "Link", "Retry-After"}
    assert set(reply["Access-Control-Expose-Headers"].split(", ")) == named
