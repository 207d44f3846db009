"""A token's name, scope and expiry."""

import re
from datetime import datetime

from django.core.management import call_command
from django.test import Client
from django.utils import timezone
from knox.models import AuthToken

from tests.support.api import Api
from tests.support.clubs import found
from tests.support.playing import random_record


def with_token(api, **terms):
    made = api.create("auth/tokens/", terms)
    holder = Api()
    holder.client = Client(headers={"Authorization": f"Token {made['token']}"})
    return holder, made


def test_a_token_that_only_reads_changes_nothing_and_gets_no_invitation(ada):
    found(ada)
    table = ada.create("tables/", {"seats": [None] * 3, "kept": True})["id"]
    dashboard, made = with_token(ada, name="Dashboard", scope="read")

    for method, path in (("POST", "clubs/"), ("POST", "auth/tokens/"), ("PATCH", "me/"), ("DELETE", "me/?confirm=ada")):
        assert dashboard.error(method, path, expect=403)["code"] == "read_only_token"
    assert ["invite" in api.get(path) for path in ("clubs/visby/", f"tables/{table}/") for api in (ada, dashboard)] == [
        True, False, True, False,
    ]  # fmt: skip
    dashboard.post("replay/", random_record(1))
    own, other = dashboard.all("auth/tokens/")
    assert (own["name"], own["scope"], own["current"], other["scope"]) == ("Dashboard", "read", True, "write")
    dashboard.delete(f"auth/tokens/{other['id']}/", expect=403)
    dashboard.delete(f"auth/tokens/{made['id']}/")


def test_a_token_expires_and_cannot_make_one_that_outlives_it(ada):
    brief, made = with_token(ada, expires_at="2099-01-01T12:00:00+01:00")

    assert made["expires_at"] == "2099-01-01T11:00:00Z"
    assert {with_token(brief, **each)[1]["expires_at"] for each in ({}, {"expires_at": "2100-01-01"})} == {
        made["expires_at"]
    }
    assert ada.error("POST", "auth/tokens/", {"expires_at": "2020-01-01"})["attr"] == "expires_at"
    AuthToken.objects.exclude(expiry=None).update(expiry=timezone.now())
    assert len(ada.all("auth/tokens/")) == 1
    brief.get("me/", expect=401)


def test_the_page_and_the_command_take_the_terms_too(ada):
    ada.browser().post("/account/", {"name": "Page", "scope": "write", "days": 7})
    call_command("create_token", "ada", name="Command", scope="read", expires_at="2099-01-01")

    command, page, _ = ada.all("auth/tokens/")
    assert (command["name"], command["scope"], command["expires_at"]) == ("Command", "read", "2099-01-01T00:00:00Z")
    assert (page["name"], page["scope"]) == ("Page", "write")
    assert (datetime.fromisoformat(page["expires_at"]) - timezone.now()).days == 6


def test_a_token_that_is_revoked_twice_leads_back_to_the_account(ada, bo):
    browser, address = ada.browser(), f"/account/tokens/{ada.create('auth/tokens/')['id']}/revoke/"
    assert "It is gone already" in bo.browser().post(address, follow=True).text
    first, second = (browser.post(address, follow=True) for _tab in range(2))

    assert ("The token is revoked." in first.text, "It is gone already" in second.text) == (True, True)
    assert second.redirect_chain == [("/account/", 302)]


def test_the_admin_makes_lists_and_deletes_tokens_in_swedish(ada, admin_client):
    admin_client.defaults["HTTP_ACCEPT_LANGUAGE"] = "sv"
    listing, form = "/admin/knox/authtoken/", {"user": ada.user.pk, "name": "Tavlan", "scope": "read"}
    refused = admin_client.post(f"{listing}add/", form | {"expiry": "2020-01-01T12:00"})
    assert refused.context["adminform"].form.non_field_errors()

    page = admin_client.post(f"{listing}add/", form, follow=True).text
    holder = Client(headers={"Authorization": f"Token {re.search(': ([0-9a-f]{64})<', page)[1]}"})
    assert ("Tavlan" in page, re.search("(?i)auth token|expiry<|digest", page)) == (True, None)
    assert [holder.get("/api/v1/me/").status_code, holder.post("/api/v1/clubs/").status_code] == [200, 403]

    token = f"{listing}{AuthToken.objects.get(terms__name='Tavlan').pk}"
    admin_client.post(f"{token}/change/", {"expiry": "2099-01-01T12:00"})
    assert AuthToken.objects.get(terms__name="Tavlan").expiry.year == 2099
    admin_client.post(f"{token}/delete/", {"post": "yes"})
    assert holder.get("/api/v1/me/").status_code == 401
