"""What must hold on every page. They are read in Swedish, in which a stray `None` or English name stands out."""

import re
from contextlib import contextmanager

import pytest
from django.contrib import admin
from django.contrib.auth.models import User
from django.db import transaction
from django.http import QueryDict

from tests.support.filled_site import addresses
from tests.support.pages import Page

INSIDES = re.compile(
    r"""
    \b[A-Z]\w+\(                                  # a repr
    | \w(Error|Exception)\b | Traceback | \bobject\b | invalid\ literal
    | \b(None|True|False|nan)\b
    | [\[{(]['"] | \[\]                           # a list, a dict or a tuple
    | \{\w+\} | %\(\w+\)s                         # a blank that was not filled
    """,
    re.VERBOSE,
)
ENGLISH = re.compile(r"\b(random|counter|expert|always-s\w+|threshold-\d|Sitting|[Tt]he|and|with)\b")
DAMAGED = "1)"


@contextmanager
def taken_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@pytest.fixture
def pages(filled_site):
    """One page of each view and of each part of the admin, with a browser that may see it."""
    apis, things = filled_site
    User.objects.filter(is_staff=True).update(is_superuser=True)
    owner, staff = (apis[role].browser() for role in ("owner", "staff"))
    owner.cookies["django_language"] = staff.cookies["django_language"] = "sv"
    wanted = [each for each in addresses(things) if not each[0].startswith(("/api/", "/language/"))]
    for path in ("/players/random/", "/history/deals/", "/history/swaps/", "/clubs/zqclub/seasons/new/people/"):
        wanted.append((path, path))
    for model in admin.site._registry:
        listing = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        paths = [listing, *(f"{listing}{row.pk}/delete/" for row in model._base_manager.all()[:1])]
        wanted += zip(paths, paths, strict=True)
    found = {}
    for path, view in wanted:
        for browser in (owner, staff):
            # A button's address has no page, whoever asks.
            if view not in found and (reply := browser.get(path)).status_code in (200, 405):
                found[view] = browser, Page(reply)
    return [each for each in found.values() if each[1].prose]


def forms_on(pages):
    """Each once, though a list has it in every row."""
    forms = {
        (re.sub(r"[\w.]*(zq|\d)[\w.-]*", "", form.action), *sorted(form.names), str(form.buttons)): (browser, form)
        for browser, page in pages
        for form in page.forms
        if form.action != "/logout/"
    }
    return list(forms.values())


def damaged_replies(pages, monkeypatch):
    read, get = set(), QueryDict.get
    monkeypatch.setattr(QueryDict, "get", lambda query, name, *default: read.add(name) or get(query, name, *default))
    for browser, page in pages:
        read.clear()
        yield page.address, browser.get(page.address, {"seat": DAMAGED, "cursor": DAMAGED})
        # Whatever else its view looks for in the address. A form's fields have their turn below.
        for name in read.difference({"seat", "cursor", "next"}, *(form.names for form in page.forms)):
            yield f"{page.address}?{name}", browser.get(page.address, {name: DAMAGED})
    for browser, form in forms_on(pages):
        with taken_back():
            # A script's own errors are Python's, and are for its author to read.
            sent = dict.fromkeys(form.names - {"script"}, DAMAGED)
            yield form.action, getattr(browser, form.method)(form.action, sent, follow=True)


def second_presses(pages):
    """By its address, the status that each plain button gives when it is pressed in a second tab too."""
    statuses = {}
    for browser, form in forms_on(pages):
        # Bringing back a revision is refused once the game has changed, as its first press makes it.
        is_plain = form.names <= {"version", "confirm", "delete_accounts"} and "/restore/" not in form.action
        if form.method == "post" and is_plain:
            sent = form.values | ({"confirm": "zqclub"} if "/close/" in form.action else {})
            with taken_back():
                if browser.post(form.action, sent).status_code == 302:
                    statuses[form.action] = browser.post(form.action, sent, follow=True).status_code
    return statuses


def is_amiss(asked, text):
    if asked.startswith("/admin/"):
        # It shows what is stored, such as slugs. Django labels its icons True and False.
        return INSIDES.search(text) and text not in ("True", "False")
    if asked.startswith("/manual/"):
        # It is in English, and about Python.
        return False
    return INSIDES.search(text) or (ENGLISH.search(text) and not asked.startswith("/rules/"))


def test_damaged_links_and_forms_and_second_presses_get_plain_swedish(pages, monkeypatch):
    """In one test, since filling the site takes longer than reading it."""
    read = [(page.address, page) for _browser, page in pages]
    # The admin's parameters and forms are Django's own.
    ours = [(browser, page) for browser, page in pages if not page.address.startswith("/admin/")]
    read += [(asked, Page(reply)) for asked, reply in damaged_replies(ours, monkeypatch)]
    assert len(read) > 200
    assert [(asked, text) for asked, page in read for text in page.prose if is_amiss(asked, text)] == []

    statuses = second_presses(ours)
    assert {"revoke", "remove", "close", "rotate"} <= {action.split("/")[-2] for action in statuses}
    assert {action: status for action, status in statuses.items() if status != 200} == {}


def test_a_damaged_link_is_answered_in_a_plain_sentence(ada):
    table = ada.create("tables/", {"seats": ["random"] * 3})["id"]
    reply = ada.browser().get(f"/tables/{table}/?seat=1)")

    assert reply.status_code == 400
    assert (
        "The address has a wrong 'seat'. A valid integer is required. Check the link, or take that part out of it."
        in Page(reply).prose
    )


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{"players": ["A", "B", "C"], "variant": [null, true], "deals": []}', "variant"),
        ('{"players": ["A", "B", "C"], "dealer": null, "deals": [{"out": [null]}]}', "null"),
        ('{"players": ["A", "B"], "variant": "gnav", "rules": {"pack": [{"key": 1}]}, "deals": []}', "måste vara text"),
        ('{"players": ["A", "B",]}', "ett kommatecken sist i en lista"),
    ],
)
def test_what_is_wrong_with_a_file_is_said_in_its_own_terms(ada, text, said):
    ada.client.defaults["HTTP_ACCEPT_LANGUAGE"] = "sv"
    told = ada.error("POST", "imports/", text.encode())["detail"]

    assert (said in told, re.search("None|True|Expected", told)) == (True, None)
