"""The forms for a schedule. The admin's takes a cron line, and the site's also offers the usual days."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy

from games.common.language import _
from games.common.times import zones
from games.site.forms import flashing_refusals
from games.site.stale_forms import KeepingOthersChanges, Value
from games.site.zones import ZoneField
from tournaments.runs.creating import Settings
from tournaments.runs.forms import SETUP, SetupForm
from tournaments.schedules import scheduling
from tournaments.schedules.models import Schedule
from tournaments.schedules.rhythms import DAYS, Rhythm

_BY_CRON = "cron"


class ScheduleForm(KeepingOthersChanges, SetupForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["timezone"].widget = forms.Select(choices=[(zone, zone) for zone in sorted(zones())])
        if self.instance.pk:
            self.initial["bots"] = " ".join(map(str, self.instance.entries()))
        else:
            self.initial.setdefault("timezone", timezone.get_current_timezone_name())

    def shown_unless_told(self) -> dict[str, Value]:
        """A box that is not ticked is not sent, so only a form that showed the pause can end it."""
        return {"paused": False}

    def check(self, settings: Settings) -> Settings:
        timing = {name: self.cleaned_data[name] for name in ("cron", "timezone")}
        schedule = Schedule(pk=self.instance.pk, created_by=self.instance.created_by, **timing)
        return scheduling.check(schedule, settings, by=self.user)

    def store(self, request: HttpRequest, *, and_run: bool) -> Schedule:
        self.instance.created_by = self.instance.created_by or self.user
        schedule = scheduling.save(self.instance, self.settings)
        self.tell_of_others(request)
        if and_run:
            with flashing_refusals(request):
                scheduling.run_now(schedule, by=self.user)
                messages.success(request, _("A run is starting."))
        return schedule


class SchedulePageForm(ScheduleForm):
    days = forms.ChoiceField(
        label=gettext_lazy("Repeats"),
        choices=lambda: [*((days, _(label)) for days, label in DAYS.items()), (_BY_CRON, _("By a cron line"))],
    )
    at = forms.TimeField(
        label=gettext_lazy("Time of day"), required=False, initial="02:00", widget=forms.TimeInput({"type": "time"})
    )
    timezone = ZoneField()
    parts_of_one_value = ("days", "at", "cron")

    class Meta:
        model = Schedule
        fields = (*SETUP, "days", "at", "cron", "timezone", "keep_runs", "skip_while_running")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["cron"].required = False
        self.fields["variant"].disabled = bool(self.instance.pk)
        if not self.instance.pk:
            return
        rhythm = Rhythm.of(self.instance.cron)
        self.initial.update({"days": rhythm.days, "at": f"{rhythm.at:%H:%M}"} if rhythm else {"days": _BY_CRON})

    def clean(self) -> None:
        days, at = self.cleaned_data.get("days"), self.cleaned_data.get("at")
        needed = "cron" if days == _BY_CRON else "at"
        if self.cleaned_data.get(needed) in (None, "") and needed not in self.errors:
            self.add_error(needed, self.fields[needed].error_messages["required"])
        elif days in DAYS and at is not None:
            self.cleaned_data["cron"] = Rhythm(days, at).line
        super().clean()
