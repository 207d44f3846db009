"""A schedule's page, and staff's pages and buttons that make, change and remove one."""

from functools import partial

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from games.common.language import _
from games.site.forms import Question, button, confirming, flashing_refusals, form_page, posted, unless_gone
from games.site.roles import caller
from games.site.scopes import reader_of
from tournaments.runs import charts, describing, results
from tournaments.runs.finding import listed_tournaments
from tournaments.runs.views import audience_of, check_is_staff
from tournaments.schedules import scheduling
from tournaments.schedules.forms import SchedulePageForm
from tournaments.schedules.rhythms import Rhythm
from tournaments.schedules.scheduling import schedule_or_404

_RUNS_SHOWN = 20


@require_safe
def schedule(request: HttpRequest, schedule_id: int) -> HttpResponse:
    found = schedule_or_404(schedule_id, reader_of(request))
    series = results.series_of(found)
    standings, entries = results.schedule_standings(found, series), found.entries()
    latest = (
        listed_tournaments(reader_of(request)).filter(schedule=found).prefetch_related(results.WITH_ENTRANTS, "groups")
    )
    runs = list(latest.order_by("-pk")[:_RUNS_SHOWN])
    nets = results.nets_by_run(runs[::-1], first=series.runs - len(runs) + 1)
    left_out = scheduling.left_out(found, entries)
    context = {
        "description": describing.of_a_run(found, sum(entry not in left_out for entry in entries)),
        "block_explained": describing.of_a_block(),
        "schedule": found,
        "rhythm": Rhythm.of(found.cron),
        "audience": audience_of(found),
        "standings": standings,
        "standings_chart": charts.standings_chart(standings),
        "curves": charts.net_over_runs(standings, nets),
        "runs": runs,
        "running": found.unended_run(),
        "left_out": left_out.items(),
    }
    return render(request, "schedules/schedule.html", context)


@form_page
def settings(request: HttpRequest, schedule_id: int | None = None) -> HttpResponse:
    """With no id it makes a new one."""
    check_is_staff(request)
    found = None if schedule_id is None else schedule_or_404(schedule_id, reader_of(request))
    title = _("Change {name}", name=found.name) if found else _("New schedule")
    form_for = partial(SchedulePageForm, posted(request), user=caller(request), label_suffix="")
    if request.method != "POST":
        return render(request, "schedules/settings.html", {"form": form_for(instance=found), "title": title})
    with flashing_refusals(request), transaction.atomic():
        # Locked, so that nobody changes it between the reading and the writing.
        form = form_for(instance=scheduling.lock(found.pk) if found else None)
        if form.is_valid():
            saved = form.store(request, and_run="run" in request.POST)
            messages.success(request, _("The schedule is saved."))
            return redirect("schedule", saved.pk)
    return render(request, "schedules/settings.html", {"form": form, "title": title})


@form_page
@unless_gone("tournaments")
def remove(request: HttpRequest, schedule_id: int) -> HttpResponse:
    check_is_staff(request)
    found = schedule_or_404(schedule_id, reader_of(request))
    question = Question(
        _("Delete {name}?", name=found.name),
        goes=[_("the schedule, and its standings over all the runs")],
        stays=_(
            "Its runs stay as tournaments, and one that is being played goes on. To stop it for a while, pause it."
        ),
        button=_("Delete it"),
        back=reverse("schedule", args=[found.pk]),
    )
    return confirming(
        request,
        question,
        lambda _typed: scheduling.remove(found),
        done=_("The schedule is deleted."),
        then=reverse("tournaments"),
    )


@button
def run_schedule(request: HttpRequest, schedule_id: int) -> HttpResponse:
    check_is_staff(request)
    with flashing_refusals(request):
        scheduling.run_now(schedule_or_404(schedule_id, reader_of(request)), by=caller(request))
        messages.success(request, _("A run is starting."))
    return redirect("schedule", schedule_id)


@button
def set_paused(request: HttpRequest, schedule_id: int, *, paused: bool) -> HttpResponse:
    check_is_staff(request)
    scheduling.set_paused(schedule_or_404(schedule_id, reader_of(request)).pk, paused=paused)
    messages.success(request, _("The schedule is paused.") if paused else _("The schedule is resumed."))
    return redirect("schedule", schedule_id)
