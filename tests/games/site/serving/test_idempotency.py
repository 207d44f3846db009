"""What is sent twice is done once."""

import re
import time

import pytest
from django.db import transaction
from django.test import Client
from django.utils import timezone
from knox.models import AuthToken

from games.common.errors import ConflictError
from games.site.models import Submission
from games.site.serving.idempotency import IdempotentRequest
from games.spaces.models import Space
from games.tables.models import Table
from games.variants.models import Variant
from tournaments.runs.models import Tournament

TABLE = {"seats": [None, "random", "random"]}


def keyed(api, path, body, key):
    return api.client.post(f"/api/v1/{path}", body, "application/json", headers={"Idempotency-Key": key})


def form_at(browser, address, **fields):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', browser.get(address).text)[1]
    return {"csrfmiddlewaretoken": token, **fields}


def test_a_key_that_comes_again_gets_the_first_reply(ada):
    first, second = (keyed(ada, "tables/", TABLE, "one") for _ in range(2))

    assert (second.status_code, second.json(), second["Idempotent-Replayed"]) == (201, first.json(), "true")
    assert not first.has_header("Idempotent-Replayed")
    assert Table.objects.unscoped().count() == 1


def test_keys_are_each_user_s_own_and_each_is_for_one_request(ada, bo):
    for api, key in [(ada, "one"), (bo, "one"), (ada, "two")]:
        assert keyed(api, "tables/", TABLE, key).status_code == 201
    reused = keyed(ada, "tables/", {**TABLE, "move_seconds": 5}, "one")

    assert (reused.status_code, reused.json()["errors"][0]["code"]) == (422, "idempotency_key_reused")
    assert Table.objects.unscoped().count() == 3


def test_under_a_login_too_a_key_is_for_one_request(ada):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(ada.user)
    headers = {"Idempotency-Key": "one", "X-CSRFToken": form_at(browser, "/account/")["csrfmiddlewaretoken"]}
    replies = [browser.post("/api/v1/players/", {"name": name}, "application/json", headers=headers) for name in "AAB"]

    assert [reply.status_code for reply in replies] == [201, 201, 422]


def test_a_request_that_was_refused_can_be_mended_under_the_same_key(ada):
    assert keyed(ada, "tables/", {"seats": []}, "one").status_code == 400
    assert keyed(ada, "tables/", TABLE, "one").status_code == 201


@pytest.mark.parametrize(("took_effect", "status"), [(False, 201), (True, 409)])
def test_a_request_that_died_is_done_anew_unless_it_had_changed_something(ada, monkeypatch, took_effect, status):
    monkeypatch.setattr(time, "sleep", lambda _seconds: None)
    keyed(ada, "tables/", TABLE, "one")
    Submission.objects.update(reply=None, took_effect=took_effect, leased_until=timezone.now())

    assert keyed(ada, "tables/", TABLE, "one").status_code == status


def test_a_request_whose_own_transaction_kept_it_from_renewing_its_lease_is_waited_for(ada, monkeypatch):
    first = keyed(ada, "tables/", TABLE, "one")
    reply = Submission.objects.get().reply
    Submission.objects.update(reply=None, leased_until=timezone.now())
    monkeypatch.setattr(time, "sleep", lambda _seconds: Submission.objects.update(reply=reply))

    assert keyed(ada, "tables/", TABLE, "one").json() == first.json()


def test_a_stalled_request_whose_place_was_taken_changes_nothing(db):
    stalled, repeat = (IdempotentRequest("ada one", "sent") for _ in range(2))
    stalled.earlier_reply()
    Submission.objects.update(leased_until=timezone.now())
    assert repeat.earlier_reply() is None

    with pytest.raises(ConflictError), transaction.atomic(), stalled.noting_effects():
        Variant.objects.unscoped().update(name="Changed")
    stalled.give_up(is_refused=True)
    assert Submission.objects.count() == 1


def test_a_token_is_given_again_but_is_not_readable_in_the_database(ada):
    first, second = (keyed(ada, "auth/tokens/", {}, "one").json() for _ in range(2))

    assert first == second
    assert first["token"].encode() not in bytes(Submission.objects.get().reply)


def test_a_stored_reply_that_was_altered_is_not_given_out_and_nothing_is_done_again(ada):
    keyed(ada, "tables/", TABLE, "one")
    reply = bytes(Submission.objects.get().reply)
    Submission.objects.update(reply=reply[:60] + (b"B" if reply[60:61] == b"A" else b"A") + reply[61:])

    assert keyed(ada, "tables/", TABLE, "one").json()["errors"][0]["code"] == "outcome_unknown"
    assert Table.objects.unscoped().count() == 1


def test_sitting_down_twice_opens_one_table_and_a_fresh_form_another(ada):
    browser = ada.browser()
    fields = {"name": "Ada", "variant": "classic", "seats": 3, "friends": 1, "move_seconds": 60}
    form = form_at(browser, "/play/", **fields)

    assert len({browser.post("/play/", form)["Location"] for _ in range(2)}) == Table.objects.unscoped().count() == 1
    browser.post("/play/", form_at(browser, "/play/", **fields))
    assert Table.objects.unscoped().count() == 2


def test_a_token_is_made_once_and_shown_once(ada):
    browser, before = ada.browser(), AuthToken.objects.count()
    form = form_at(browser, "/account/") | {"scope": "read", "days": 7}
    browser.post("/account/", form)

    assert "shown only this once" in browser.post("/account/", form, follow=True).text
    assert "shown only this once" not in browser.get("/account/").text
    assert AuthToken.objects.count() == before + 1


def test_a_form_with_a_mistake_shows_it_each_time(ada):
    browser = ada.browser()
    form = form_at(browser, "/variants/new/", name="")

    assert ["errorlist" in browser.post("/variants/new/", form).text for _ in range(2)] == [True, True]
    assert not Variant.objects.unscoped().exclude(space=Space.SITE).exists()


def test_the_admin_s_save_runs_one_tournament(staff):
    browser, address = staff.browser(), "/admin/tournaments/tournament/add/"
    usual = {"variant": Variant.objects.unscoped().get(slug="classic").pk, "pairing": "league", "rank_by": "mean_net"}
    form = form_at(browser, address, name="Cup", bots="random counter expert", games=6, move_seconds=10, **usual)

    assert [browser.post(address, form).status_code for _ in range(2)] == [302, 302]
    assert Tournament.objects.unscoped().count() == 1


@pytest.mark.parametrize(("bare", "quoted"), [("k1", '"k1"'), ("k1", '"k1";v=1'), ('a"b\\c', r'"a\"b\\c"')])
def test_a_key_in_quotes_is_the_same_key(ada, bare, quoted):
    first, second, empty = (
        ada.client.post("/api/v1/clubs/", {"name": "Visby"}, "application/json", headers={"Idempotency-Key": key})
        for key in (bare, quoted, '""')
    )

    assert (second.json(), second["Idempotent-Replayed"]) == (first.json(), "true")
    assert empty.json()["errors"][0]["code"] == "invalid_idempotency_key"
