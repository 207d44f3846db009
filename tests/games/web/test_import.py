"""The import page, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import sign_up
from tests.support.cases import CASES

pytestmark = pytest.mark.processes

SHEET = (CASES / "scoresheet.csv").read_text(encoding="utf-8")
DROP = """text => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "sheet.csv"));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def test_a_scoresheet_is_mended_watched_and_saved(page):
    sign_up(page, "/import/")
    page.get_by_label("Or paste").fill(SHEET.replace("Cia,Pig", "Cia,Pigg"))
    page.get_by_role("button", name="Check it").click()
    fault = page.locator(".faulty")
    expect(fault.get_by_role("rowheader")).to_have_text("4")
    expect(fault.locator("code")).to_contain_text("Cia,Pigg")

    page.evaluate(DROP, SHEET)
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


def test_what_was_pasted_is_still_there_after_logging_in(page):
    page.goto("/import/")
    page.get_by_role("button", name="Try this example").click()
    page.get_by_role("link", name="Log in to save").click()
    page.wait_for_url("**/login/**")
    sign_up(page, "/import/")

    expect(page.get_by_role("button", name="Save to history")).to_be_enabled()
