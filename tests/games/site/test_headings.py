"""A page's workbooks come first, with headings that people can read. Programs get the columns' names."""

import html
import io
import re

import pytest
from openpyxl import load_workbook

from games.exports.columns import DATASETS
from games.rules.registry import GAMES
from tests.support.clubs import found, new_season, result
from tests.support.tournaments import play_all, run


def header(response):
    assert response.status_code == 200, response.content
    return [cell for cell in next(load_workbook(io.BytesIO(response.getvalue())).worksheets[0].values) if cell]


@pytest.fixture
def pages(staff):
    cup = run(["random"] * 6, games=9, table_size=3, pairing="knockout")
    nightly = staff.create("schedules/", {"name": "N", "entrants": ["random"] * 3, "games": 3, "cron": "@daily"})["id"]
    staff.create(f"schedules/{nightly}/run/")
    play_all()
    found(staff)
    season = new_season(staff, "people")
    staff.upload(result("2026-03-06", Åsa=2, Bo=-1, Cia=-1), club="visby")
    people = [row["slug"] for row in staff.all("players/", club="visby")]
    staff.create(f"{season}rounds/", {"players": people, "date": "2026-03-13"})
    return {
        f"/tournaments/{cup.pk}/": "Deltagare",
        f"/schedules/{nightly}/": "Deltagare",
        f"/{season}": "Namn",
        f"/{season}rounds/2026-03-13/": "spelare",
        "/history/?variant=classic": "Variant",
        "/statistics/": "Namn",
        "/import/": "spelare",
        "/clubs/visby/ratings/": "Namn",
        "/statistics/head-to-head/?a=club.visby.asa&b=club.visby.bo": "Partier",
    }


def test_each_page_offers_a_workbook_first_in_the_language_of_its_switch(staff, pages):
    browser = staff.browser()
    browser.cookies["django_language"] = "sv"

    for page, heading in pages.items():
        links = re.findall(r'<a [^>]*href="([^"]*(?:xlsx|csv|ndjson)[^"]*)"', browser.get(page).text)
        assert "xlsx" in links[0], page
        for link in (html.unescape(each) for each in links if "xlsx" in each):
            assert heading in header(browser.get(link)), link


def test_every_column_has_words_of_its_own_and_keeps_its_name_for_programs(staff, pages):
    for game in GAMES.values():
        run(["random"] * 3, games=3, variant=next(iter(game.presets)))
    tables = [f"{page[1:]}standings/" for page in list(pages)[:3]] + ["ratings/", "clubs/visby/ratings/"]
    tables += [f"stats/{each}/" for each in ("players", "cards", "seats", "variants")]
    asked = [(path, path, "format") for path in tables]
    asked += [(f"exports/{name}.csv", f"exports/{name}.xlsx", None) for name in DATASETS]

    for as_csv, as_xlsx, parameter in asked:
        of_csv, of_xlsx = ({parameter: kind} if parameter else {} for kind in ("csv", "xlsx"))
        names = staff.text(as_csv, **of_csv).splitlines()[0].split(",")
        assert header(staff.send("GET", as_xlsx, **of_xlsx)) == names
        for language in ("en", "sv"):
            words = header(staff.send("GET", as_xlsx, **of_xlsx, headings=language))
            assert len(set(words)) == len(names)
            assert [each for each in words if re.search(r"_|^[a-z]|: [a-z]", each)] == []


def test_headings_are_only_for_a_workbook_and_in_a_language_that_there_is(anybody):
    for path, query in (
        ("stats/players/", {"format": "xlsx", "headings": "fi"}),
        ("stats/players/", {"format": "csv", "headings": "sv"}),
        ("exports/results.xlsx", {"headings": ""}),
        ("exports/results.csv", {"headings": "sv"}),
    ):
        assert anybody.error("GET", path, **query)["attr"] == "headings"
