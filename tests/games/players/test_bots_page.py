"""Writing a bot on the site, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.support.bots import script
from tests.support.browser import PASSWORD, PHONE, sign_up

pytestmark = pytest.mark.processes


def save(page):
    page.get_by_role("button", name="Save and try it").click()


def test_from_the_starter_through_two_mistakes_to_a_verdict(visitor):
    page = visitor(viewport={"width": 360, "height": 700})
    sign_up(page, "/account/")
    page.get_by_role("link", name="Write a bot").click()
    page.get_by_label("Name").fill("Mine")
    save(page)
    expect(page.locator("#trial")).to_contain_text("it made all of its")

    box, broken = page.get_by_role("textbox", name="Script"), "x = 1\ndef choose(view)\n    pass"
    box.fill(broken)
    save(page)
    expect(page.get_by_text("Line 2: SyntaxError")).to_be_visible()
    expect(box).to_have_value(broken)
    expect(box).to_be_focused()
    assert box.evaluate("box => box.value.slice(box.selectionStart, box.selectionEnd)") == "def choose(view)"
    expect(page.locator(".gutter .failing")).to_have_text("2")
    box.press("End")
    box.press_sequentially(":\nx")
    expect(box).to_have_value("x = 1\ndef choose(view):\n    x\n    pass")

    box.fill(script("print('<b>hello</b>')\nraise ValueError('<script>alert(1)</script>')"))
    save(page)
    expect(page.get_by_text("Version 2 is saved.")).to_be_visible()
    expect(page.locator("#trial summary")).to_be_in_viewport(ratio=1)
    expect(page.locator(".gutter .failing")).to_have_text("3")
    page.get_by_role("button", name="Go to line 3").press("Enter")
    expect(box).to_be_focused()
    page.locator("#trial summary").click()
    expect(page.locator("#trial")).to_contain_text("<b>hello</b>")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    here = page.url
    expect(page.get_by_label("Compare with…")).to_have_value(here.split("/")[-2] + "@1")
    page.get_by_role("button", name="Compare", exact=True).click()
    expect(page.locator("#verdict")).to_contain_text("is worse than")

    page.goto(here)
    expect(page.locator("#faults")).to_contain_text("Line 3: ValueError: <script>alert(1)</script>")
    page.get_by_role("link", name="Version 1", exact=True).click()
    save(page)
    expect(page.get_by_text("Version 3 is saved.")).to_be_visible()
    expect(page.locator("#trial")).to_contain_text("it made all of its")


def test_a_draft_outlasts_a_reload_and_the_login_and_is_only_its_authors(visitor, complaints):
    page, text = visitor(**PHONE), "# Hemlig\n" + script("return view['passive']")
    sign_up(page, "/account/bots/new/")
    author, box = page.locator(".whoami").inner_text(), page.get_by_role("textbox", name="Script")
    starter = box.input_value()
    page.get_by_label("Name").fill("Mine")
    box.fill(text)
    page.wait_for_function(
        "() => JSON.parse(Object.values(localStorage)[0] ?? '{}').stamp === document.forms[0].draft.value"
    )
    page.reload()
    expect(box).to_have_value(text)
    expect(page.locator(".gutter > div")).to_have_count(len(text.split("\n")))

    page.context.clear_cookies(name="sessionid")
    save(page)
    expect(page.get_by_label("What you wrote")).to_have_value(text)
    complaints[:] = [each for each in complaints if "status of 403" not in each]
    sign_up(page, "/account/bots/new/")
    expect(box).to_have_value(starter)
    assert "Hemlig" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")

    page.context.clear_cookies(name="sessionid")
    page = page.context.new_page()
    page.goto("/account/bots/new/")
    page.get_by_label("Username").fill(author)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_label("Password").press("Enter")
    expect(page.get_by_role("textbox", name="Script")).to_have_value(text)
    save(page)
    expect(page.get_by_text("Your bot is saved.")).to_be_visible()
    page.wait_for_function("() => localStorage.length === 0")
