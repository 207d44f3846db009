"""The page of a space's log, with its buttons."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from games.activity import actions
from games.activity.models import Action
from games.activity.replies import action_infos
from games.common.language import _
from games.site.db.paging import page_of
from games.site.filters import window_of
from games.site.forms import button, flashing_refusals
from games.site.roles import caller
from games.site.scopes import reader_of
from games.site.serving.heavy import heavy, in_a_helper
from games.spaces import spaces


@login_required
@require_safe
def activity(request: HttpRequest, slug: str | None = None) -> HttpResponse:
    club = spaces.club_or_404(slug, reader_of(request)) if slug else None
    rows = Action.objects.of(spaces.space_for(caller(request), club)).select_related("user", "member")
    page = page_of(rows, **window_of(request))
    context = {"club": club, "is_organiser": True, "page": page, "actions": action_infos(page.rows)}
    return render(request, "activity/of_a_club.html" if club else "activity/own.html", context)


@heavy(in_a_helper)
@button
def undo(request: HttpRequest, action_id: int) -> HttpResponse:
    action = get_object_or_404(Action.objects.visible_to(reader_of(request)), pk=action_id)
    with flashing_refusals(request):
        actions.undo(action, by=caller(request))
        messages.success(request, _("It is undone."))
    return redirect(actions.address_of_log(action.space))
