"""Webhooks, against receivers on loopback."""

import logging
import re
import time
from base64 import b64encode
from contextlib import suppress
from datetime import datetime, timedelta

import pytest
from django.utils import timezone
from django.utils.http import http_date
from standardwebhooks import Webhook as Verifier
from standardwebhooks import WebhookVerificationError

from games.feed import deliveries, outcomes, posting, pruning
from games.feed.models import Change, Delivery, Webhook
from games.spaces.models import Space
from tests.support.feed import Receiver, deliver, fall_due
from tests.support.playing import random_record
from tests.support.servers import free_port

pytestmark = pytest.mark.usefixtures("published")


def hooked(staff, url, **settings):
    """A webhook with one change to deliver. Gives the address of its log."""
    made = staff.create("webhooks/", {"url": url, **settings})
    Change.objects.note(Change.Type.TABLE_REMOVED, [7], space_id=Space.SITE)
    deliver()
    return f"webhooks/{made['id']}/deliveries/"


def test_the_standards_own_library_accepts_a_delivery_of_the_types_asked_for(ada, staff):
    ada.upload(random_record(1))
    with Receiver() as receiver:
        made = staff.create("webhooks/", {"url": receiver.url, "types": ["table.stored", "player.changed"]})
        ada.create("players/", {"name": "Secret", "policy": {"swap": []}, "private": True})
        ada.delete(f"tables/{ada.upload(random_record(2))['results'][0]['table']}/")
        deliver()
        deliver()

    ((body, headers),) = receiver.requests
    payload = Verifier(made["secret"]).verify(body, headers)
    assert payload["data"] == ada.all("changes/", types="table.stored")[-1]
    assert (payload["type"], payload["timestamp"]) == ("table.stored", payload["data"]["at"])
    with pytest.raises(WebhookVerificationError):
        Verifier(made["secret"]).verify(body + b" ", headers)
    assert made["secret"] not in staff.text("webhooks/") + staff.text(f"webhooks/{made['id']}/")


def test_a_failure_is_tried_again_later_and_later_with_the_same_id_and_can_then_be_sent_again(staff):
    tries = len(outcomes.DELAYS) + 1
    with Receiver(307, *[500] * (tries - 1)) as receiver:
        log, waits = hooked(staff, receiver.url), []
        while due := Delivery.objects.get().next_try_at:
            waits.append(due - timezone.now())
            deliver()
            assert len(receiver.requests) == len(waits)
            fall_due()
        stretched = [wait.total_seconds() / delay for wait, delay in zip(waits, outcomes.DELAYS, strict=True)][3:]
        (failed,) = staff.all(log, status="failed")
        assert [each["status"] for each in failed["tries"]] == [307, *[500] * (tries - 1)]
        assert all(0.95 < each <= 1 + outcomes.JITTER for each in stretched)
        assert max(stretched) - min(stretched) > 0.01

        assert staff.post(f"{log}{failed['id']}/resend/")["status"] == "pending"
        deliver()

    assert staff.all(log)[0]["status"] == "delivered"
    assert {(body, headers["webhook-id"]) for body, headers in receiver.requests} == {
        (failed["body"].encode(), failed["message_id"])
    }


def test_a_receiver_that_never_finishes_or_is_not_there_is_logged(staff, monkeypatch):
    monkeypatch.setattr(posting, "SECONDS_TO_ANSWER", 0.5)
    with Receiver() as slow:
        slow.replies.append(slow.drip)
        logs = [hooked(staff, url, types=["table.removed"]) for url in (slow.url, f"http://127.0.0.1:{free_port()}/")]

    errors = [staff.all(log)[-1]["tries"][0]["error"] for log in logs]
    assert [error.split()[0] for error in errors] == ["No", "ConnectError:"]


def test_a_410_pauses_it_and_nothing_is_lost_to_the_pause_or_to_pruning(staff):
    with Receiver(410) as receiver:
        log = hooked(staff, receiver.url)
        for number in (8, 9):
            Change.objects.note(Change.Type.TABLE_REMOVED, [number], space_id=Space.SITE)
        pruning.prune(timezone.now())
        fall_due()
        assert len(receiver.requests) == 1

        address = log.removesuffix("deliveries/")
        assert "answered 410" in staff.get(address)["paused_because"]
        assert staff.patch(address, {"paused": False})["paused_because"] is None
        deliver()
    assert [row["status"] for row in staff.all(log)] == ["delivered"] * 3


@pytest.mark.parametrize(
    ("status", "retry_after", "seconds"),
    [
        *((status, None, 60) for status in (429, 502, 503, 504)),
        (429, "600", 600),
        (503, lambda: http_date(time.time() + 3600), 3600),
        (500, "9" * 400, posting.LONGEST_RETRY_AFTER),
        (429, "soon", 60),
    ],
)
def test_a_receiver_that_is_overloaded_is_sent_nothing_for_a_while(staff, monkeypatch, status, retry_after, seconds):
    monkeypatch.setattr(outcomes, "THROTTLES", (60,))
    headers = {"Retry-After": retry_after() if callable(retry_after) else retry_after} if retry_after else {}
    with Receiver((status, headers)) as receiver:
        log = hooked(staff, receiver.url)
        Change.objects.note(Change.Type.TABLE_REMOVED, [8], space_id=Space.SITE)
        deliver()
        assert (len(receiver.requests), list(deliveries.next_in_turn())) == (1, [])
        wait = Webhook.objects.unscoped().get().waits_until - timezone.now()
        assert 0.8 < wait.total_seconds() / seconds <= 1 + outcomes.JITTER

        fall_due()
    assert [row["status"] for row in staff.all(log)] == ["delivered"] * 2
    assert [staff.all("webhooks/")[0][name] for name in ("failing_since", "waits_until")] == [None, None]


