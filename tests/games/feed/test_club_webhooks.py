"""A club's own webhooks, against receivers on loopback, which the operator allows here."""

import json
import re
from datetime import timedelta
from ipaddress import ip_network

import pytest
from django.contrib.auth.models import User
from django.utils import timezone
from standardwebhooks import Webhook as Verifier

from games.common import limits
from games.feed import deliveries, outcomes, pruning
from games.feed.models import Change, Delivery, Webhook
from tests.support.api import Api
from tests.support.clubs import entrant, found, new_season, swapping
from tests.support.feed import Follower, Receiver, deliver, fall_due
from tests.support.playing import random_record
from tests.support.spaces import text_of
from tests.support.tournaments import play_all, run


@pytest.fixture
def receiver(settings):
    settings.KILLE_WEBHOOK_NETWORKS = [ip_network("127.0.0.1")]
    with Receiver() as running:
        yield running


@pytest.fixture
def hook(ada, bo, receiver):
    """Its address in the API. Ada organises its club, and Bo is a member."""
    found(ada, bo)
    return f"webhooks/{ada.create('webhooks/', {'club': 'visby', 'url': receiver.url})['id']}/"


def heard(receiver):
    deliver()
    told = [json.loads(body)["data"] for body, _ in receiver.requests]
    receiver.requests.clear()
    return [(each["type"], each["ids"]) for each in told]


def test_it_is_told_what_a_member_is_told_of_the_club_and_nothing_else(ada, bo, hook, receiver):
    season = new_season(ada, "bots", games=3, house_bots=["random", "counter"])
    entrant("cia", ada, season, **swapping(3))
    found(ada, name="Other")
    ada.patch("clubs/other/", {"visibility": "public"})
    ada.upload(random_record(1), club="other")
    own = ada.upload(random_record(2))["results"][0]["table"]
    run(["random"] * 3, games=3)
    Change.objects.number()
    assert list(deliveries.next_in_turn()) == []

    member = Follower(bo)
    ada.delete(f"tables/{ada.upload(random_record(3), club='visby')['results'][0]['table']}/")
    ada.post("clubs/visby/move-in/", {"tables": [own]})
    ada.create(f"{season}rounds/")
    play_all()
    news = member.news()
    assert len(list(deliveries.next_in_turn())) == 1
    pruning.prune(timezone.now())

    assert heard(receiver) == news
    assert ("table.changed", [own]) in news
    assert {"table.stored", "table.removed", "player.changed", "round.ended"} <= dict(news).keys()


@pytest.mark.parametrize("how", ["demoted", "removed", "deleted", "deactivated"])
def test_it_is_off_once_its_organiser_is_gone_until_another_resumes_it(ada, bo, hook, receiver, how):
    ada.patch("clubs/visby/members/bo/", {"role": "organiser"})
    {
        "demoted": lambda: bo.patch("clubs/visby/members/ada/", {"role": "member"}),
        "removed": lambda: bo.delete("clubs/visby/members/ada/"),
        "deleted": lambda: ada.delete("me/?confirm=ada"),
        "deactivated": lambda: User.objects.filter(username="ada").update(is_active=False),
    }[how]()
    person = bo.create("players/", {"name": "Eva", "club": "visby"})

    assert heard(receiver) == []
    assert ada.send("GET", hook).status_code in (401, 404)
    assert "no longer an organiser" in bo.browser().get("/clubs/visby/").text
    bo.patch(hook, {"paused": False})
    assert heard(receiver) == [("player.changed", [person["id"]])]


def test_a_dead_address_is_switched_off_and_the_organisers_are_told(
    ada, bo, hook, receiver, settings, mailoutbox, django_capture_on_commit_callbacks
):
    settings.KILLE_SENDS_MAIL = True
    for api in (ada, bo):
        User.objects.filter(pk=api.user.pk).update(email=f"{api.user.username}@club.example")
    receiver.replies += [500] * 100
    for name in ("Eva", "Dag"):
        ada.create("players/", {"name": name, "club": "visby"})
    with django_capture_on_commit_callbacks(execute=True):
        for _ in range(outcomes.DEAD_AFTER_TRIES):
            fall_due()
        assert not ada.get(hook)["paused"]
        Webhook.objects.unscoped().update(failing_since=timezone.now() - outcomes.DEAD_AFTER)
        fall_due()
        fall_due()

    assert len(receiver.requests) == outcomes.DEAD_AFTER_TRIES + 1
    assert ada.get(hook)["paused_because"] == "Every try has failed for 3 days."
    (mail,) = mailoutbox
    assert mail.to == ["ada@club.example"]
    for told in (mail.body, ada.all("activity/", club="visby")[0]["text"], ada.browser().get("/clubs/visby/").text):
        assert "Every try has failed for 3 days." in told
        assert "/hook" not in told
    assert "switched off" not in bo.browser().get("/clubs/visby/").text

    Delivery.objects.update(created_at=timezone.now() - deliveries.LOG_KEPT - timedelta(hours=1))
    deliver()
    assert ada.all(f"{hook}deliveries/") == []


