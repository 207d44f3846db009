"""Opening, joining and cancelling a live table."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from games.accounts.users import caller
from games.catalog import members
from games.live import lobby
from games.models import Entry, Table
from games.queries import listings
from games.queries.search import Search
from games.rules.registry import DEFAULT_VARIANT
from games.web.forms import JoinForm, NewTableForm, onward

_LISTED = 10


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def new_table(request: HttpRequest) -> HttpResponse:
    user = caller(request)
    form = NewTableForm(
        request.POST or None, user=user, initial={"variant": request.GET.get("variant", DEFAULT_VARIANT)}
    )
    if form.is_valid():
        with form.showing_refusals(), transaction.atomic():
            data = form.cleaned_data
            table = lobby.open_table(
                by=user, variant=data["variant"], seats=form.seating(), move_seconds=data["move_seconds"]
            )
            return redirect("table-play", table.pk)
    context = {
        "form": form,
        "own_tables": lobby.tables_of(user).select_related("variant")[:_LISTED],
        "open_tables": listings.tables(Search(status=Table.Status.OPEN), cursor=None, size=_LISTED).rows,
    }
    return render(request, "games/new_table.html", context)


@require_POST
@login_required
def join(request: HttpRequest, table_id: int) -> HttpResponse:
    table, form = get_object_or_404(Table, pk=table_id), JoinForm(request.POST, user=caller(request))
    if form.is_valid():
        with form.showing_refusals(), transaction.atomic():
            lobby.join(table.pk, Entry(members.player_at(table, form.user) or form.player()), by=form.user)
    for reasons in form.errors.values():
        messages.error(request, str(reasons[0]))
    return redirect("table-play", table.pk)


@require_POST
@login_required
def cancel(request: HttpRequest, table_id: int) -> HttpResponse:
    lobby.cancel(get_object_or_404(Table, pk=table_id).pk, by=caller(request))
    messages.success(request, "The table is cancelled.")
    return redirect(onward(request) or "play")
