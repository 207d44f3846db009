"""A class and a card club on their phones, and a schedule's page."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import PASSWORD, sign_up
from tests.support.service import ok, wait_for_tournament

pytestmark = pytest.mark.processes

PHONE = {"viewport": {"width": 340, "height": 640}, "timezone_id": "Europe/Stockholm"}


def press(page, name):
    """Every page on the way must fit the phone."""
    assert page.evaluate("document.documentElement.scrollWidth") <= 340, page.url
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()


def with_a_season(page, club, kind):
    sign_up(page, "/clubs/")
    page.get_by_label("The club’s name").fill(club)
    press(page, "Found it")
    invitation = page.get_by_label("Whoever has this link").input_value()
    press(page, f"A season of {kind}")
    page.get_by_label("Name").fill("<b>Spring</b>")
    return invitation


def test_a_student_follows_the_next_step_from_the_link_to_their_own_games(visitor):
    teacher, student = visitor(**PHONE), visitor(**PHONE)
    invitation = with_a_season(teacher, "Class 9B", "bots")
    expect(teacher.get_by_label("Time zone")).to_have_value("Europe/Stockholm")
    teacher.get_by_label("Games a round").fill("30")
    teacher.get_by_label("Start rounds by themselves").fill("Fridays")
    expect(teacher.get_by_label("creeper")).to_be_hidden()
    teacher.get_by_label("Rules", exact=True).select_option("krypkille")
    teacher.get_by_label("creeper").check()
    teacher.get_by_label("Rules", exact=True).select_option("classic")
    teacher.get_by_label("Makes any legal move").check()
    teacher.get_by_label(re.compile(r"^\s*counter")).check()
    press(teacher, "Make the season")
    expect(teacher.get_by_text("is no cron line")).to_be_visible()
    teacher.get_by_label("Start rounds by themselves").fill("0 18 29 2 *")
    press(teacher, "Make the season")
    expect(teacher.get_by_text(re.compile(r"29 February \d+, 18:00 \(Europe/Stockholm\)"))).to_be_visible()

    student.goto(invitation)
    student.get_by_label("Username").fill("pupil")
    student.get_by_label("Password").fill(PASSWORD)
    press(student, "Sign up and join")
    press(student, "Write a bot")
    student.get_by_label("Name").fill("counter")
    press(student, "Save and try it")
    press(student, "Enter it")
    expect(student.get_by_role("heading", name="Your bot is entered")).to_be_visible()

    teacher.reload()
    for number in (1, 2):
        press(teacher, "Start a round now")
        expect(teacher.locator(".standings tbody td:nth-of-type(3)")).to_have_text([str(number)] * 3)
    expect(teacher.locator(".legend li")).to_have_text(["counter (pupil)"])
    expect(teacher.locator(".standings")).to_contain_text("counter (pupil)")

    student.reload()
    press(student, "Watch your games")
    press(student, re.compile("^Game"))
    expect(student.get_by_label("Watch as").locator("option")).to_have_text(["counter (pupil)"])
    expect(student.locator("[data-part=count]")).to_contain_text("3 /")
    press(student, "Step forward")
    expect(student.locator("[data-part=count]")).to_contain_text("4 /")


def test_a_secretary_plans_an_evening_and_imports_its_sheet(visitor):
    page = visitor(**PHONE)
    with_a_season(page, "Gutarna", "people")
    page.get_by_label("Points by place").fill("3, 1,5 1")
    press(page, "Make the season")
    press(page, "Tick who has come")
    page.get_by_label("Newcomers").fill("Åsa\nBosse")
    page.get_by_label("Sittings").fill("1")
    press(page, "Make the seating plan")
    expect(page.get_by_text("takes 3 to 200 people, not 2")).to_be_visible()
    page.get_by_label("Newcomers").fill("Åsa\nBo\n<i>Cia</i>")
    press(page, "Make the seating plan")
    press(page, "Scoresheets to print")
    expect(page.locator(".scoresheet tbody th")).to_have_count(3)
    press(page, "Back to the evening")
    with page.expect_download() as download:
        press(page, "as CSV")

    rows = download.value.path().read_text("utf-8-sig").splitlines()
    nets = {"Åsa": 5, "Bo": -2, "<i>Cia</i>": -3}
    press(page, "Import or correct its games")
    page.get_by_label("Or paste").fill(
        "\n".join(re.sub("(Åsa|Bo|<i>Cia</i>),,", lambda name: f"{name[1]},,{nets[name[1]]}", row) for row in rows)
    )
    press(page, "Check it")
    press(page, "Save for Gutarna")
    page.get_by_role("link", name="Gutarna").click()
    expect(page.locator(".standings a")).to_have_text(list(nets))
    expect(page.locator(".standings strong")).to_have_text(["3", "1.5", "1"])
    press(page, "Members")
    press(page, "Roster")
    expect(page.locator(".entries .title")).to_have_text(["<i>Cia</i>", "Bo", "Åsa"])
    press(page, "Åsa")


def test_a_schedule_has_a_public_page(visitor, site):
    setup = {"name": "Nightly", "entrants": ["counter", "random", "random"], "games": 12, "cron": "30 2 29 2 *"}
    schedule = ok(site.staff.post("schedules/", json=setup | {"timezone": "Europe/Stockholm"}))["id"]
    for run in [ok(site.staff.post(f"schedules/{schedule}/run/")) for _ in range(2)]:
        wait_for_tournament(site.staff, run["id"])
    order = [row["entrant"] for row in ok(site.staff.get(f"schedules/{schedule}/standings/"))["results"]]

    page = visitor(**PHONE)
    page.goto(f"/schedules/{schedule}/")
    expect(page.get_by_text(re.compile(r"29 February \d+, 02:30 \(Europe/Stockholm\)"))).to_be_visible()
    expect(page.locator(".standings a")).to_have_text(order)
    expect(page.locator(".lines .legend li")).to_have_text(order)
    press(page, "See the last run")
