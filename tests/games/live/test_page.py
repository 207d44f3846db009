"""Live tables, in a real browser."""

from itertools import cycle

import pytest
from playwright.sync_api import expect

from tests.support.browser import NO_PAUSES, press, sign_up, sit_down, skip_to_the_content
from tests.support.service import ok

pytestmark = pytest.mark.processes


@pytest.mark.parametrize("variant", ["no-reentry", "femkortskille"])
def test_a_game_against_bots_is_played_to_its_end_by_keyboard_and_read_out(page, site, variant):
    page.add_init_script(NO_PAUSES)
    sign_up(page)
    table = sit_down(page, variant, 3)
    over, move = page.get_by_role("link", name="Watch the replay"), page.locator("[data-part=moves] button").first
    expect(over.or_(move)).to_be_visible()
    skip_to_the_content(page)
    for by_its_number in cycle([False, True]):
        expect(over.or_(move)).to_be_visible()
        if over.is_visible():
            break
        if by_its_number:
            expect(move).to_be_enabled()
            page.keyboard.press("1")
        else:
            press(page, move)

    info = ok(site.staff.get(f"tables/{table}/"))
    assert info["status"] == "finished"
    verdict = {0: "You win the game!", None: "The game is over, with no single winner."}.get(info["winner_seat"])
    expect(page.get_by_role("status")).to_have_text(verdict or f"{info['winner']} wins the game.")
    expect(page.locator("[aria-live=polite] .line")).to_have_count(info["seq"])
    press(page, over)
    expect(page.get_by_label("Watch as")).to_be_visible()


def test_a_friend_joins_by_the_link_and_each_sees_only_their_own_card(visitor):
    host, friend = visitor(), visitor()
    sign_up(host)
    table = sit_down(host, "no-reentry", 3, friends=1)
    link = host.get_by_label("Send this link").input_value()
    friend.goto(link)
    expect(friend.get_by_role("link", name="Log in to take a seat")).to_be_visible()
    sign_up(friend, f"/tables/{table}/play/")
    friend.get_by_label("Your name").fill("<b>Bo</b>")
    friend.get_by_role("button", name="Take a seat").click()

    for seat, page in enumerate([host, friend]):
        expect(page.locator(".hand .card")).to_have_count(3)
        expect(page.locator(".seat:has(.card:not([data-card=back]))")).to_have_attribute("data-seat", str(seat))
    expect(friend.get_by_role("button", name="Stand")).to_have_count(0)

    host.get_by_role("button", name="Stand").click()
    expect(host.get_by_role("status")).to_have_text("Waiting for <b>Bo</b>.")
    expect(friend.get_by_role("button", name="Swap")).to_be_visible()
