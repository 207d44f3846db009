"""A schedule's page."""

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from games.accounts import permissions
from games.accounts.users import caller
from games.web.forms import flashing_refusals
from tournaments.models import Schedule
from tournaments.planning import scheduling
from tournaments.queries import results
from tournaments.web import figures
from tournaments.web.views import listed_tournaments

_RUNS_SHOWN = 20


@require_safe
def schedule(request: HttpRequest, schedule_id: int) -> HttpResponse:
    found = get_object_or_404(Schedule.objects.select_related("variant", "created_by"), pk=schedule_id)
    series = results.series_of(found)
    standings, entries = results.schedule_standings(found, series), found.entries()
    latest = listed_tournaments().filter(schedule=found).prefetch_related(results.WITH_ENTRANTS, "groups")
    runs = list(latest.order_by("-pk")[:_RUNS_SHOWN])
    nets = results.nets_by_run(runs[::-1], first=series.runs - len(runs) + 1)
    context = {
        "schedule": found,
        "standings": standings,
        "standings_chart": figures.standings_chart(standings),
        "curves": figures.net_over_runs(standings, nets),
        "runs": runs,
        "running": next((run for run in runs if not run.has_ended), None),
        "left_out": scheduling.left_out(found, entries).items(),
    }
    return render(request, "tournaments/schedule.html", context)


@login_required
@require_POST
def run(request: HttpRequest, schedule_id: int) -> HttpResponse:
    if not permissions.may_administer(request.user):
        raise PermissionDenied
    with flashing_refusals(request):
        scheduling.run_now(get_object_or_404(Schedule, pk=schedule_id), by=caller(request))
    return redirect("schedule", schedule_id)
