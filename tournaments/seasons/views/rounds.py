"""A round of bots."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.accounts import permissions
from games.common.language import _
from games.site.forms import button, flashing_refusals
from games.site.roles import caller
from games.site.scopes import reader_of
from tournaments.runs import delays
from tournaments.seasons import rounds
from tournaments.seasons.finding import round_or_404, season_or_404
from tournaments.seasons.models import Round
from tournaments.seasons.replies import whole_round
from tournaments.seasons.results import Results
from tournaments.seasons.views.evenings import evening_context


@never_cache
@require_safe
def round_page(request: HttpRequest, season_id: str, round_id: str) -> HttpResponse:
    """Or an evening's, which has the same kind of address."""
    season = season_or_404(season_id, reader_of(request))
    results = Results(season, reader_of(request))
    info = whole_round(request, season, round_id, results)
    context: dict[str, object] = {
        "season": season,
        "round": info,
        "is_organiser": permissions.may_organise(request.user, season.club),
    }
    if season.is_of_bots:
        tournament = round_or_404(season, round_id).tournament
        alone = Results(season, reader_of(request), request.user, only=info.number)
        context |= {"tournament": tournament, "standings": alone.standings(), "query": f"round={info.number}"}
        context["held_up"] = tournament and delays.held_up(tournament)
        return render(request, "seasons/round.html", context)
    return render(request, "seasons/evening.html", context | evening_context(request, results, info.date))


@button
def start(request: HttpRequest, season_id: str) -> HttpResponse:
    season = season_or_404(season_id, reader_of(request))
    permissions.check_may_organise(request.user, season.club)
    with flashing_refusals(request):
        started = rounds.start(season, by=caller(request))
        if started.status == Round.Status.SKIPPED:
            messages.error(
                request, _("Round {number} is skipped. {reason}", number=started.number, reason=started.reason)
            )
    return redirect("season", season.pk)


@button
def cancel(request: HttpRequest, season_id: str, round_id: str) -> HttpResponse:
    season = season_or_404(season_id, reader_of(request))
    permissions.check_may_organise(request.user, season.club)
    with flashing_refusals(request):
        rounds.cancel(round_or_404(season, round_id), by=caller(request))
    return redirect("round", season.pk, round_id)
