"""Opening, joining, playing at and leaving a live table."""

from http import HTTPStatus

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.accounts import permissions
from games.clubs import members
from games.common.language import _
from games.common.text import is_printable, quoted
from games.live import latecomers, lobby, presence
from games.live.forms import JoinForm, NewTableForm
from games.live.latecomers import invite_in
from games.players.models import Entry
from games.rules.registry import DEFAULT_VARIANT
from games.rules.visibility import check_seat
from games.site import roles
from games.site.forms import button, form_page, onward, posted
from games.site.roles import caller
from games.site.scopes import reader_of
from games.spaces import audiences
from games.spaces.audiences import with_key
from games.tables import listings
from games.tables.finding import is_invitation, table_or_404
from games.tables.listings import TableInfo
from games.tables.models import Table
from games.tables.search import Search
from games.tables.views.tables import find_table, script_data, step_in
from games.variants.models import Variant
from games.variants.variants import preset

_LISTED = 10


@form_page
def new_table(request: HttpRequest) -> HttpResponse:
    user = caller(request)
    form = NewTableForm(posted(request), user=user, linked=_linked_variant(request))
    if form.is_valid():
        with form.showing_refusals(), transaction.atomic():
            data = form.cleaned_data
            table = lobby.open_table(
                by=user, variant=data["variant"], seats=form.seating(), move_seconds=data["move_seconds"],
                kept=not data["listed"], listed=data["listed"], paced=True,
            )  # fmt: skip
            return redirect("table-play", table.pk)
    context = {
        "form": form,
        "own_tables": lobby.tables_of(user).select_related("variant")[:_LISTED],
        "open_tables": listings.tables(
            Search(reader=reader_of(request), status=Table.Status.OPEN), cursor=None, size=_LISTED
        ).rows,
    }
    return render(request, "live/new_table.html", context)


def waiting_room(request: HttpRequest, table: Table, info: TableInfo) -> HttpResponse:
    """The page of a table that has not begun."""
    invite, address = invite_in(request), reverse("table-play", args=[table.pk])
    is_invited = lobby.is_invited(request.user, table, invite)
    may_pass_on = table.invite and (is_invitation(table, invite) or lobby.may_invite(request.user, table))
    context = {
        "info": info,
        "own_seats": permissions.own_seats(request.user, table),
        "cancellable": permissions.passes(permissions.check_may_cancel, request.user, table),
        "is_invited": is_invited,
        "is_a_stranger": not Table.objects.visible_to(reader_of(request)).contains(table),
        "audience": audiences.of_table(table),
        "invitation": request.build_absolute_uri(f"{address}?invite={table.invite}" if may_pass_on else address),
        "form": JoinForm(user=caller(request)) if roles.may_write(request.user) else None,
    }
    response = render(request, "live/lobby.html", context)
    if is_invited:
        latecomers.remember(request, response, table)
    return response


@button
def join(request: HttpRequest, table_id: int) -> HttpResponse:
    if latecomers.missed_table(request, table_id):
        return redirect("table-play", table_id)
    table = lobby.table_to_join(table_id, caller(request), invite_in(request))
    form = JoinForm(request.POST, user=caller(request))
    if form.is_valid():
        with form.showing_refusals(), transaction.atomic():
            player = members.player_at(table, form.user) or form.player()
            lobby.join(table.pk, Entry(player), by=form.user, invite=invite_in(request), only_seat=True)
    form.flash_errors(request)
    return redirect("table-play", table.pk)


@button
def leave(request: HttpRequest, table_id: int) -> HttpResponse:
    table = presence.leave(table_or_404(table_id, reader_of(request)).pk, by=caller(request))
    if table.status == Table.Status.PLAYING:
        messages.success(request, _("You have left the table. Your moves are made for you, unless you go back."))
    else:
        messages.success(request, _("You have left the table."))
    return redirect("play")


@button
def cancel(request: HttpRequest, table_id: int) -> HttpResponse:
    lobby.cancel(table_or_404(table_id, reader_of(request)).pk, by=caller(request))
    messages.success(request, _("The table is cancelled."))
    return redirect(onward(request) or "play")


def _linked_variant(request: HttpRequest) -> Variant:
    slug = request.GET.get("variant") or DEFAULT_VARIANT
    if is_printable(slug) and (variant := Variant.objects.visible_to(reader_of(request)).filter(slug=slug).first()):
        return variant
    if request.method == "GET":
        messages.error(
            request, _("The link names a variant, {name}, that is not here. Choose another.", name=quoted(slug))
        )
    return preset()


@require_safe
@never_cache
def play(request: HttpRequest, table_id: int) -> HttpResponse:
    try:
        table, info = find_table(request, table_id)
    except Http404:
        if (missed := latecomers.missed_table(request, table_id)) is None:
            raise
        return render(request, "live/missed.html", {"has_begun": missed.seq > 0}, status=HTTPStatus.GONE)
    if not table.has_replay:
        return redirect(with_key(request, "table", table_id))
    seats = permissions.own_seats(request.user, table)
    if not table.seq:
        return waiting_room(request, table, info)
    seat = step_in(request).get("seat", next(iter(seats), None))
    check_seat(seat, table.size)
    if seat is not None:
        permissions.check_may_move(request.user, table, seat)
    context = {
        "info": info,
        "rules": table.ruleset.rules(table.stake),
        "may_leave": seat is not None and table.is_live and table.origin == Table.Origin.LIVE,
        "audience": audiences.of_table(table),
        "came_too_late": not seats and latecomers.came_for_a_seat(request, table),
        "other_seats": [info.seats[each] for each in seats if each != seat],
        "data": script_data(info, seat=seat, move_seconds=table.move_seconds or 0),
    }
    return render(request, "live/play.html", context)
