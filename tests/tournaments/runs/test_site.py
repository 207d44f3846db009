"""Tournaments and the other pages, in a real browser and under the content security policy."""

import re
from itertools import count

import pytest
from playwright.sync_api import expect

from tests.support.browser import log_in_as_admin
from tests.support.servers import wait_until
from tests.support.service import ok, wait_for_tournament

pytestmark = pytest.mark.processes

BOTS = ["counter", "random", "always-stand", "threshold-5"]


def test_a_tournament_is_watched_to_its_finish(page, site):
    # A remote bot holds the tournament up until the test moves for it, so the page is sure to see it running.
    remote = ok(site.staff.post("players/", json={"name": "<i>Slow</i>", "kind": "remote", "private": False}))["slug"]
    setup = {"name": "Cup", "entrants": [remote, *BOTS[:2]], "games": 6, "variant": "no-reentry", "move_seconds": 600}
    tournament = ok(site.staff.post("tournaments/", json=setup))["id"]
    page.goto(f"/tournaments/{tournament}/")
    page.evaluate("window.neverReloaded = true")
    expect(page.get_by_role("heading", level=1)).to_have_text("Cup running")
    # The standings and their sections will come in before it.
    seed = page.locator("summary", has_text="The seed")
    seed.press("Enter")

    def play_on():
        for turn in ok(site.staff.get("turns/", params={"wait": 1}))["results"]:
            move = {"seat": turn["seat"], "after": turn["after"], "move": turn["legal_moves"][0]}
            ok(site.staff.post(f"tables/{turn['table']}/moves/", json=move))
        return ok(site.staff.get(f"tournaments/{tournament}/"))["ended_at"]

    wait_until(play_on, "the tournament to end")
    expect(page.get_by_role("heading", level=1)).to_have_text("Cup finished")
    expect(page.get_by_text("6 of 6 games played")).to_be_visible()
    order = [row["entrant"] for row in ok(site.staff.get(f"tournaments/{tournament}/standings/"))["results"]]
    expect(page.locator(".standings a")).to_have_text(order)
    expect(page.locator(".estimates .axis.y text")).to_have_text(order)
    assert page.evaluate("window.neverReloaded")
    expect(page.locator("details[open] > summary")).to_have_text(["The seed"])
    expect(seed).to_be_focused()


def test_a_refresh_keeps_what_was_entered(page):
    def serve(route):
        news, reply = next(counter), route.fetch()
        fields = '<input name="a" aria-label="Text"><select name="b"><option>x</option><option>y</option></select>'
        region = f'<div id="live" data-refresh="0.05">{"<button>New</button>" * min(news, 50)}{news}{fields}</div>'
        route.fulfill(response=reply, body=reply.text().replace("</main>", f"{region}{script}</main>"))

    counter, script = (
        count(),
        '<p id="stale" hidden></p><script type="module" src="/static/games/js/refresh.js"></script>',
    )
    page.route("**/login/", serve)
    page.goto("/login/")
    page.get_by_label("Text").fill("half a wor")
    page.locator("select").select_option("y")
    page.get_by_label("Text").evaluate("field => { field.title = 'old'; field.blur() }")

    expect(page.get_by_title("old")).to_have_count(0)
    expect(page.get_by_label("Text")).to_have_value("half a wor")
    expect(page.locator("select")).to_have_value("y")
    page.unroute_all(behavior="ignoreErrors")


def test_a_schedule_is_made_changed_and_deleted_by_keyboard_alone(page, site):
    def tab_to(target):
        for _ in range(200):
            page.keyboard.press("Tab")
            if target.evaluate("each => each === document.activeElement"):
                return page.keyboard
        pytest.fail(f"Tab does not reach {target}.")

    def follow(role, name):
        with page.expect_navigation():
            tab_to(page.get_by_role(role, name=name, exact=True)).press("Enter")

    log_in_as_admin(page, site)
    page.goto("/tournaments/")
    follow("link", "New schedule")
    tab_to(page.get_by_label("Name")).type("Keyed")
    tab_to(page.get_by_label("Entrants")).type("random random")
    tab_to(page.get_by_label("Find a bot")).type("always-stand")
    tab_to(page.get_by_role("button", name="Enter always-stand")).press("Enter")
    tab_to(page.get_by_label("Number of games")).type("3")
    expect(page.locator("#advice")).to_contain_text("It will play 3, which is too few.")
    expect(page.locator("[name=cron]")).to_be_hidden()
    tab_to(page.get_by_label("Repeats")).press("End")
    tab_to(page.locator("[name=cron]")).type("@yearly")
    follow("button", "Save")

    follow("link", "Change…")
    tab_to(page.get_by_label("Name")).type("Rekeyed")
    follow("button", "Save and run it now")
    expect(page.get_by_role("link", name=re.compile(r"Rekeyed, \d{4}-"))).to_be_visible()
    follow("link", "Delete…")
    follow("button", "Delete it")
    expect(page.get_by_role("status")).to_have_text("The schedule is deleted.")


