"""The games with lives, in a real browser."""

import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from games.rules.registry import RELATIVES
from tests.support.browser import play_to_the_end
from tests.support.cases import case
from tests.support.service import CHECKOUT


@pytest.mark.parametrize("game", RELATIVES)
def test_every_card_is_drawn(game):
    faces = ElementTree.parse(CHECKOUT / f"games/site/static/games/packs/{game}.svg").iterfind("{*}symbol")

    assert {face.get("id") for face in faces} == {*RELATIVES[game].pack.by_key, "back"}


@pytest.mark.processes
@pytest.mark.parametrize(("variant", "seats"), [("le-her", 2), ("gnav", 3), ("cuccu", 3), ("hexenspiel", 3)])
def test_a_game_is_played_to_its_end_on_a_phone(page, site, variant, seats):
    page.set_viewport_size({"width": 375, "height": 667})

    assert play_to_the_end(page, site, variant, seats)["status"] == "finished"
    expect(page.locator('.lives[data-lives="0"]')).to_have_count(seats - 1)
    expect(page.locator(".recap")).to_contain_text(re.compile("loses? .*li(fe|ves)"))
    page.evaluate("scrollTo(0, 0)")
    expect(page.locator(".recap")).to_be_in_viewport(ratio=1)


@pytest.mark.processes
def test_a_replay_shows_lives_calls_and_odds(page, site):
    table = site.store(case("The Dragoon takes a life, and two lose their turns"))

    page.goto(f"/tables/{table}/?at=6")
    expect(page.locator(".call")).to_contain_text("Hugg av!")
    expect(page.locator('[data-seat="2"] .card use')).to_have_attribute("href", re.compile(r"packs/gnav.*#dragoon"))
    expect(page.locator("#odds")).to_contain_text("The lives lost in this deal")
    page.keyboard.press("ArrowRight")
    expect(page.locator('[data-seat="0"]').get_by_role("img", name="2 lives")).to_be_visible()
