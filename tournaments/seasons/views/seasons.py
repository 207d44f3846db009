"""A season's page, its settings and members' entries, and the club's page, which shows its seasons."""

from collections.abc import Sequence
from math import ceil
from typing import Any, TypeVar
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.accounts import permissions
from games.activity.forms import offer_undo
from games.clubs.clubs import invite_url
from games.common.intervals import rounded
from games.common.language import _
from games.players.models import Entry
from games.site import charts
from games.site.forms import button, flashing_refusals, form_page, posted, unless_gone
from games.site.roles import caller
from games.site.scopes import reader_of
from games.site.tags import points
from games.spaces import audiences
from games.spaces.spaces import club_or_404
from games.tables import listings
from games.tables.search import Search
from tournaments.runs import allowance
from tournaments.runs.charts import Curves
from tournaments.runs.models import entries_in
from tournaments.seasons import budgets, deadlines, entries, hand_ins, organising, rounds
from tournaments.seasons.finding import season_or_404, seasons_seen_by, shared_season
from tournaments.seasons.forms import SETTINGS_FORMS, EntryForm
from tournaments.seasons.models import Round, Season
from tournaments.seasons.replies import entries_shown
from tournaments.seasons.results import Results
from tournaments.seasons.views.next_steps import next_step

_LISTED = 6
_MOST_POINTS = 40
RowT = TypeVar("RowT")


def overview(request: HttpRequest, results: Results) -> dict[str, Any]:
    """What the season's page and its club's both show."""
    season, user = results.season, request.user
    may_enter = (
        season.is_of_bots and season.status != Season.Status.ENDED and permissions.membership_of(user, season.club)
    )
    own = season.entries.filter(member=caller(request)).select_related("player").first() if may_enter else None
    initial, times = {"player": own and own.player}, deadlines.Times(season)
    is_closed = times.has_passed_for(user.pk)
    return {
        "season": season,
        "is_organiser": permissions.may_organise(user, season.club),
        "standings": results.standings(),
        "rounds": results.rounds[::-1],
        "is_playing": any(each.status == Round.Status.RUNNING for each in results.rounds),
        "points": points_over_rounds(results),
        "step": next_step(user, results),
        "own_entry": own,
        "entry_form": EntryForm(user=caller(request), season=season, initial=initial)
        if may_enter and not is_closed
        else None,
        "terms": entries.terms(),
        "closes_at": times.of(user.pk),
        "is_closed": is_closed,
    }


@never_cache
@require_safe
def season(request: HttpRequest, season_id: str) -> HttpResponse:
    reader = reader_of(request)
    shared = shared_season(season_id, request.GET.get("key", ""))
    if shared and not seasons_seen_by(reader).contains(shared):
        context = {
            "season": shared,
            "standings": Results(shared, reader).standings(),
            "query": urlencode({"key": request.GET["key"]}),
            "audience": _audience(shared),
        }
        return render(request, "seasons/shared.html", context)
    found = season_or_404(season_id, reader)
    context = overview(request, Results(found, reader, request.user)) | {"audience": _audience(found)}
    if context["is_organiser"]:
        link = getattr(found, "link", None)
        address = link and request.build_absolute_uri(organising.address_of(found, link.key))
        context["sharing"] = audiences.Sharing(reverse("season-share", args=[found.pk]), address)
    if found.is_of_bots:
        context["entries"] = entries_shown(found)
        if found.status == Season.Status.ENDED:
            context["house_placings"] = [each for each, _since in entries.last_played(found) if each.player.is_built_in]
        else:
            context["house_bots"] = entries_in(found.house_bots)
            context["longest_round"] = budgets.longest_round(found, found.entries.count())
    return render(request, "seasons/season.html", context)


def _audience(season: Season) -> str:
    if season.club.is_public or not hasattr(season, "link"):
        return audiences.of_space(season.club)
    return " ".join([audiences.members(), _("Its table of points can also be seen by its link.")])


@button
def share(request: HttpRequest, season_id: str) -> HttpResponse:
    found = season_or_404(season_id, reader_of(request))
    if "stop" in request.POST:
        organising.stop_sharing(found, by=caller(request))
        messages.success(request, _("The link does not work any more."))
    else:
        organising.share(found, by=caller(request))
    return redirect(reverse("season", args=[found.pk], fragment="sharing"))


@form_page
def new_season(request: HttpRequest, slug: str, kind: str) -> HttpResponse:
    club, user = club_or_404(slug, reader_of(request)), caller(request)
    permissions.check_may_organise(user, club)
    form = SETTINGS_FORMS[kind](posted(request), user=user, club=club)
    if form.is_valid() and club.seasons.filter(name=form.cleaned_data["name"], kind=kind).exists():
        form.add_error("name", _("The club has a season of that name already."))
    if form.is_valid():
        with form.showing_refusals():
            return redirect("season", organising.create(club=club, kind=kind, by=user, **form.cleaned_data).pk)
    context = {"club": club, "kind": kind, "form": form, "payer": user, "games_left": allowance.games_left(user)}
    return render(request, "seasons/settings.html", context)


