"""A private club's scoresheet, from the import page to a stranger's phone."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, obstacles, sign_up
from tests.support.cases import CASES

pytestmark = pytest.mark.processes


def test_a_secretary_shares_a_game_and_takes_the_link_back(visitor, complaints):
    secretary, stranger = visitor(**PHONE), visitor(**PHONE)
    sign_up(secretary, "/clubs/")
    secretary.fill("[name=name]", "The Sharers")
    secretary.keyboard.press("Enter")
    secretary.wait_for_url("**/clubs/the-sharers/")
    secretary.goto("/import/")
    secretary.set_input_files("[name=file]", CASES / "scoresheet.csv")
    whose = secretary.locator("#reading").get_by_label("Whose games are they?")
    whose.press("ArrowDown")
    save = secretary.get_by_role("button", name="Save for The Sharers")
    expect(save).to_be_visible()
    expect(whose).to_be_focused()
    save.click()
    secretary.locator('main a[href^="/tables/"]').first.click()
    expect(secretary.locator("#sharing")).to_contain_text("private to the club’s members")
    assert stranger.goto(secretary.url).status == 404

    secretary.get_by_role("button", name="Share by link").click()
    link = secretary.get_by_label("Whoever has this link").input_value()
    assert obstacles(secretary) == []
    stranger.goto(f"{link}&at=9")
    expect(stranger.locator(".story")).to_contain_text("Åsa is bitten by the Pig")
    expect(stranger.locator(".odds .option").first).to_be_visible()

    secretary.get_by_text("Stop sharing").click()
    secretary.get_by_role("button", name="Withdraw the link").click()
    expect(secretary.get_by_role("button", name="Share by link")).to_be_visible()
    assert stranger.goto(link).status == 404
    complaints[:] = [each for each in complaints if "status of 404" not in each]
