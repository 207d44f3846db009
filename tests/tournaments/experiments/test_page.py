"""Experiments and games that were not kept, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import sign_up
from tests.support.service import ok, wait_for_tournament

pytestmark = pytest.mark.processes


def form_with(page, button):
    return page.locator("form", has=page.get_by_role("button", name=button))


def test_two_bots_are_compared_from_the_form_to_an_example_game(visitor):
    page = visitor(viewport={"width": 340, "height": 700})
    sign_up(page, "/experiments/")
    form = form_with(page, "Compare the bots")
    form.get_by_label("Variant").select_option("krypkille")
    expect(form.get_by_label("Bot A").locator("option")).to_have_text(["random", "creeper", "sampler"])
    expect(form.get_by_label("Bot A")).to_have_value("sampler")
    expect(form.get_by_label("Bot B")).to_have_value("random")
    form.get_by_label("Variant").select_option("classic")
    expect(form.get_by_text("Makes any legal move")).to_be_visible()
    form.get_by_label("Bot B").select_option("always-swap")
    expect(form.get_by_text("Makes any legal move")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 340

    form.get_by_label("Bot A").select_option("threshold-5")
    form.get_by_role("button").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("threshold-5 against always-swap finished")
    expect(page.locator("#verdict")).to_contain_text("threshold-5 is better than always-swap")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340

    page.locator("a[href*='/examples/1/a/']").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("with threshold-5 as A")


def test_the_interval_is_drawn_as_it_narrows_until_it_is_stopped(page):
    sign_up(page, "/experiments/")
    form = form_with(page, "Compare the rules")
    expect(form.get_by_label("Change")).not_to_contain_text("three times")
    expect(form.get_by_label("Change")).not_to_contain_text("Skituppslag")
    form.get_by_label("Change").select_option(label="Re-entry: never")
    form.get_by_label("Games").fill("5000000")
    form.get_by_role("button").click()
    page.wait_for_url(re.compile(r"/experiments/\d+/$"))
    page.evaluate("window.neverReloaded = true")

    expect(page.locator("details li").nth(2)).to_be_attached()
    expect(page.locator("main svg").first).to_be_visible()
    assert page.evaluate("window.neverReloaded")
    page.get_by_role("link", name="Stop it").click(delay=2500)  # A slow press outlasts a refresh.
    page.get_by_role("button", name="Stop it").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("cancelled")
    expect(page.get_by_role("row", name=re.compile("^deals", re.IGNORECASE))).to_contain_text(
        re.compile(r"[-\u2212]\d")
    )


def test_a_game_that_was_not_kept_is_replayed_to_its_end(page, site):
    setup = {"name": "Totals", "entrants": ["counter", "random", "random"], "games": 30, "keep": "totals"}
    tournament = wait_for_tournament(site.staff, ok(site.staff.post("tournaments/", json=setup))["id"])["id"]
    record = ok(site.staff.get(f"tournaments/{tournament}/games/17/record/"))
    result = ok(site.staff.post("replay/", json=record))

    page.goto(f"/tournaments/{tournament}/")
    page.get_by_role("spinbutton").fill("17")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Game 17 of Totals")
    expect(page.get_by_text(result["events"][0]["text"]).first).to_be_visible()
    page.keyboard.press("End")
    expect(page.get_by_text(result["events"][-1]["text"]).first).to_be_visible()
