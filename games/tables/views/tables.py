"""One table: its replay, its lobby and its live play. No card is in these pages: their scripts ask the API."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from games.accounts import permissions
from games.activity.forms import as_it_was_shown, offer_undo
from games.common.errors import InvalidError
from games.common.language import _
from games.imports import revisions
from games.live import lobby
from games.records.parsing import parse_record
from games.records.replaying import replay
from games.rules.visibility import Transcript
from games.site import versions
from games.site.filters import Filters
from games.site.forms import button
from games.site.roles import caller
from games.site.scopes import reader_of
from games.spaces import audiences
from games.spaces.audiences import with_key
from games.tables import listings, removing, sharing
from games.tables.filters import StateQuery
from games.tables.finding import table_or_404, transcript_of
from games.tables.listings import TableInfo
from games.tables.models import Table

# So that an invitation outlives logging in or signing up.
INVITE_COOKIE = "invite"
_REVISIONS_LISTED = 20


def invite_in(request: HttpRequest) -> str:
    return request.GET.get("invite") or request.COOKIES.get(INVITE_COOKIE, "")


@require_safe
def table_page(request: HttpRequest, table_id: int) -> HttpResponse:
    table, info = find_table(request, table_id)
    if not table.seq:
        return redirect(with_key(request, "table-play", table_id))
    context = {
        "table": table,
        "info": info,
        "rules": table.ruleset.rules(table.stake),
        "live": table.is_live,
        "removable": (removable := permissions.passes(permissions.check_may_remove, request.user, table)),
        "version": removable and versions.version_of(table),
        # A shared link is to the game as it is now.
        "revisions": revisions.told(table, table.revisions.order_by("-number")[:_REVISIONS_LISTED], reader_of(request))
        if table.revision and Table.objects.visible_to(reader_of(request)).contains(table)
        else (),
        "audience": audiences.of_table(table),
        "sharing": _sharing(request, table),
    }
    if table.has_replay:
        transcript = transcript_of(table, request.user)
        query = checked_step(request, transcript)
        context |= {
            "viewpoints": [(seat, info.seats[seat].name) for seat in transcript.viewpoints()],
            "data": script_data(info, at=query.get("at"), seat=query.get("seat"), seq=table.seq),
        }
    return render(request, "tables/replay.html", context)


@button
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
    invite = invite_in(request)
    try:
        table = table_or_404(table_id, reader_of(request), key=request.GET.get("key") or invite)
    except Http404:
        lobby.check_has_not_missed(table_id, invite)
        raise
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
    return {"api": reverse("api:table-detail", args=[info.id]), "names": [seat.name for seat in info.seats], **more}


def checked_step(request: HttpRequest, transcript: Transcript) -> dict[str, Any]:
    step = step_in(request)
    transcript.check_step(step.get("at", 1))
    transcript.check_viewpoint(step.get("seat"))
    return step


def step_in(request: HttpRequest) -> dict[str, Any]:
    """The `at` and `seat` of the address. Anything else is left alone, since shared links pick up parameters."""
    query = request.GET.copy()
    for name in query.keys() - {"at", "seat"}:
        del query[name]
    step = Filters(StateQuery, query, reader_of(request))
    for name, reason in step.errors.items():
        wrong = _("The address has a wrong {name!r}.", name=name)
        advice = _("Check the link, or take that part out of it.")
        raise InvalidError(f"{wrong} {reason} {advice}", code="invalid")
    return step.values


def replay_page(
    request: HttpRequest,
    record: dict[str, Any],
    *,
    back: tuple[str, str],
    download: str,
    audience: str,
    revision: int | None = None,
) -> HttpResponse:
    """`back` is the address and the name of the page that the game belongs to."""
    played = replay(parse_record(record))
    transcript, names, end = Transcript(played.events), played.record.players, played.state.result
    title = played.record.heading.title
    step = checked_step(request, transcript)
    context = {
        "rules": played.record.rules,
        "has_replay": played.record.result is None,
        "is_a_revision": revision is not None,
        "title": _revision_title(revision, title) if revision else title,
        "back": back,
        "audience": audience,
        "download": download,
        "viewpoints": list(enumerate(names)),
        "results": list(zip(names, end.places, end.net or [None] * len(names), strict=True)) if end else [],
        "data": {
            "record": record,
            "names": names,
            "seq": len(transcript),
            "at": step.get("at"),
            "seat": step.get("seat"),
        },
    }
    return render(request, "tables/unsaved_replay.html", context)


def _revision_title(number: int, title: str) -> str:
    if title:
        return _("Revision {number} of {title}", number=number, title=title)
    return _("Revision {number} of a game", number=number)
