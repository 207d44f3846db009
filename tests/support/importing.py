"""What the tests of imports and of undoing share."""

import html
import re
from datetime import timedelta

from django.db.models import F

from games.activity import actions
from games.activity.models import Action
from games.imports import jobs, saving
from games.imports.models import ImportJob
from games.tables.models import HiddenChangeset
from tests.support.files import as_csv


def send(api, sheet, **query):
    reply = api.send("POST", "imports/", sheet.encode(), "text/csv", **query)
    assert reply.status_code in (200, 201), reply.content
    return reply.json()


def outcomes(reply):
    return [row["outcome"] for row in reply["results"]]


def sheet_of_places(places, title="Friday", date="2026-03-06", variant=""):
    """From such as `Åsa:1 Bo:2`."""
    rows = [(title, date, variant, *each.split(":")) for each in places.split()]
    return as_csv([("game", "date", "variant", "player", "place"), *rows])


def let_time_pass(**span):
    """And let the worker tidy up."""
    for rows, field in (
        (Action.objects.unscoped(), "at"),
        (HiddenChangeset.objects.all(), "expires_at"),
        (ImportJob.objects.unscoped(), "created_at"),
    ):
        rows.update(**{field: F(field) - timedelta(**span)})
    for _tick in range(10):
        jobs.tend()
        saving.discard_expired()
        actions.expire_some()


def all_that_is_read(api, **query):
    """Every address and figure. A revision's number is left out, since going back makes a new revision."""
    tables = [row | {"revision": None} for row in api.all("tables/", **query)]
    players = [api.get(f"players/{row['slug']}/") for row in api.all("players/") if row["owner"]]
    lists = ("stats/players/", "stats/variants/", "stats/cards/", "deals/", "swaps/", "eliminations/")
    dated = api.all("stats/players/", since="1000-01-01", **query)
    return tables, players, dated, api.exported(**query), [api.all(path, **query) for path in lists]


def filled_in(page, form=""):
    """What a browser would send from the page, or from its form with that id, but for any select."""
    text = re.search(f'<form[^>]* id="{form}".*?</form>', page.text, re.DOTALL)[0] if form else page.text
    fields = {}
    for tag in re.findall("<input [^>]*>", text):
        attributes = dict(re.findall(r'([\w-]+)="([^"]*)"', tag))
        if "name" in attributes and (attributes.get("type") not in ("radio", "checkbox", "file") or " checked" in tag):
            fields[html.unescape(attributes["name"])] = html.unescape(attributes.get("value", ""))
    areas = re.findall(r'<textarea name="([^"]*)"[^>]*>\n(.*?)</textarea>', text, re.DOTALL)
    fields.pop("csrfmiddlewaretoken", None)
    return fields | {name: html.unescape(value) for name, value in areas}


def check(browser, text, **fields):
    """Send a sheet to the import page, and give the page of its job."""
    return browser.post("/import/", {"text": text, **fields}, follow=True)


def save(browser, page, **answers):
    return browser.post(page.request["PATH_INFO"], filled_in(page, "saving") | {"save": ""} | answers, follow=True)
