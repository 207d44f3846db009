"""Dates that are not exact, links, and the search of titles, sources and notes. The games are made up."""

import csv
import io

import pytest
from django.db import connection
from openpyxl import load_workbook

from games.tables.models import Trigram
from tests.support.clubs import found, result
from tests.support.files import SHEET_RECORD, as_csv, mistakes, records, warnings
from tests.support.importing import filled_in
from tests.support.playing import random_record
from tests.support.spaces import assert_the_counts_are_those_of_the_log
from tests.support.tournaments import run

LINK = "https://example.org/dagbok?sida=12&år=1850#rad"


def game(title, day="", **heading):
    return result(day, title, Åsa=2, Bo=-1, Cia=-1) | heading


def titles(api, **query):
    return [row["title"] for row in api.all("tables/", **query)]


def test_a_game_counts_in_a_period_only_if_all_its_days_do(ada):
    days = ["after 1850", "1850-03-06", "1850s", "c. 1850", "before 1850", "19th century"]
    ada.upload(*(game(day, day) for day in reversed(days)))
    periods = {
        ("1850-01-01", "1850-12-31"): ["1850-03-06", "c. 1850"],
        ("1850-01-01", "1850-12-30"): ["1850-03-06"],
        ("1850-01-02", None): ["after 1850", "1850-03-06"],
        ("1700-01-01", "1859-12-31"): ["1850-03-06", "1850s", "c. 1850"],
        (None, "1849-12-31"): ["before 1850"],
        (None, "2026-01-01"): days[1:],
    }

    assert titles(ada) == days
    for (since, until), wanted in periods.items():
        query = {name: day for name, day in (("since", since), ("until", until)) if day}
        assert titles(ada, **query) == titles(ada, player="ada.bo", **query) == wanted
        assert [row["title"] for row in ada.exported(**query)] == wanted[::-1]
        assert {row["games"] for row in ada.all("stats/players/", **query)} == {len(wanted)}
    assert titles(ada, since="1850-01-01T00:00", until="1850-06-01T12:00") == ["1850-03-06"]
    assert [(row["played_at"], row["earliest_day"], row["latest_day"]) for row in ada.all("tables/")[::4]] == [
        ("1851/..", "1851-01-01", None),
        ("../1849", None, "1849-12-31"),
    ]
    ada.delete(f"tables/{ada.all('tables/')[2]['id']}/")
    assert_the_counts_are_those_of_the_log()


def test_only_a_sure_day_is_an_evening_or_a_day_of_form(ada):
    found(ada, name="Visby")
    season = ada.create("seasons/", {"club": "visby", "name": "Spring", "kind": "people"})["id"]
    days = ["2026-03-06", "2026-03", "c. 6 March 2026", "6–8 March 2026", "2020s"]
    ada.upload(*(game(day, day) for day in days), club="visby")

    assert [row["id"] for row in ada.all(f"seasons/{season}/rounds/")] == ["2026-03-06"]
    assert "4 games with no day are not counted." in ada.browser().get(f"/seasons/{season}/").text
    page = ada.browser().get("/players/club.visby.bo/").text
    assert ("c. 6 March 2026" in page, "1 Mar 2026" in page, "1 Jan 2020" in page) == (True, False, False)


def test_another_spelling_of_a_date_is_the_same_game(ada):
    ada.upload(game("The inn", "c. 1850"))

    assert ada.upload(game("The inn", "omkring 1850"), expect=200)["results"][0]["outcome"] == "duplicate"
    refusal = ada.upload(game("The inn", "ca 1850", source_url=LINK), expect=409)
    assert refusal["errors"][0]["code"] == "may_be_correction"
    assert ada.upload(game("The inn", "1850s"))["results"][0]["outcome"] == "created"


@pytest.mark.parametrize(
    "link",
    [
        *["javascript:alert(1)", "data:text/html,x", "//example.org", "example.org", "ftp://example.org", "https://"],
        *["https://a b.org", "https://example.org\\@example.com", "https://me:secret@example.org", "http://[x"],
    ],
)
def test_only_a_plain_web_address_is_a_link(link):
    assert [(each.code, each.field) for each in mistakes(SHEET_RECORD | {"source_url": link})] == [
        ("invalid_link", "source_url")
    ]


def test_a_sheet_gives_each_game_its_own_source():
    def rows(title, *cells):
        return [(title, "Åsa", 1, "", "", ""), ("", "Bo", 2, *cells), ("", "Cia", 3, "", "", "")]

    header = ("spel", "spelare", "placering", "Källa", "länk", "spelanteckningar")
    games = [*rows("A", "Dagbok " * 50, LINK, "Sent"), *rows("B", "", "see above", ""), *rows("C", '"', "", "")]
    sheet = as_csv([header, *games])

    assert [[each.get(field) for field in ("source", "source_url", "notes")] for each in records(sheet)] == [
        [("Dagbok " * 50).strip(), LINK, "Sent"],
        [None, None, None],
        [("Dagbok " * 50).strip(), None, None],
    ]
    assert warnings(sheet) == ["'see above' under 'länk' is no link, and is not read."]


