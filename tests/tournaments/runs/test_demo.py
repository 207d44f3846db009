"""The league that a new site makes."""

import pytest

from tests.support.tournaments import play_a_batch
from tournaments.runs import demo, lifecycle

PAGES = ("/", "/history/", "/statistics/")


@pytest.fixture
def league(db, monkeypatch):
    """With its first block played."""
    monkeypatch.setattr(lifecycle, "CHOICES_A_BATCH", 1)
    made = demo.schedule()
    lifecycle.start_due()
    play_a_batch()
    return made


def test_it_is_marked_wherever_its_games_count(league, ada):
    assert [row["demo"] for row in ada.all("tournaments/")] == [True]
    assert [row["title"] for row in ada.exported()] == [f"Demo league, game {number}" for number in range(1, 7)]
    assert ada.text("exports/results.csv").count("Demo league, game") == 6 * 6
    for page in (*PAGES, f"/tournaments/{league.pk}/"):
        text = ada.browser().get(page).text
        assert ("made by this site" in text, "Remove the demo" in text) == (True, False)


@pytest.mark.parametrize("has_ended", [False, True])
def test_all_of_it_is_removed(league, staff, has_ended):
    if has_ended:
        lifecycle.cancel(league.pk)
    browser = staff.browser()
    assert 'action="/tournaments/demo/remove/?next=/statistics/"' in browser.get("/statistics/").text

    for _ in range(2):
        assert browser.post("/tournaments/demo/remove/?next=/statistics/").url == "/statistics/"

    assert [staff.all(path) for path in ("tournaments/", "tables/", "stats/players/", "ratings/")] == [[]] * 4
    assert not any("made by this site" in browser.get(page).text for page in PAGES)
