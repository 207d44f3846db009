"""Every list that has pages is filled, and followed by its own links to the end and back."""

import html
import re
from itertools import count
from pathlib import Path
from urllib.parse import urljoin

from django.contrib import admin
from django.contrib.auth.models import Group
from django.template import engines
from django.urls import reverse
from drf_spectacular.generators import SchemaGenerator

from games.common import limits
from games.feed import reading
from games.feed.models import Delivery
from games.site.inputs import Paged
from games.stats.api import PlayerStatsFilter
from tests.support.api import Api
from tests.support.clubs import found, swapping
from tests.support.spaces import game_of, play_out
from tests.support.tournaments import play_all

SIZE = 2
# Three pages, so that one has a link each way.
ROWS = 2 * SIZE + 1
# By the template that has the pager: its addresses, and the API's list of the same rows.
PAGES = {
    "activity/parts/log.html": {"/account/activity/": "activity/", "/clubs/c0/activity/": "activity/?club=c0"},
    "clubs/list.html": {"/clubs/": "clubs/", "/clubs/?utm_source=mail&other=1": "clubs/"},
    "clubs/roster.html": {"/clubs/c0/roster/": "players/?owner=club.c0"},
    "experiments/experiments.html": {"/experiments/": "experiments/", "/experiments/?bots-b=random": "experiments/"},
    "feed/webhook.html": {"/clubs/c0/webhooks/{webhook}/": "webhooks/{webhook}/deliveries/"},
    "players/players.html": {"/players/": "stats/players/"},
    "runs/list.html": {"/tournaments/": "tournaments/"},
    "tables/history.html": {
        "/history/": "tables/",
        "/history/?player=Ada&status=&origin=import": "tables/?player=boss.ada&origin=import",
        "/history/deals/?table={table}": "deals/?table={table}",
        "/history/swaps/?table={table}": "swaps/?table={table}",
        "/history/exits/?table={table}": "eliminations/?table={table}",
    },
    "tables/own_games.html": {"/account/games/": "tables/?player=boss.self"},
    "variants/variants.html": {"/variants/": "variants/?owner=boss"},
}
# By the route, one of its addresses.
ROUTES = {
    **{f"{name}/": f"{name}/" for name in ("activity", "clubs", "experiments", "players", "schedules", "seasons")},
    **{f"{name}/": f"{name}/" for name in ("stats/players", "tables", "tournaments", "variants", "webhooks")},
    **{f"{name}/": f"{name}/?table={{table}}" for name in ("deals", "swaps", "eliminations")},
    "clubs/{slug}/members/": "clubs/c0/members/",
    "players/{slug}/versions/": "players/boss.bot/versions/",
    "tables/{id}/revisions/": "tables/{table}/revisions/",
    "webhooks/{id}/deliveries/": "webhooks/{webhook}/deliveries/",
}
# It takes a cursor, but a pack always comes whole.
ONE_PAGE = {"cards/"}
# A reader of these says what they have, and is given what comes after it.
LOGS = {"changes/", "tables/{id}/events/", "tournaments/{id}/games/{n}/events/"}


def fill(staff):
    members = [Api(f"member{number}") for number in range(ROWS)]
    league = {"entrants": ["random", "random", "counter"], "games": 3}
    staff.create("players/", {"name": "Self"})
    staff.create("players/", {"name": "Bot", **swapping(1)})
    for number in range(ROWS):
        name = f"c{number}"
        found(staff, *(() if number else members), name=name)
        Group.objects.create(name=name)
        staff.create("variants/", {"name": name})
        staff.patch("players/boss.bot/", swapping(number + 2))
        staff.create("seasons/", {"club": "c0", "name": name, "kind": "people"})
        staff.create("schedules/", {"name": name, "cron": "0 0 1 1 *", **league})
        tournament = staff.create("tournaments/", {"name": name, **league})["id"]
        staff.create("experiments/", {"kind": "bots", "a": "counter", "b": "random", "games": 6})
        staff.create("webhooks/", {"url": f"https://{name}.example/"})
        staff.upload(game_of("Ada", seed=number))
        staff.upload(game_of("Bo", seed=number), club="c0")
        staff.create("players/", {"name": f"Guest {-number % ROWS}", "club": "c0"})
        play_out(staff.create("tables/", {"seats": ["boss.self", "random", "random"], "kept": True})["id"], staff)
    play_all()
    long_game = next(
        game for seed in count() if len((game := game_of(*"ABCDEF", seed=seed, id="long"))["deals"]) >= ROWS
    )
    table = staff.upload(long_game)["results"][0]["table"]
    webhook = staff.create("webhooks/", {"club": "c0", "url": "https://club.example/"})["id"]
    for number in range(ROWS):
        staff.post("imports/", long_game | {"title": str(number)}, replace="true", expect=201)
        Delivery.objects.create(webhook_id=webhook, message_id=f"msg_{number}", type="webhook.test", body="{}")
    return {"table": table, "webhook": webhook, "tournament": tournament}


