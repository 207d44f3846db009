"""An organiser's pages of what is handed in."""

from collections.abc import Sequence

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.clubs.models import Membership
from games.common.language import _
from games.players.bots import version_of
from games.site.forms import button, flashing_refusals
from games.site.roles import caller
from games.site.scopes import reader_of
from games.site.serving.heavy import heavy
from games.site.serving.rate_limits import spend_heavy_request
from tournaments.seasons import deadlines, hand_ins, shared_code, similarity
from tournaments.seasons.finding import season_or_404
from tournaments.seasons.forms import ExtensionForm, PairForm
from tournaments.seasons.hand_in_files import files_in
from tournaments.seasons.hand_in_reports import faults_of, hand_in_infos
from tournaments.seasons.hand_ins import HandIn
from tournaments.seasons.models import Season

_PAIRS_LISTED = 50


@never_cache
@login_required
@require_safe
def overview(request: HttpRequest, season_id: str) -> HttpResponse:
    season, handed_in = _season(request, season_id)
    rows = [
        (each, info)
        for each, info in zip(handed_in, hand_in_infos(season, handed_in), strict=True)
        if each.entered or each.versions or each.member.role != Membership.Role.ORGANISER
    ]
    context = {
        "season": season,
        "rows": rows,
        "missing": [each for each, _info in rows if not each.entered],
        "failing": [each for each, info in rows if info.trial == "failed"],
        "closes_at": season.entries_close_at,
        "is_closed": deadlines.Times(season).has_passed_for(None),
        "extension_form": ExtensionForm(members=_members(handed_in)),
        "pair_form": PairForm(bots=bots) if len(bots := _bots(handed_in)) > 1 else None,
    }
    return render(request, "seasons/hand_ins.html", context)


@never_cache
@login_required
@require_safe
def entry(request: HttpRequest, season_id: str, slug: str) -> HttpResponse:
    season, handed_in = _season(request, season_id)
    asked = request.GET.get("version", "")
    if asked and not (asked.isdecimal() and len(asked) < 10):
        raise Http404
    hand_in, version = hand_ins.among(handed_in, slug, int(asked) if asked else None)
    files = files_in(version_of(version.player, version.number))
    code = shared_code.code_in(files)
    context = {
        "season": season,
        "hand_in": hand_in,
        "version": version,
        "faults": faults_of(season, version),
        "code": [(path, text.rstrip("\n").split("\n")) for path, text in code.items()],
        "other_files": [(path, len(content)) for path, content in files.items() if path not in code],
    }
    return render(request, "seasons/hand_in.html", context)


@button
def more_time(request: HttpRequest, season_id: str) -> HttpResponse:
    season, handed_in = _season(request, season_id)
    form = ExtensionForm(request.POST, members=_members(handed_in))
    if "take_back" in request.POST:
        with flashing_refusals(request):
            deadlines.take_back(season, request.POST["take_back"], by=caller(request))
    else:
        if form.is_valid():
            with form.showing_refusals():
                member = form.cleaned_data["member"]
                until = deadlines.extend(season, member, form.cleaned_data["until"], by=caller(request)).until
                time = deadlines.on_the_clock(season, until)
                messages.success(request, _("{member} may hand in until {time}.", member=member, time=time))
        form.flash_errors(request)
    return redirect("season-entries", season.pk)


@button
def compare(request: HttpRequest, season_id: str) -> HttpResponse:
    season, handed_in = _season(request, season_id)
    form = PairForm(request.POST, bots=_bots(handed_in))
    if form.is_valid():
        with form.showing_refusals():
            return redirect("experiment", hand_ins.compare(season, **form.cleaned_data, by=caller(request)).pk)
    form.flash_errors(request)
    return redirect("season-entries", season.pk)


@heavy()
@never_cache
@login_required
@require_safe
def alike(request: HttpRequest, season_id: str) -> HttpResponse:
    season, handed_in = _season(request, season_id)
    spend_heavy_request(request)
    found, names = similarity.most_alike(season, handed_in), dict(_bots(handed_in))
    pairs = [(each, names[each.a], names[each.b]) for each in found.results[:_PAIRS_LISTED]]
    return render(request, "seasons/similarity.html", {"season": season, "pairs": pairs, "pending": found.pending})


@heavy()
@never_cache
@login_required
@require_safe
def pair(request: HttpRequest, season_id: str) -> HttpResponse:
    season, handed_in = _season(request, season_id)
    if not (request.GET.get("a") and request.GET.get("b")):
        return redirect("season-similarity", season.pk)
    spend_heavy_request(request)
    owners, versions = zip(*(hand_ins.among(handed_in, request.GET[name]) for name in "ab"), strict=True)
    found, files = similarity.side_by_side(season, *versions)
    context = {"season": season, "pair": found, "sides": list(zip(owners, versions, files, strict=True))}
    return render(request, "seasons/pair.html", context)


def _season(request: HttpRequest, season_id: str) -> tuple[Season, list[HandIn]]:
    season = season_or_404(season_id, reader_of(request))
    return season, hand_ins.of_season(season, by=request.user)


def _members(handed_in: Sequence[HandIn]) -> list[tuple[str, str]]:
    return [(each.member.user.username, each.who) for each in handed_in]


def _bots(handed_in: Sequence[HandIn]) -> list[tuple[str, str]]:
    return [(each.shown.player.slug, each.who) for each in handed_in if each.shown]
