"""History: tables, deals, swaps and exits, under the API's filters."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from games.api.filters import PagedHistoryFilter
from games.api.routes import paging
from games.db.paging import Page
from games.queries import listings
from games.queries.search import Search
from games.web.filters import Filters


def step_address(table_id: int, seq: int) -> str:
    return f"{reverse('table', args=[table_id])}?at={seq}"


_LISTINGS: dict[str, Callable[..., Page[Any]]] = {
    "tables": listings.tables,
    "deals": partial(listings.deals, url=step_address),
    "swaps": partial(listings.swaps, url=step_address),
    "exits": partial(listings.eliminations, url=step_address),
}


@require_safe
def history(request: HttpRequest, kind: str = "tables") -> HttpResponse:
    filters = Filters(PagedHistoryFilter, request.GET, first=("player", "variant", "status", "table_size"))
    page = None
    if not filters.errors:
        window = paging(filters.values)
        page = _LISTINGS[kind](Search(**filters.values), **window)
    context = {"kind": kind, "kinds": _LISTINGS, "filters": filters, "page": page}
    return render(request, "games/history.html", context, status=filters.status)