def walk(address, read):
    """The rows of all pages, which must be the same on the way back. `read` gives rows, and the links on and back."""
    pages = [read(address)]
    while onward := pages[-1][1]:
        pages.append(read(onward))
        assert len(pages) < 200, address
    assert len(pages) > 2, address
    assert {len(rows) for rows, _, _ in pages[:-1]} == {SIZE}, address
    back = pages[-1][2]
    for rows, _, _ in reversed(pages[:-1]):
        again, _, back = read(back)
        assert again == rows, address
    assert not back, address
    rows = [row for rows, _, _ in pages for row in rows]
    assert len(set(rows)) == len(rows), address
    return rows


def walk_the_api(api, address):
    def read(address):
        page = api.get(address)
        return list(map(str, page["results"])), page["next"], page["previous"]

    whole = api.get(f"{address}{'&' if '?' in address else '?'}page_size={limits.PAGE_SIZE}")["results"]
    assert walk(address, read) == list(map(str, whole)), address


def walk_a_page(browser, address, template):
    def read(address):
        response = browser.get(address)
        assert response.status_code == 200, address
        assert template in [each.name for each in response.templates]
        links = dict(re.findall(r'rel="(next|prev)" href="([^"]*)"', response.text))
        onward, back = (way in links and urljoin(address, html.unescape(links[way])) for way in ("next", "prev"))
        rows = response.context["own" if template == "variants/variants.html" else "page"].rows
        return [getattr(row, "pk", None) or str(row) for row in rows], onward, back

    return walk(address, read)


def walk_the_admin(browser, model):
    start = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")

    def read(address):
        response = browser.get(address)
        assert response.status_code == 200, address
        shown = response.context["cl"]
        onward, back = (f"?p={shown.page_num + step}" for step in (1, -1))
        links = (f'href="{query}"' in response.text and start + query for query in (onward, back))
        return [row.pk for row in shown.result_list], *links

    return walk(start, read)


def read_the_feed(api):
    pages = [api.get("changes/")]
    while pages[-1]["more"]:
        pages.append(api.get("changes/", after=pages[-1]["cursor"]))
    return [row for page in pages for row in page["results"]]


def test_every_list_gives_each_row_once_to_its_end_and_back(staff, monkeypatch):
    things = fill(staff)
    for kind in (Paged, PlayerStatsFilter):
        size = kind._declared_fields["page_size"]
        assert size.default == limits.DEFAULT_PAGE_SIZE
        # A serializer makes its fields anew from the arguments that they were given.
        monkeypatch.setitem(size._kwargs, "default", SIZE)
    staff.user.is_superuser = True
    staff.user.save()
    browser = staff.browser()

    for address in ROUTES.values():
        walk_the_api(staff, address.format(**things))

    for template, addresses in PAGES.items():
        for address, listing in addresses.items():
            rows = walk_a_page(browser, address.format(**things), template)
            assert len(rows) == len(staff.all(listing.format(**things))), address

    request = browser.get(reverse("admin:index")).wsgi_request
    for model, its_admin in admin.site._registry.items():
        keys = set(its_admin.get_queryset(request).values_list("pk", flat=True))
        monkeypatch.setattr(its_admin, "list_per_page", SIZE)
        assert set(walk_the_admin(browser, model)) == keys, model

    events = staff.get(log := f"tables/{things['table']}/events/")["results"]
    assert staff.all(log, page_size=len(events) // 3) == events
    events = staff.get(log := f"tournaments/{things['tournament']}/games/1/events/")["results"]
    assert staff.get(log, after=events[SIZE]["seq"])["results"] == events[SIZE + 1 :]
    changes = read_the_feed(staff)
    monkeypatch.setattr(reading, "MOST_CHANGES", 20)
    assert len(changes) > 60
    assert read_the_feed(staff) == changes


def test_no_route_that_has_pages_is_left_out():
    paged = {
        path.removeprefix("/api/v1/")
        for path, methods in SchemaGenerator().get_schema(public=True)["paths"].items()
        if {"cursor", "after"} & {each.get("name") for each in methods.get("get", {}).get("parameters", ())}
    }

    assert paged == ROUTES.keys() | ONE_PAGE | LOGS


def test_no_page_that_has_a_pager_is_left_out():
    paged = {
        file.relative_to(folder).as_posix()
        for folder in engines["django"].template_dirs
        for file in Path(folder).rglob("*.html")
        if re.search(r"\{% pager |parts/pager\.html|cursor=", file.read_text(encoding="utf-8"))
    }

    assert paged == {*PAGES, "site/parts/pager.html"}