def test_no_user_and_no_number_of_dead_receivers_can_take_every_thread(staff, receiver, monkeypatch):
    def add(api, club):
        made = api.create("webhooks/", {"url": receiver.url} | ({"club": club} if club else {}))
        api.create(f"webhooks/{made['id']}/test/")
        return int(made["id"])

    def in_turn():
        return {each.pk for each in deliveries.next_in_turn()}

    monkeypatch.setattr(deliveries, "MOST_THREADS", {"all": 5, "failing": 1, "club": 2, "user": 2})
    users, every = [Api(name) for name in ("greedy", "dead", "fine", "late")], Webhook.objects.unscoped()
    clubs = ([found(api, name=f"Club {each}").split("/")[1] for each in "ab"] for api in users)
    greedy, dead, fine, late = ([add(api, club) for club in own * 2] for api, own in zip(users, clubs, strict=True))
    every.filter(pk__in=dead).update(failures=1)
    every.filter(pk__in=fine[1:] + late[1:]).update(paused=True)
    every.filter(pk__in=greedy[:2]).update(leased_until=timezone.now() + timedelta(minutes=5))
    sites = add(staff, None)

    assert len(in_turn() & set(dead)) == 1
    assert in_turn() - set(dead) == {fine[0], late[0], sites}
    # Their turn is over, and those who have waited longer come first.
    every.filter(pk__in=greedy[:2]).update(leased_until=timezone.now())
    assert in_turn() & set(greedy) == set(greedy[2:])


def test_each_club_has_its_own_limit_and_list(ada, staff, hook, receiver):
    found(ada, name="Other")
    for _ in range(limits.WEBHOOKS_A_CLUB):
        ada.create("webhooks/", {"club": "other", "url": receiver.url})

    assert (
        ada.error("POST", "webhooks/", {"club": "other", "url": receiver.url}, expect=409)["code"]
        == "too_many_webhooks"
    )
    assert [row["club"] for row in ada.all("webhooks/", club="visby")] == ["visby"]
    assert staff.all("webhooks/") == []
    assert ada.error("PATCH", hook, {"club": "other"})["attr"] == "club"


def test_it_is_not_in_the_clubs_archive_and_goes_with_the_club(ada, hook):
    ada.create(f"{hook}test/")
    assert not re.search("whsec_|/hook", text_of(ada.send("GET", "clubs/visby/export/")))

    assert "1 webhook" in ada.error("DELETE", "clubs/visby/", expect=409)["detail"]
    ada.delete("clubs/visby/?confirm=visby")
    assert (Webhook.objects.unscoped().count(), Delivery.objects.count()) == (0, 0)


def test_the_pages_add_test_resend_rotate_pause_and_remove_one(ada, receiver):
    def press(path, form=None):
        return browser.post(path, form or {}, follow=True).text

    found(ada)
    browser = ada.browser()
    assert "whole address" in press("/clubs/visby/webhooks/", {"url": "club.example"})
    shown = [press("/clubs/visby/webhooks/", {"url": receiver.url, "types": ["round.ended"]})]
    page = f"/clubs/visby/webhooks/{Webhook.objects.unscoped().get().pk}/"
    assert "whsec_" not in browser.get(page).text

    receiver.replies.append(429)
    press(f"{page}test/")
    deliver()
    assert "HTTP 429" in browser.get(page).text
    shown.append(press(f"{page}rotate/"))
    press(f"{page}deliveries/{Delivery.objects.get().pk}/resend/")
    deliver()
    for secret in {re.search(r"whsec_[\w+/=]+", each)[0] for each in shown}:
        assert Verifier(secret).verify(*receiver.requests[1])["type"] == "webhook.test"

    press(page, {"url": receiver.url})
    press(f"{page}pause/")
    assert "Resume it first" in press(f"{page}test/")
    press(f"{page}resume/")
    assert "No webhooks" in press(f"{page}remove/")
    done = [row["text"].split()[0] for row in ada.all("activity/", club="visby")]
    assert done == ["Removed", "Resumed", "Paused", "Edited", "Gave", "Added"]