@form_page
def settings(request: HttpRequest, season_id: str) -> HttpResponse:
    found, user = season_or_404(season_id, reader_of(request)), caller(request)
    permissions.check_may_organise(user, found.club)
    form = SETTINGS_FORMS[found.kind](posted(request), user=user, club=found.club, season=found)
    if form.is_valid():
        with form.showing_refusals():
            organising.change(found, by=user, **form.cleaned_data)
            messages.success(request, _("The season is saved."))
            form.tell_of_others(request)
            return redirect("season", found.pk)
    context = {
        "club": found.club,
        "kind": found.kind,
        "season": found,
        "form": form,
        "payer": rounds.payer_of(found),
        "longest_round": budgets.longest_round(found, found.entries.count()) if found.is_of_bots else None,
        "games_left": allowance.games_left(user),
        "not_yet_played": hand_ins.not_yet_played(found, by=user) if found.is_of_bots else [],
        "is_removable": not found.rounds.exclude(status=Round.Status.SKIPPED).exists(),
    }
    return render(request, "seasons/settings.html", context)


@button
def end(request: HttpRequest, season_id: str) -> HttpResponse:
    found = organising.end(season_or_404(season_id, reader_of(request)), by=caller(request))
    messages.success(request, _("The season has ended.") if found.is_of_bots else _("Today is the season’s last day."))
    return redirect("season", found.pk)


@button
@unless_gone("clubs")
def remove(request: HttpRequest, season_id: str) -> HttpResponse:
    found = season_or_404(season_id, reader_of(request))
    organising.remove(found, by=caller(request))
    offer_undo(request, found.club, _("{name} is removed.", name=found.name))
    return redirect("club", found.club.slug)


@button
def enter(request: HttpRequest, season_id: str) -> HttpResponse:
    found, user = season_or_404(season_id, reader_of(request)), caller(request)
    permissions.check_is_member(user, found.club)
    organising.check_takes_entries(found)
    form = EntryForm(request.POST, user=user, season=found)
    if form.is_valid():
        with form.showing_refusals():
            entered, _is_new = entries.enter(found, Entry(form.cleaned_data["player"]), by=user)
            said = (
                _("{name} is entered. What you save before the hand-in time counts too.", name=entered.player.name)
                if found.entries_close_at
                else _("{name} is entered. Each round takes its latest version.", name=entered.player.name)
            )
            messages.success(request, said)
            messages.info(request, entries.terms())
            for warning in budgets.warnings(found, [entered.entry]).values():
                messages.error(request, warning)
    form.flash_errors(request)
    return redirect("season", found.pk)


@button
def withdraw(request: HttpRequest, season_id: str, slug: str) -> HttpResponse:
    found = season_or_404(season_id, reader_of(request))
    # It is gone already if the form was sent twice.
    if entered := found.entries.filter(player__slug=slug).first():
        permissions.check_may_act_for_member(request.user, found.club, entered.member_id)
        with flashing_refusals(request):
            entries.withdraw(entered, by=caller(request))
            said = _("{name} is withdrawn from the rounds to come.", name=entered.player.name)
            if entered.member_id == request.user.pk:
                messages.success(request, said)
            else:
                offer_undo(request, found.club, said)
    return redirect("season", found.pk)


@never_cache
@require_safe
def club(request: HttpRequest, slug: str) -> HttpResponse:
    """With its current season: the latest that is running, or else the latest."""
    found = club_or_404(slug, reader_of(request))
    seasons = list(found.seasons.select_related("variant").order_by("-pk"))
    current = max(seasons, key=lambda each: each.status == Season.Status.RUNNING, default=None)
    is_organiser = permissions.may_organise(request.user, found)
    context = {
        "club": found,
        "seasons": seasons,
        "is_organiser": is_organiser,
        "is_member": permissions.membership_of(request.user, found) is not None,
        "invitation": invite_url(request, found) if is_organiser else None,
        "tables": listings.tables(Search(reader=reader_of(request), club=found), cursor=None, size=_LISTED).rows,
    }
    return render(
        request,
        "seasons/club.html",
        context | (overview(request, Results(current, reader_of(request))) if current else {}),
    )


def points_over_rounds(results: Results) -> Curves:
    """The leaders' points after each round, as the table then stood."""
    shown = _evenly(list(enumerate(results.scored)))
    leaders = {
        total.who.name: [(each.number, rounded(total.points_after(index))) for index, each in shown]
        for _rank, total in results.table[: charts.MOST_LINES]
    }
    if results.season.is_of_bots:
        axis, summary = _("Round"), _("The leaders' points after each round.")
    else:
        axis, summary = _("Evening"), _("The leaders' points after each evening.")
    return Curves(charts.lines(leaders, summary=summary, axis=axis, shown_as=points, steps=True), leaders)


def _evenly(rows: Sequence[RowT]) -> Sequence[RowT]:
    """At most _MOST_POINTS of them, with the last."""
    return rows[:: -ceil(len(rows) / _MOST_POINTS)][::-1] if rows else rows