def test_a_button_beside_unsaved_settings_asks_first(page, site):
    club = ok(site.staff.post("clubs/", json={"name": "Unsaved"}))["slug"]
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    log_in_as_admin(page, site)
    page.goto(f"/clubs/{club}/settings/")
    page.get_by_label("Name").fill("Edited")
    page.locator("[name=visibility]").click()
    page.get_by_role("button", name="Save").click()

    expect(page.get_by_role("heading", level=1)).to_contain_text("Edited")
    assert asked == ["Your changes on this page are not saved. Go on without them?"]


def test_no_page_is_wider_than_a_phone(visitor, site):
    setup = {"name": "W" * 60, "entrants": BOTS * 2, "games": 48, "pairing": "knockout", "table_size": 4}
    tournament = wait_for_tournament(site.staff, ok(site.staff.post("tournaments/", json=setup))["id"])["id"]
    page = visitor(viewport={"width": 340, "height": 700})
    for path in (
        "", "tournaments/", f"tournaments/{tournament}/", "history/", "history/swaps/", "statistics/",
        "players/counter/", "variants/", "rules/", "import/", "login/",
    ):  # fmt: skip
        assert page.goto(f"/{path}").ok
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, path


def open_the_admin(page, site, path):
    page.goto(f"/admin/tournaments/{path}")
    page.locator("[name=username]").fill("admin")
    page.locator("[name=password]").fill(site.admin_password)
    page.keyboard.press("Enter")
    page.wait_for_url(f"{site.url}/admin/tournaments/{path}")


def called(site, name):
    return [each for each in ok(site.staff.get("tournaments/"))["results"] if each["name"] == name]


def test_bots_are_picked_and_a_double_click_on_save_runs_one_tournament(page, site):
    open_the_admin(page, site, "tournament/add/")
    page.get_by_label("Name:").fill("Picked")
    expect(page.get_by_role("button", name="Enter creeper")).to_be_hidden()
    for bot in ("random", "random", "expert", "counter"):
        page.get_by_role("button", name=f"Enter {bot}").click()
    page.get_by_role("button", name="Take out expert").press("Enter")
    page.get_by_label("Number of games").fill("10")
    expect(page.locator("#advice")).to_contain_text("at least 1,200 games. It will play 12, which is too few.")

    slow = page.context.new_cdp_session(page)
    slow.send("Network.enable")
    slow.send(
        "Network.emulateNetworkConditions",
        {"offline": False, "latency": 700, "downloadThroughput": -1, "uploadThroughput": -1},
    )
    page.get_by_role("button", name="Save", exact=True).dblclick(delay=100)
    expect(page.locator(".messagelist")).to_contain_text("Picked")
    assert [each["entrants"] for each in called(site, "Picked")] == [["random", "random", "counter"]]


def test_the_home_page_sees_a_later_tournament_which_staff_cancel_and_run_again(page, site):
    open_the_admin(page, site, "")
    page.goto("/")
    page.evaluate("window.neverReloaded = true")
    ok(site.staff.post("tournaments/", json={"name": "Later", "entrants": BOTS, "games": 4, "starts_at": "2040-01-01"}))
    expect(page.get_by_role("link", name="Later")).to_be_visible()
    assert page.evaluate("window.neverReloaded")

    page.get_by_role("link", name="Later").click()
    page.get_by_role("link", name="Cancel").click()
    page.get_by_role("button", name="Cancel the tournament").dblclick()
    expect(page.get_by_role("heading", level=1)).to_have_text("Later cancelled")
    page.get_by_role("link", name="Open it in the admin").click()
    page.get_by_role("button", name="Run again").dblclick()
    expect(page.get_by_role("heading", level=1)).to_have_text("Later finished")
    assert len(called(site, "Later")) == 2


def test_the_admin_works(page, site):
    ok(site.staff.post("tournaments/", json={"name": "Trial", "entrants": BOTS, "games": 4}))
    open_the_admin(page, site, "tournament/")
    page.get_by_role("link", name="Trial").first.click()
    expect(page.get_by_role("heading", name="Trial")).to_be_visible()
    page.goto("/admin/tournaments/tournament/add/")
    # The admin's own script adds this link.
    expect(page.get_by_role("link", name="Today")).to_be_visible()


def test_the_api_page_works(page):
    page.goto("/api/v1/docs/")
    page.locator("[data-tag=cards]").first.click()
    page.locator("[data-path$='/cards/']").first.click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("Blompottan")
