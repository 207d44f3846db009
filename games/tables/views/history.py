"""History: tables, deals, swaps and exits, under the API's filters."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from games.common.language import _
from games.live import lobby
from games.site.db.paging import Page
from games.site.filters import Filters
from games.site.inputs import Paged, paging
from games.site.roles import caller
from games.site.scopes import reader_of
from games.stats import stats
from games.tables import listings
from games.tables.filters import PagedHistoryFilter
from games.tables.search import Search

_MOST_SELVES = 20


def step_address(table_id: int, seq: int) -> str:
    return f"{reverse('table', args=[table_id])}?at={seq}"


_LISTINGS: dict[str, Callable[..., Page[Any]]] = {
    "tables": listings.tables,
    "deals": partial(listings.deals, url=step_address, name=attrgetter("shown_name")),
    "swaps": partial(listings.swaps, url=step_address),
    "exits": partial(listings.eliminations, url=step_address),
}


@require_safe
def history(request: HttpRequest, kind: str = "tables") -> HttpResponse:
    first = ("search", "player", "variant", "status", "table_size")
    filters = Filters(PagedHistoryFilter, request.GET, reader_of(request), first=first)
    page = None
    if not filters.errors:
        window = paging(filters.values)
        page = _LISTINGS[kind](Search(reader=reader_of(request), **filters.values), **window)
    kinds = {"tables": _("Tables"), "deals": _("Deals"), "swaps": _("Swaps"), "exits": _("Exits")}
    context: dict[str, object] = {"kind": kind, "kinds": kinds.items(), "filters": filters, "page": page}
    if player := filters.values.get("player"):
        context["nets_of"] = [player.slug]
    return render(request, "tables/history.html", context, status=filters.status)


@require_safe
@login_required
def own_games(request: HttpRequest) -> HttpResponse:
    filters, selves = (
        Filters(Paged, request.GET, reader_of(request)),
        list(lobby.people_played_as(caller(request))[:_MOST_SELVES]),
    )
    context = {
        "filters": filters,
        "page": None
        if filters.errors
        else listings.tables(Search(reader=reader_of(request), any_of=selves), **paging(filters.values)),
        "nets_of": [player.slug for player in selves],
        "totals": stats.players(Search(reader=reader_of(request)), [each.pk for each in selves]),
    }
    return render(request, "tables/own_games.html", context, status=filters.status)
