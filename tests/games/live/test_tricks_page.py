"""The games of tricks, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import play_to_the_end
from tests.support.service import ok, wait_for_tournament

pytestmark = pytest.mark.processes

BOTS = {"femkortskille": "knocker", "krypkille": "creeper"}


def faces(cards):
    return cards.evaluate_all("cards => cards.map(card => card.dataset.card)")


@pytest.mark.parametrize(("variant", "bot"), BOTS.items())
def test_a_scheduled_tournament_finishes_and_replays(page, site, variant, bot):
    league = {"name": variant, "variant": variant, "entrants": [bot, bot, bot, "random"], "games": 8, "seed": "seed"}
    made = wait_for_tournament(site.staff, ok(site.staff.post("tournaments/", json=league))["id"])
    table = ok(site.staff.get("tables/", params={"tournament": made["id"], "ending": "tricks"}))["results"][0]
    events = ok(site.staff.get(f"tables/{table['id']}/events/"))["results"]
    first, second, *_ = (event for event in events if event["type"] == "card_played")

    page.goto(f"/tables/{table['id']}/?at={first['seq']}&seat={first['seat']}")
    expect(page.locator(".trick .card")).to_have_count(1)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".trick .card")).to_have_count(2)
    assert faces(page.locator(".trick .card")) == [first["card"], second["card"]]
    state = ok(site.staff.get(f"tables/{table['id']}/state/", params={"at": second["seq"]}))
    for seat in state["seats"]:
        seen = seat["hand"] if seat["seat"] == first["seat"] else ["back"] * len(seat["hand"])
        assert faces(page.locator(f'[data-seat="{seat["seat"]}"] .card')) == seen
    page.keyboard.press("End")
    expect(page.locator(".board")).to_have_attribute("data-seq", str(table["seq"]))


def test_krypkille_is_played_to_its_end(page, site):
    """Five-card Kille is played by keyboard, in `test_page.py`."""
    assert play_to_the_end(page, site, "krypkille", 3)["status"] == "finished"
