"""The import page, in a real browser."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.browser import obstacles, sign_up
from tests.support.cases import CASES

pytestmark = pytest.mark.processes

SHEET = (CASES / "scoresheet.csv").read_text(encoding="utf-8")
DROP = """text => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "sheet.csv"));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def drop(page, sheet):
    page.wait_for_load_state()
    with page.expect_navigation():
        page.evaluate(DROP, sheet)


def check_and_save(page, sheet):
    page.goto("/import/")
    drop(page, sheet)
    page.get_by_role("button", name="Save to history").click()
    expect(page.get_by_role("heading", name="Saved", exact=True)).to_be_visible()


def test_a_scoresheet_is_mended_watched_and_saved(page):
    sign_up(page, "/import/")
    page.get_by_label("Or paste").fill(SHEET.replace("Cia,Pig", "Cia,Pigg"))
    page.get_by_role("button", name="Check it").click()
    mistake = page.locator(".mistaken")
    expect(mistake.get_by_role("rowheader")).to_have_text("4")
    expect(mistake.locator("code")).to_contain_text("Cia,Pigg")

    drop(page, SHEET)
    expect(page.locator(".plate")).to_have_text(["Åsa", "Bo", "Cia", "Dag"])
    page.get_by_label("Watch as").select_option(label="Bo")
    expect(page.locator(".seat.viewer")).to_contain_text("Bo")
    expect(page.locator(".hand .card:not([data-card=back])")).to_have_attribute("data-card", "8")

    page.get_by_role("button", name="Save to history").click()
    page.get_by_role("link", name="Friday").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Friday")
    expect(page.locator(".hand .card")).to_have_count(4)


def test_what_has_changed_since_its_check_cannot_be_saved(page):
    sign_up(page, "/import/")
    page.get_by_role("button", name="Try this example").click()
    expect(page.locator(".hand .card")).to_have_count(4)
    save = page.get_by_role("button", name="Save to history")
    expect(save).to_be_enabled()
    page.get_by_label("Or paste").press("x")
    expect(save).to_be_disabled()


def test_what_is_typed_and_then_what_is_answered_outlast_a_change_of_language_and_a_login(page):
    page.goto("/import/")
    page.get_by_label("Or paste").fill(sheet := SHEET.replace("2026-03-06", "03/06/2026"))
    page.get_by_role("link", name="Svenska").click()
    expect(page.locator("html")).to_have_attribute("lang", "sv")
    expect(page.locator("[name=text]")).to_have_value(sheet)
    page.locator("#import button.large").click()
    page.get_by_role("link", name="English").click()
    expect(page.locator("html")).to_have_attribute("lang", "en")
    page.wait_for_load_state()
    page.get_by_label("The day").check()
    expect(page.get_by_text("3 June 2026 · classic")).to_be_visible()

    job = urlsplit(page.url).path
    page.get_by_role("link", name="Log in to save").click()
    page.wait_for_url("**/login/**")
    sign_up(page, job)
    page.get_by_role("button", name="Save to history").click()
    page.get_by_role("link", name="Friday").click()
    expect(page.locator("main")).to_contain_text("3 June 2026")


def test_on_a_phone_a_game_is_corrected_by_a_sheet_and_in_place_and_that_is_undone(visitor):
    page = visitor(viewport={"width": 360, "height": 700})
    sign_up(page, "/import/")
    check_and_save(page, SHEET)

    drop(page, SHEET.replace("Dag,12", "Dag,11").replace("drew\n", "drew,mood\n").replace("Inn 7", "Inn 7,glad"))
    expect(page.get_by_text("The column 'mood' is not read.")).to_be_visible()
    expect(page.locator(".beside ins")).to_have_text("11, stand")
    expect(page.locator(".hand .card")).to_have_count(4)
    assert obstacles(page) == []
    page.get_by_label("It corrects table").check()
    page.get_by_role("button", name="Save to history").click()
    expect(page.get_by_text("0 new, 1 corrected")).to_be_visible()

    page.get_by_role("link", name="Friday").click()
    page.get_by_role("link", name="Correct this game").click()
    page.get_by_label("Deal 1, Bo: Card").fill("9")
    page.get_by_role("button", name="Save the correction").click()
    page.get_by_text("What it said before").click()
    expect(page.locator(".changes")).to_have_text(
        ["Deal 1, Bo: from 8, swap to 9, swap", "Deal 2, Dag: from 12, stand to 11, stand"]
    )

    page.get_by_role("link", name="Undo it in the activity log").click()
    page.get_by_role("button", name="Undo").first.click()
    expect(page.get_by_text("Undid this: Corrected “Friday”")).to_be_visible()
    page.go_back()
    page.go_back()
    page.reload()
    page.get_by_text("What it said before").click()
    page.get_by_role("link", name="Revision 3").click()
    expect(page.locator(".hand .card").nth(1)).to_have_attribute("data-card", "9")
    expect(page).to_have_url(re.compile(r"\?revision=3&at="))
    page.get_by_text("What it said before").click()
    page.get_by_role("button", name="Bring back revision 1").click()
    expect(page.get_by_text("Revision 1 is brought back.")).to_be_visible()


def test_a_doubtful_name_is_mapped_before_saving_or_merged_afterwards(page):
    sign_up(page, "/import/")
    results = "game,player,place\n{},{},1\n,Bo,2\n,Cia,3\n"
    check_and_save(page, results.format("First", "Märta"))

    drop(page, results.format("Second", "Marta"))
    expect(page.get_by_text("Is it 'Märta', misspelt?")).to_be_visible()
    page.get_by_label("Marta is").select_option(label="Märta")
    page.get_by_role("button", name="Save to history").click()
    expect(page.get_by_text("1 new, 0 corrected")).to_be_visible()

    check_and_save(page, results.format("Third", "Merta"))
    page.get_by_role("link", name="Merta").click()
    page.get_by_label("Merta is the same person as").select_option(label="Bo")
    page.get_by_role("button", name="Merge them").click()
    expect(page.get_by_text("so they are not one person")).to_be_visible()
    page.get_by_label("Merta is the same person as").select_option(label="Märta")
    page.get_by_role("button", name="Merge them").click()
    expect(page.get_by_text("Also written Marta, Merta.")).to_be_visible()
    expect(page.locator(".figures dd").first).to_contain_text("3")
