"""One table: its replay, its lobby and its live play. No card is in these pages: their scripts ask the API."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from games.accounts.users import caller
from games.api.tables import StateQuery
from games.common.errors import ForbiddenError, InvalidError
from games.models import Table
from games.queries import listings
from games.queries.listings import TableInfo
from games.queries.transcripts import is_live, own_seats
from games.transfer import imports
from games.web.filters import Filters
from games.web.forms import JoinForm


@require_safe
def replay(request: HttpRequest, table_id: int) -> HttpResponse:
    table, info = _find(table_id)
    if not table.seq:
        return redirect("table-play", table_id)
    query = _step(request, table)
    # While a game is in play, only its owner may watch as a seat.
    seats = own_seats(table, request.user) if is_live(table) else range(table.size)
    if query.get("seat") not in (None, *seats):
        raise ForbiddenError("Only its owner may watch as that seat until the game is over.", code="hidden_cards")
    context = {
        "table": table,
        "info": info,
        "live": is_live(table),
        "viewpoints": [(seat, info.seats[seat].name) for seat in seats],
        "removable": table.origin == Table.Origin.IMPORT and _manages(request, table),
        "data": _script_data(info, at=query.get("at"), seat=query.get("seat"), seq=table.seq),
    }
    return render(request, "games/replay.html", context)


@require_safe
@never_cache
def play(request: HttpRequest, table_id: int) -> HttpResponse:
    table, info = _find(table_id)
    seats = own_seats(table, request.user)
    if not table.seq:
        context = {
            "info": info,
            "own_seats": seats,
            "cancellable": _manages(request, table),
            "invitation": request.build_absolute_uri(request.path),
            "form": JoinForm(user=caller(request)) if request.user.is_authenticated else None,
        }
        return render(request, "games/lobby.html", context)
    seat = _step(request, table).get("seat", next(iter(seats), None))
    if seat not in (None, *seats):
        raise ForbiddenError("Only its owner may play that seat.", code="not_your_seat")
    context = {
        "info": info,
        "other_seats": [info.seats[each] for each in seats if each != seat],
        "data": _script_data(info, seat=seat, move_seconds=table.move_seconds or 0),
    }
    return render(request, "games/play.html", context)


@require_POST
@login_required
def remove(request: HttpRequest, table_id: int) -> HttpResponse:
    imports.remove_import(get_object_or_404(Table, pk=table_id), by=caller(request))
    messages.success(request, "The table is removed.")
    return redirect("history")


def _find(table_id: int) -> tuple[Table, TableInfo]:
    table, info = get_object_or_404(Table, pk=table_id), listings.table_info(table_id)
    if info is None:
        raise Http404
    return table, info


def _step(request: HttpRequest, table: Table) -> dict[str, Any]:
    """The `at` and `seat` of the address. Anything else is left alone, since shared links pick up parameters."""
    query = request.GET.copy()
    for name in query.keys() - {"at", "seat"}:
        del query[name]
    step = Filters(StateQuery, query)
    if step.errors or step.values.get("at", 0) > table.seq or step.values.get("seat", 0) >= table.size:
        raise InvalidError(f"This table has steps 1 to {table.seq} and seats 0 to {table.size - 1}.", code="invalid")
    return step.values


def _manages(request: HttpRequest, table: Table) -> bool:
    return request.user.is_authenticated and (request.user.is_staff or request.user.pk == table.owner_id)


def _script_data(info: TableInfo, **more: object) -> dict[str, object]:
    return {"api": reverse("api:table-detail", args=[info.id]), "names": [seat.name for seat in info.seats], **more}
