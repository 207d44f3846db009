from typing import Any

from django.contrib import admin
from django.db import connection
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join
from django.utils.translation import gettext_lazy

from games.common.language import _
from games.site.admin import time_column
from games.site.roles import caller
from games.site.tags import when
from tournaments.runs.admin import SetupAdmin, standings_table
from tournaments.runs.forms import SETUP
from tournaments.runs.results import schedule_standings
from tournaments.schedules import scheduling
from tournaments.schedules.forms import ScheduleForm
from tournaments.schedules.models import Schedule


@admin.register(Schedule)
class ScheduleAdmin(SetupAdmin):
    allowed = ("add", "change", "delete")
    form = ScheduleForm
    list_display = ("name", "rules", "cron", "timezone", "paused", "next_run", "page")
    actions = ("pause", "resume", "run_now")
    _SHOWN = ("next_runs", "standings")

    next_run = time_column("next_run_at", gettext_lazy("Next run"))

    def get_fields(self, request: HttpRequest, obj: Model | None = None) -> Any:
        timing = ("cron", "timezone", "paused", "keep_runs", "skip_while_running")
        return (*SETUP, *timing, *self.get_readonly_fields(request, obj))

    def get_readonly_fields(self, request: HttpRequest, obj: Model | None = None) -> Any:
        return self._SHOWN if obj else ()

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Schedule | None:
        """One that is being saved is locked, so that nobody changes it between the reading and the writing."""
        found: Schedule | None = super().get_object(request, object_id, from_field)
        if found and request.method == "POST" and connection.in_atomic_block:
            return Schedule.objects.unscoped().select_for_update(no_key=True).filter(pk=found.pk).first()
        return found

    def save_model(self, request: HttpRequest, obj: Schedule, form: Any, change: bool) -> None:
        form.store(request, and_run=request.POST.get("_continue") == "run")

    def delete_model(self, request: HttpRequest, obj: Schedule) -> None:
        scheduling.remove(obj)

    @admin.display(description=gettext_lazy("Next runs"))
    def next_runs(self, schedule: Schedule) -> str:
        # The form's instance may hold a cron line that has just been refused.
        runs = scheduling.next_runs(Schedule.objects.unscoped().get(pk=schedule.pk))
        return format_html_join("", "<div>{}</div>", ([when(run)] for run in runs)) or _("No run is due")

    @admin.display(description=gettext_lazy("Standings"))
    def standings(self, schedule: Schedule) -> str:
        return standings_table(schedule_standings(Schedule.objects.unscoped().get(pk=schedule.pk)))

    @admin.action(description=gettext_lazy("Pause the chosen"))
    def pause(self, request: HttpRequest, chosen: QuerySet[Schedule]) -> None:
        self.for_each(
            request, chosen, lambda each: scheduling.set_paused(each.pk, paused=True), _("The schedule is paused.")
        )

    @admin.action(description=gettext_lazy("Resume the chosen"))
    def resume(self, request: HttpRequest, chosen: QuerySet[Schedule]) -> None:
        self.for_each(
            request, chosen, lambda each: scheduling.set_paused(each.pk, paused=False), _("The schedule is resumed.")
        )

    @admin.action(description=gettext_lazy("Run now"))
    def run_now(self, request: HttpRequest, chosen: QuerySet[Schedule]) -> None:
        self.for_each(
            request, chosen, lambda each: scheduling.run_now(each, by=caller(request)), _("A run is starting.")
        )