def test_a_source_is_entered_in_the_form_and_stays_text_wherever_it_goes(ada):
    table = ada.upload(game("The inn"))["results"][0]["table"]
    browser, address = ada.browser(), f"/tables/{table}/correct/"
    said = {"source": "=1+1", "source_url": f'{LINK}"><b>', "notes": "@note\nmore"}
    form = filled_in(browser.get(address)) | {"played_at": "1850-talet"} | said

    assert "is no link" in browser.post(address, form | {"source_url": "javascript:alert(1)"}).text
    page = browser.post(address, form, follow=True).text
    assert '#rad&quot;&gt;&lt;b&gt;" rel="nofollow noopener noreferrer ugc">' in page
    assert "Date: from nothing to 1850s (185X)" in page
    for row in (ada.get(f"tables/{table}/"), ada.exported()[0]):
        assert {name: row[name] for name in said} == said
    row = next(csv.DictReader(io.StringIO(ada.text("exports/results.csv"))))
    assert [row[name] for name in (*said, "latest_day")] == ["'=1+1", said["source_url"], "'@note\nmore", "1859-12-31"]
    sheet = load_workbook(io.BytesIO(ada.send("GET", "exports/results.xlsx").getvalue())).active
    cells = [cell for heading, cell in zip(sheet[1], sheet[2], strict=True) if heading.value in said]
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in cells] == [
        (text, "s", None) for text in said.values()
    ]


def test_words_are_found_in_any_case_and_order_and_within_longer_ones(ada):
    ada.upload(
        game("Här på Åland", source="ÖBERG, Resedagboken (1967)"),
        game("Linné har 100% rätt", notes="Skrivet i\nÄlvdalen av Bo"),
        game("Bok om ragata"),
    )
    here, linne, book = "Här på Åland", "Linné har 100% rätt", "Bok om ragata"
    wanted = {
        "åLAND": [here], "öberg 1967": [here], "dagbok HÄR": [here], "A\u030aland": [here], "aland": [],
        "älvdalen": [linne], "linne": [linne], "har": [linne], "bo": [linne], "bok": [book, here],
        "öberg älvdalen": [], "ragatag": [], "%": [], "_": [], "": [book, linne, here],
    }  # fmt: skip

    assert {text: titles(ada, search=text) for text in wanted} == wanted
    assert [row["title"] for row in ada.exported(search="ÄLVDALEN")] == [linne]
    page = ada.browser().get("/history/", {"search": "öberg"}).text
    assert (here in page, book in page, "Title, source or notes" in page) == (True, False, True)


def test_a_search_combines_with_filters_and_paging_and_finds_only_what_the_reader_sees(ada, bo, anybody, staff):
    bo.patch("me/", {"visibility": "public"})
    for seed in range(6):
        heading = {"title": f"{seed}", "played_at": f"185{seed}", "source": "Diary" if seed else "Letter"}
        (ada, bo)[seed % 2].upload(random_record(seed, size=3, **heading))

    assert titles(anybody, search="diary") == titles(bo, search="diary") == ["5", "3", "1"]
    assert titles(ada, search="diary", page_size=2) == titles(staff, search="diary") == ["5", "4", "3", "2", "1"]
    assert titles(ada, search="diary", player="ada.bo", until="1853-12-31") == ["2"]
    assert [row["title"] for row in anybody.exported(search="diary")] == ["1", "3", "5"]
    for path in ("deals/", "swaps/", "eliminations/"):
        assert ada.all(path, search="letter") == [row for row in ada.all(path) if row["title"] == "0"] != []
        assert bo.all(path, search="letter") == []


def test_the_search_follows_corrections_anonymity_and_removal(ada):
    ada.upload(game("Mistake", "1850", id="one"))
    named = game("Evening", "1860", id="one", notes="Åsa dealt", source_url="https://example.org/wiki/%C3%85sa_(1850)")
    table = ada.upload(named, replace=True)["results"][0]["table"]
    assert [titles(ada, search=text, since="1860-01-01") for text in ("mistake", "åsa")] == [[], ["Evening"]]

    ada.patch("players/ada.asa/", {"anonymous": True})
    assert [titles(ada, search=text) for text in ("åsa", "dealt")] == [[], ["Evening"]]
    assert not Trigram.objects.unscoped().filter(letters="åsa")
    assert ada.get(f"tables/{table}/")["source_url"] is None

    ada.delete(f"tables/{table}/")
    assert titles(ada, search="evening") == []
    ada.post(f"activity/{ada.all('activity/')[0]['id']}/undo/")
    assert titles(ada, search="evening") == ["Evening"]


def test_a_search_does_no_more_work_as_history_grows(ada):
    def work():
        """In SQLite's instructions. PostgreSQL has no such count."""
        steps = []
        getattr(connection.connection, "set_progress_handler", lambda *_: None)(lambda: steps.append(1), 10)
        assert [len(titles(ada, search=text)) for text in ("evening Öberg", "evening nowhere")] == [1, 0]
        assert len(ada.exported(search="öberg")) == 1
        getattr(connection.connection, "set_progress_handler", lambda *_: None)(None, 0)
        return len(steps)

    ada.upload(game("An evening", "1850", source="Öberg"))
    run(["random"] * 3, games=3)
    before, rows = work(), Trigram.objects.unscoped().count()
    run(["random"] * 3, games=90)

    assert work() <= 1.2 * before
    assert Trigram.objects.unscoped().count() == rows
