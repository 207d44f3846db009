"""The manual as the site serves it."""

import re
from html import unescape
from urllib.parse import urljoin

import pytest

from kille_project.manual import building
from kille_project.manual.reference.markdown import anchor
from tests.support.manual import PAGES
from tests.support.service import CHECKOUT


def address_of(page):
    return f"/manual/{page.removesuffix('.md')}/".replace("index/", "")


def test_sphinx_finds_no_broken_link_and_no_page_that_the_index_lacks():
    assert (building.ensure_built() / building.WARNINGS).read_text() == ""


def test_every_page_is_served_and_all_that_it_links_to(client, db):
    served = {address_of(page): client.get(address_of(page)).text for page in PAGES}
    files = set()
    for address, html in served.items():
        assert " style=" not in html
        for link in re.findall(r'(?:href|src)="([^"#]*)', html):
            if (target := urljoin(address, unescape(link))).startswith("/manual/") and target not in served:
                files.add(target)

    bodies = {file.rpartition("/")[2]: b"".join(client.get(file).streaming_content) for file in files}
    assert {"replay.png", "one_card.py", "mirror.py"} <= bodies.keys()
    assert bodies["remote_bot.py"] == (CHECKOUT / "examples/remote_bot.py").read_bytes()


def test_the_sites_links_lead_to_headings_of_the_manual(client, db):
    templates = [file for app in ("games", "tournaments") for file in (CHECKOUT / app).rglob("*.html")]
    places = {place for file in templates for place in re.findall(r'manual_link "([^"]+)"', file.read_text())}

    assert len(places) > 20
    for page, _, heading in (place.partition("#") for place in places):
        assert f'<section id="{heading}' in client.get(f"/manual/{page}/").text, (page, heading)
    assert 'href="/manual/reference/records/"' in client.get("/import/").text


@pytest.mark.parametrize("file", ["README.md", "CHANGELOG.md"])
def test_the_links_of_the_top_level_lead_somewhere(file):
    for path, heading in re.findall(r"\]\(([^)#:]+)#?([^)]*)\)", (CHECKOUT / file).read_text()):
        headings = re.findall(r"^#+ (.*)", (CHECKOUT / path).read_text(), re.MULTILINE)
        assert heading in ("", *map(anchor, headings)), (path, heading)


@pytest.mark.parametrize(
    "path", ["guides/", "guides/nothing/", "index.json", "warnings.txt", "_static/nothing.js", "_static/..", "_static/"]
)
def test_nothing_else_is_served(client, db, path):
    assert client.get(f"/manual/{path}").status_code == 404


def test_where_it_cannot_be_built_the_page_says_why(client, db, monkeypatch, tmp_path):
    (tmp_path / "cache").touch()
    monkeypatch.setattr(building, "user_cache_path", lambda name: tmp_path / "cache" / name)

    reply = client.get("/manual/")
    assert (reply.status_code, "could not be built: Not a directory" in reply.text) == (503, True)
