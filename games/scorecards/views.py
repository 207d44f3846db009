"""Picking who is playing, and the scorecard itself."""

from pathlib import Path
from typing import Any, cast

import msgspec
from django.contrib.auth.decorators import login_not_required
from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.players.forms import MOST_LISTED
from games.players.players import people_of
from games.rules.registry import DEFAULT_VARIANT, SWAPPING_GAMES, game_of
from games.scorecards import scoring
from games.scorecards.forms import ScorecardForm
from games.scorecards.keys import access_or_404
from games.scorecards.models import Scorecard
from games.scorecards.replies import scorecard_info
from games.site.db.alphabet import Alphabetical
from games.site.forms import form_page, posted
from games.site.roles import caller
from games.site.scopes import reader_of
from games.site.wording import card_name, word_for
from games.spaces import audiences, spaces
from games.spaces.models import Space
from games.tables.models import Table

_LISTED = 10
_LATEST_TABLES = 100


@form_page
def new_scorecard(request: HttpRequest) -> HttpResponse:
    """The address may name the `club`, the `variant`, and a scorecard whose players play `again`."""
    user = caller(request)
    club = spaces.club_or_404(request.GET["club"], reader_of(request)) if request.GET.get("club") else None
    space = spaces.space_for(user, club)
    initial = {"variant": request.GET.get("variant") or DEFAULT_VARIANT} | _again(space, request.GET.get("again", ""))
    form = ScorecardForm(posted(request), user=user, initial=initial)
    if form.is_valid():
        with form.showing_refusals():
            data = form.cleaned_data
            rules = {"stake": data["stake"]} if data["stake"] else {}
            card = scoring.open_card(data["players"], by=user, club=club, variant=data["variant"], rules=rules)
            return redirect("scorecard", card.pk)
    latest = list(Table.objects.of(space).order_by("-history_key").values_list("pk", flat=True)[:_LATEST_TABLES])
    unfinished = Scorecard.objects.filter(table__in=latest, table__status=Table.Status.UNFINISHED)
    context = {
        "form": form,
        "club": club,
        "clubs": spaces.organised_by(user),
        "people": people_of(space).filter(anonymous=False).order_by(Alphabetical("name"), "pk")[:MOST_LISTED],
        "unfinished": [(each.table, scoring.people_at(each.table)) for each in unfinished.order_by("-pk")[:_LISTED]],
    }
    return render(request, "scorecards/new.html", context)


@never_cache
@require_safe
def scorecard(request: HttpRequest, table_id: int) -> HttpResponse:
    access = access_or_404(table_id, request.user, request.GET.get("key", ""))
    info, table = scorecard_info(request, access), access.card.table
    game = game_of(rules := table.ruleset.rules(table.stake))
    data = {
        "api": reverse("api:scorecard-detail", args=[table_id]),
        "worker": reverse("scorecard-worker"),
        "card": msgspec.to_builtins(info),
        "hasReentry": bool(rules.most_reentries),
        "causes": [(cause, word_for(cause, game)) for cause in game.causes if len(game.causes) > 1],
        "cards": [(key, card_name(key, game)) for key in game.pack.by_key if game.key in SWAPPING_GAMES],
    }
    context = {"table": table, "info": info, "access": access, "data": data, "audience": audiences.of_table(table)}
    context["warnings"] = scoring.warnings_of(access.card) if access.manager else []
    return render(request, "scorecards/scorecard.html", context)


@login_not_required
@never_cache
@require_safe
def service_worker(request: HttpRequest) -> HttpResponse:
    """A worker serves only the pages below its own address, so it cannot be among the static files' addresses."""
    source = Path(cast("str", finders.find("games/js/scorecard/offline_worker.js")))
    return HttpResponse(source.read_bytes(), "text/javascript; charset=utf-8")


def _again(space: Space, table_id: str) -> dict[str, Any]:
    """With the deal passed on."""
    table = Table.objects.of(space).filter(pk=table_id).first() if table_id.isdecimal() and len(table_id) < 18 else None
    if table is None or not (names := [each.name for each in scoring.people_at(table)]):
        return {}
    rules = {"variant": table.variant.slug} if table.variant else {}
    return {"players": "\n".join([*names[1:], names[0]]), "stake": table.stake, **rules}