def test_a_message_that_is_refused_holds_up_no_other_and_all_that_failed_can_be_sent_again(staff, monkeypatch):
    monkeypatch.setattr(outcomes, "DELAYS", ())
    with Receiver(500) as receiver:
        log = hooked(staff, receiver.url)
        Change.objects.note(Change.Type.TABLE_REMOVED, [8], space_id=Space.SITE)
        deliver()
        assert [row["status"] for row in staff.all(log)] == ["delivered", "failed"]

        assert staff.post(log.replace("deliveries", "resend")) == {"count": 1}
        deliver()
    assert [len(row["tries"]) for row in staff.all(log, status="delivered")] == [1, 2]


def test_after_a_rotation_the_old_secrets_sign_too_for_a_day(staff):
    def accepted():
        staff.create(f"webhooks/{made['id']}/test/")
        deliver()
        for secret in secrets:
            with suppress(WebhookVerificationError):
                assert Verifier(secret).verify(*receiver.requests[-1])["type"] == "webhook.test"
                yield secret

    with Receiver() as receiver:
        made = staff.create("webhooks/", {"url": receiver.url})
        secrets = [made["secret"], *(staff.post(f"webhooks/{made['id']}/rotate/")["secret"] for _ in range(2))]
        assert len(set(accepted())) == 3
        until = datetime.fromisoformat(staff.get(f"webhooks/{made['id']}/")["old_secret_until"])
        assert timedelta(hours=23) < until - timezone.now() <= timedelta(hours=24)

        hook = Webhook.objects.unscoped().get()
        hook.old_secrets[0]["until"] = timezone.now().isoformat()
        hook.save()
        assert list(accepted()) == secrets[1:]


def test_no_line_of_the_log_has_any_part_of_an_address_that_may_be_secret(staff, caplog):
    with Receiver(307, 410) as receiver, caplog.at_level(logging.DEBUG):
        receiver.url = receiver.url.replace("//", "//zquser:zqpassword@") + "/zqpath?key=zqkey"
        hooked(staff, receiver.url)
        fall_due()

    assert receiver.requests[0][1]["Authorization"] == f"Basic {b64encode(b'zquser:zqpassword').decode()}"
    assert "is switched off" in caplog.text
    assert "zq" not in caplog.text


def test_the_log_forgets_only_what_is_old_and_done(staff):
    with Receiver(204, 500) as receiver:
        log = hooked(staff, receiver.url)
        Change.objects.note(Change.Type.TABLE_REMOVED, [8], space_id=Space.SITE)
        deliver()
    Delivery.objects.update(created_at=timezone.now() - deliveries.LOG_KEPT - timedelta(hours=1))
    Webhook.objects.unscoped().update(paused=True)

    deliver()
    assert [row["status"] for row in staff.all(log)] == ["pending"]


@pytest.mark.parametrize("url", ["127.0.0.1/hook", "file:///hook", "http://", "http://127.0.0.1:99999/", "http://[::1"])
def test_an_address_must_be_whole(staff, url):
    assert staff.error("POST", "webhooks/", {"url": url})["attr"] == "url"


def test_the_admin_makes_one_shows_its_log_sends_again_and_removes_it(staff):
    admin = staff.browser()
    assert "whole address" in admin.post("/admin/games/webhook/add/", {"url": "nowhere"}).text
    with Receiver() as receiver:
        page = admin.post("/admin/games/webhook/add/", {"url": receiver.url}, follow=True).text
        Change.objects.note(Change.Type.TABLE_REMOVED, [7], space_id=Space.SITE)
        deliver()
        delivery = Delivery.objects.get()
        admin.post("/admin/games/delivery/", {"action": "send_again", "_selected_action": delivery.pk})
        deliver()

    verifier = Verifier(re.search(r"whsec_[\w+/=]+", page)[0])
    assert [verifier.verify(*request)["data"]["ids"] for request in receiver.requests] == [["7"], ["7"]]
    assert "HTTP 204" in admin.get(re.search(r'href="([^"]+)">Its deliveries', page)[1]).text
    assert admin.get(f"/admin/games/delivery/{delivery.pk}/change/").text.count("HTTP 204") == 3
    asked = admin.post("/admin/games/webhook/", {"action": "rotate", "_selected_action": delivery.webhook_id}).text
    assert ("stops working after 24 hours" in asked, "whsec_" in asked) == (True, False)
    for action, said in (("rotate", "whsec_"), ("send_test", "on its way")):
        chosen = {"action": action, "_selected_action": delivery.webhook_id, "post": "yes"}
        assert said in admin.post("/admin/games/webhook/", chosen, follow=True).text
    admin.post(f"/admin/games/webhook/{delivery.webhook_id}/delete/", {"post": "yes"})
    assert staff.all("webhooks/") == []
