from playwright.sync_api import expect

from tests.support.browser import obstacles


def test_a_reader_finds_a_page_by_keyboard(screen):
    screen.goto("/manual/")
    found = obstacles(screen)

    screen.get_by_role("searchbox").press_sequentially("championship cut")
    screen.keyboard.press("Enter")
    result = screen.locator("#search-results li", has_text="Running a card club").first
    expect(result.locator(".context")).to_contain_text("Make the cut")
    found += obstacles(screen)
    expect(screen.locator("#search-results")).not_to_contain_text("On this page")

    result.get_by_role("link").press("Enter")
    expect(screen.locator("h1")).to_have_text("Running a card club")
    assert found + obstacles(screen) == []
