"""An address that is pinned to a revision. The games are made up."""

import html
import re

from tests.support.clubs import result
from tests.support.playing import random_record

FIRST = random_record(
    1, id="inn", title="At the inn", played_at="c. 1850", source="A diary.", source_url="https://example.org/1"
)
SECOND = random_record(2, variant="gnav", size=3, names="XYZ", id="inn", title="Mended", notes="Read anew")
PARTS = {"": {}, "events/": {"seat": 3}, "state/": {"at": 5, "seat": 3}, "record/": {}, "odds/": {"at": 4}}


def reference_on(page):
    return html.unescape(re.search(r'id="cited-reference"[^>]*>(.*?)</textarea>', page.text)[1])


def test_a_revision_reads_the_same_after_any_correction(ada):
    table = ada.upload(FIRST)["results"][0]["table"]

    def read(**pin):
        return {part: ada.get(f"tables/{table}/{part}", **query, **pin) for part, query in PARTS.items()}

    first = read()
    assert read(revision=1) == first
    ada.upload(SECOND, replace=True)
    second = ada.get(f"tables/{table}/record/")
    assert read(revision=1) == first

    ada.upload(result("1851", Åsa=2, Bo=-1, Cia=-1) | {"id": "inn"}, replace=True)
    assert read(revision=1) == first
    assert ada.get(f"tables/{table}/record/", revision=2) == second != first["record/"]
    assert ada.error("GET", f"tables/{table}/state/", revision=3, expect=409)["code"] == "no_replay"
    assert "no revision 4" in ada.error("GET", f"tables/{table}/events/", revision=4, expect=404)["detail"]
    assert ada.error("GET", f"tables/{table}/record/", revision=0)["code"] == "min_value"


def test_a_pinned_page_keeps_its_game_and_says_when_there_is_a_later_one(ada):
    table = ada.upload(FIRST)["results"][0]["table"]
    browser, address = ada.browser(), f"/tables/{table}/"
    reference = (
        "“At the inn”, c. 1850. Source: A diary, https://example.org/1. "
        f"Kille, table {table}, revision 1. http://testserver{address}?revision=1"
    )
    assert reference_on(browser.get(address)) == reference
    assert "A later revision" not in browser.get(address, {"revision": 1}).text

    ada.upload(SECOND, replace=True)

    for page in (browser.get(address, {"revision": 1, "at": 5, "seat": 3}), browser.get(f"{address}revisions/1/")):
        assert reference_on(page) == reference
        assert "<h1>At the inn</h1>" in page.text
        assert re.search(r"Classic</a>.*4 seats\s+· stake 1\s+· c. 1850", page.text, re.DOTALL)
        assert re.search(f'A later revision exists.*<a href="{address}">See the latest, revision 2', page.text)
        assert (page.context["data"]["names"], page.context["data"]["revision"]) == (FIRST["players"], 1)
        assert "Correct this game" not in page.text
    assert "A later revision" not in browser.get(address, {"revision": 2}).text
    assert [browser.get(address, {"revision": each}).status_code for each in (3, 0, "x")] == [404, 400, 400]


def test_a_shared_link_opens_only_the_latest_revision(ada, anybody):
    table = ada.upload(FIRST)["results"][0]["table"]
    key = ada.post(f"tables/{table}/share/")["key"]
    pinned = reference_on(anybody.browser().get(f"/tables/{table}/", {"key": key})).split()[-1]
    assert anybody.browser().get(pinned).status_code == 200

    ada.upload(SECOND, replace=True)

    page = anybody.browser().get(pinned)
    assert (page.status_code, "corrected since revision 1" in page.text, "At the inn" in page.text) == (
        404,
        True,
        False,
    )
    for part, query in PARTS.items():
        anybody.get(f"tables/{table}/{part}", **query, key=key, revision=1, expect=404)
    assert anybody.get(f"tables/{table}/record/", key=key, revision=2)["title"] == "Mended"
