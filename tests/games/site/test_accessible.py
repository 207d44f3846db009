"""The pages pass axe-core and fit, in Swedish on a small phone and in English on a desktop."""

import pytest
from playwright.sync_api import expect

from tests.support.bots import STANDS
from tests.support.browser import log_in_as_admin, obstacles, sit_down
from tests.support.cases import RECORDS
from tests.support.playing import random_record
from tests.support.service import ok

pytestmark = pytest.mark.processes

SCROLLS_SIDEWAYS = "[...document.querySelectorAll('.scroll')].some((each) => each.scrollWidth > each.clientWidth)"


@pytest.fixture(scope="module")
def paths(site):
    table = site.store({**RECORDS[0], "id": "accessible", "title": "Fredag", "played_at": "2026-03-06T19:00:00Z"})
    tricks = site.store(random_record(3, size=4, variant="femkortskille"))
    site.store(random_record(4, names=["Kortspelssällskapsordföranden", "Blompottan", "Bo", "Cia"], title="Höst" * 9))
    person, rival, *_ = (seat["player"] for seat in ok(site.staff.get(f"tables/{table}/"))["seats"])
    bot = ok(site.staff.post("players/", json={"name": "Still", "script": STANDS}))["slug"]
    club = ok(site.staff.post("clubs/", json={"name": "Visby"}))
    listed = {"people": [{"name": "Åsa Öberg", "reference": "0042"}]}
    (slip,) = ok(site.staff.post(f"clubs/{club['slug']}/accounts/", json=listed))["results"]
    # Paused, so that nothing is sent. The new person gives it a delivery to list.
    hook = ok(site.staff.post("webhooks/", json={"club": club["slug"], "url": "https://club.example/", "paused": True}))
    ok(site.staff.post("players/", json={"name": "Eva", "club": club["slug"]}))
    rule = ok(site.staff.post("variants/", json={"name": "Fredag"}))["slug"]
    return [
        f"variants/{rule}/rename/",
        f"clubs/{club['slug']}/webhooks/", f"clubs/{club['slug']}/webhooks/{hook['id']}/",
        f"tables/{table}/", f"tables/{tricks}/?at=12", "history/", "history/deals/", "history/swaps/", "history/exits/",
        "history/?player=nobody", "players/", f"players/{person}/", "statistics/", "variants/", "variants/new/",
        "variants/design/?based_on=cuccu", "variants/hexenspiel/",
        "rules/", "import/", "play/", "clubs/", f"clubs/{club['slug']}/roster/", f"clubs/{club['slug']}/members/",
        "account/", "account/games/", "account/password/", "account/reset-link/", "account/bots/new/",
        "account/bots/upload/", "bots/view/", "manual/guides/researcher/",
        f"tables/{table}/correct/", "account/activity/", f"clubs/{club['slug']}/activity/",
        "account/delete/", *(f"clubs/{club['slug']}/{page}/" for page in ("settings", "close", "ratings")),
        *(f"clubs/{club['slug']}/{page}/" for page in ("accounts", "slips", f"members/{slip['username']}")),
        slip["link"].split("/", 3)[3],
        f"players/{bot}/", "api/v1/docs/", "admin/", "admin/games/table/", f"admin/games/table/{table}/change/",
        "admin/games/webhook/add/", "admin/knox/authtoken/add/", "admin/auth/user/1/change/",
        f"statistics/head-to-head/?a={person}&b={rival}",
    ]  # fmt: skip


def test_the_pages(screen, site, paths, complaints):
    found = []
    for path in ("login/", "signup/", "reset/MQ/used/", "nowhere/", "admin/login/"):
        screen.goto(f"/{path}")
        found += obstacles(screen)
    log_in_as_admin(screen, site)
    for path in paths:
        screen.goto(f"/{path}")
        expect(screen.locator(".loading")).to_have_count(0)
        if path.startswith("api/"):
            screen.locator("#operations-tag-tables").click()
            expect(screen.locator(".opblock").first).to_be_visible()
        found += obstacles(screen)
        if path.startswith("history/") and screen.evaluate(SCROLLS_SIDEWAYS):
            found.append((path, "its list runs off the side"))
        if path.startswith("api/"):
            screen.locator("#operations-tables-open_table .opblock-summary-control").click()
            expect(screen.locator(".opblock-body").first).to_contain_text("no-reentry")

    complaints[:] = [each for each in complaints if "status of 40" not in each]
    assert found == []


def test_the_pages_that_come_of_doing_something(screen, site):
    log_in_as_admin(screen, site)
    sit_down(screen, "classic", 3, friends=1)
    found = obstacles(screen)
    for variant in ("cuccu", "krypkille"):
        sit_down(screen, variant, 4)
        expect(screen.locator("[data-part=moves] button").first).to_be_enabled()
        found += obstacles(screen)

    screen.goto("/account/bots/new/")
    screen.fill("[name=name]", f"Bot {screen.viewport_size['width']}")
    screen.locator("main form button.primary").click()
    screen.wait_for_url("**/account/bots/admin.*/")
    found += obstacles(screen)

    screen.goto(f"/tables/{site.store(random_record(2, size=3))}/?at=5")
    screen.locator("#review").scroll_into_view_if_needed()
    expect(screen.locator(".review")).to_be_visible()
    expect(screen.locator(".odds .option").first).to_be_visible()
    found += obstacles(screen)
    assert found == []


def test_a_field_says_what_is_wrong_in_the_pages_language(page, site):
    def refusal(name, text):
        page.fill(f"[name={name}]", text)
        page.locator("main form button.primary").click()
        return page.locator(f"[name={name}]").evaluate("field => field.validationMessage")

    log_in_as_admin(page, site)
    page.goto("/language/sv/?next=/play/")
    assert [refusal("seats", text) for text in ("", "99", "1", "3.5")] == [
        "Fyll i det här fältet.", "Ange högst 13.", "Ange minst 3.", "Ange ett heltal.",
    ]  # fmt: skip
    # As a script would mend it, with no event.
    page.locator("[name=seats]").evaluate("field => { field.value = 4; field.focus(); }")
    page.keyboard.press("Enter")
    page.wait_for_url("**/tables/*/play/")
