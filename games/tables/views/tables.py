"""One table: its replay, its lobby and its live play. No card is in these pages: their scripts ask the API."""

from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from games.accounts import permissions
from games.activity.forms import as_it_was_shown, offer_undo
from games.bots.names import bot_name, built_in_names
from games.common.errors import InvalidError
from games.common.language import _
from games.imports import editions, revisions
from games.live import latecomers
from games.records.parsing import parse_record
from games.records.replaying import replay
from games.records.writing import as_json
from games.rules.registry import stored_rules
from games.rules.visibility import Transcript
from games.site import versions
from games.site.filters import Filters
from games.site.forms import button, unless_gone
from games.site.inputs import Input
from games.site.roles import caller
from games.site.scopes import reader_of
from games.spaces import audiences
from games.spaces.audiences import with_key
from games.tables import listings, removing, sharing
from games.tables.citing import citation_of
from games.tables.filters import RevisionQuery, StateQuery
from games.tables.finding import table_or_404
from games.tables.listings import TableInfo
from games.tables.models import Table
from games.tables.seating import distinct_names

_REVISIONS_LISTED = 20


@require_safe
def table_page(request: HttpRequest, table_id: int, revision: int | None = None) -> HttpResponse:
    try:
        present, info = find_table(request, table_id)
    except Http404:
        if latecomers.missed_table(request, table_id) is None:
            raise
        return redirect(reverse("table-play", args=[table_id], query=request.GET))
    if not present.seq:
        return redirect(with_key(request, "table-play", table_id))
    reader, pinned = reader_of(request), _in_address(request, RevisionQuery).get("revision", revision)
    edition = editions.edition_of(present, pinned, reader)
    table, info, latest = edition.table, edition.info(info), present.revision or 1
    is_superseded = edition.number < latest
    context = {
        "table": table,
        "info": info,
        "rules": stored_rules(info.game, info.rules),
        "live": table.is_live,
        "latest_revision": latest if is_superseded else None,
        "removable": (removable := permissions.passes(permissions.check_may_remove, request.user, present)),
        "version": removable and versions.version_of(present),
        "revisions": revisions.told(present, present.revisions.order_by("-number")[:_REVISIONS_LISTED], reader)
        if present.revision and editions.shows_revisions(present, reader)
        else (),
        "audience": audiences.of_table(present, with_link=not is_superseded),
        "sharing": None if is_superseded else _sharing(request, present),
        "citation": citation_of(request, info),
    }
    if table.has_replay:
        transcript = edition.transcript(request.user)
        query = checked_step(request, transcript)
        step = {"at": query.get("at"), "seat": query.get("seat"), "seq": table.seq}
        context |= {
            "viewpoints": [(seat, info.seats[seat].shown_name) for seat in transcript.viewpoints()],
            "data": script_data(
                info, **step, revision=edition.number, pinned=pinned is not None, bots=built_in_names()
            ),
        }
    return render(request, "tables/replay.html", context)


@button
@unless_gone("history")
def remove(request: HttpRequest, table_id: int) -> HttpResponse:
    table = table_or_404(table_id, reader_of(request))
    with as_it_was_shown(request, table):
        removing.remove(table, by=caller(request))
    offer_undo(request, table.space, _("The table is removed."))
    return redirect("history")


@button
def share(request: HttpRequest, table_id: int) -> HttpResponse:
    table = table_or_404(table_id, reader_of(request))
    if "stop" in request.POST:
        sharing.stop_sharing(table, by=caller(request))
        messages.success(request, _("The link does not work any more."))
    else:
        sharing.share(table, by=caller(request))
    return redirect(reverse("table", args=[table_id], fragment="sharing"))


def find_table(request: HttpRequest, table_id: int) -> tuple[Table, TableInfo]:
    table = table_or_404(table_id, reader_of(request), key=request.GET.get("key") or latecomers.invite_in(request))
    if (info := listings.table_info(table)) is None:
        raise Http404
    return table, info


def _sharing(request: HttpRequest, table: Table) -> audiences.Sharing | None:
    """None if the user has no link to give or to take back."""
    link = getattr(table, "link", None)
    if not permissions.passes(permissions.check_may_share, request.user, table):
        return None
    if not link and (table.public or not permissions.passes(permissions.check_may_show_its_bots, request.user, table)):
        return None
    address = link and request.build_absolute_uri(sharing.address_of(table, link.key))
    return audiences.Sharing(reverse("table-share", args=[table.pk]), address)


def script_data(info: TableInfo, **more: object) -> dict[str, object]:
    names = [seat.shown_name for seat in info.seats]
    return {"api": reverse("api:table-detail", args=[info.id]), "names": names, **more}


def checked_step(request: HttpRequest, transcript: Transcript) -> dict[str, Any]:
    step = step_in(request)
    transcript.check_step(step.get("at", 1))
    transcript.check_viewpoint(step.get("seat"))
    return step


def step_in(request: HttpRequest) -> dict[str, Any]:
    """The `at` and `seat` of the address."""
    return _in_address(request, StateQuery)


def _in_address(request: HttpRequest, kind: type[Input]) -> dict[str, Any]:
    """Anything but its fields is left alone, since shared links pick up parameters."""
    query = request.GET.copy()
    for name in query.keys() - set(kind().fields):
        del query[name]
    step = Filters(kind, query, reader_of(request))
    for name, error in step.errors.items():
        wrong = _("The address has a wrong {name!r}.", name=name)
        advice = _("Check the link, or take that part out of it.")
        raise InvalidError(f"{wrong} {error.reason} {advice}", code="invalid")
    return step.values


def replay_page(
    request: HttpRequest,
    record: dict[str, Any],
    *,
    back: tuple[str, str],
    download: str,
    audience: str,
) -> HttpResponse:
    """For a game between bots. `back` is the address and the name of the page that it belongs to."""
    played = replay(parse_record(record))
    transcript, end = Transcript(played.events), played.state.result
    names = distinct_names((bot_name(name), 1) for name in played.record.players)
    title = played.record.heading.title
    step = checked_step(request, transcript)
    context = {
        "rules": played.record.rules,
        "has_replay": played.record.result is None,
        "title": title,
        "back": back,
        "audience": audience,
        "download": download,
        "viewpoints": list(enumerate(names)),
        "results": list(zip(names, end.places, end.net or [None] * len(names), strict=True)) if end else [],
        "data": {
            # The story is told from this, and so gets its names from it.
            "record": as_json(replace(played.record, players=tuple(names))),
            "names": names,
            "seq": len(transcript),
            "at": step.get("at"),
            "seat": step.get("seat"),
        },
    }
    return render(request, "tables/unsaved_replay.html", context)
