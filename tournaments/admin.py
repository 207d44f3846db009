"""Tournaments, schedules and experiments in Django's admin. Changes go through the API's own functions."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from games.accounts import permissions
from games.accounts.users import caller
from games.admin import ForStaff
from games.catalog.players import entry_called
from games.common.errors import RefusalError
from games.models import Entry
from tournaments.engine import lifecycle
from tournaments.experiments import running
from tournaments.models import Experiment, Schedule, Season, Setup, Tournament
from tournaments.planning import creating, scheduling
from tournaments.planning.creating import Settings
from tournaments.queries.results import names_of, schedule_standings, standings_of
from tournaments.scoring.standings import Standings

_SETUP = ("name", "bots", "variant", "games", "table_size", "pairing", "rank_by", "keep", "move_seconds")


class SetupForm(forms.ModelForm[Any]):
    bots = forms.CharField(
        label="Entrants",
        widget=forms.Textarea({"rows": 3}),
        help_text="Slugs, with spaces or commas between. One may come more than once, or as slug@VERSION.",
    )
    settings: Settings
    user: User

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["keep"].required = False

    def clean_bots(self) -> list[Entry]:
        try:
            return [entry_called(name) for name in self.cleaned_data["bots"].replace(",", " ").split()]
        except RefusalError as refusal:
            raise forms.ValidationError(str(refusal)) from None

    def clean_keep(self) -> str:
        return self.cleaned_data["keep"] or Setup.Keep.GAMES

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        given = {"entrants" if name == "bots" else name: self.cleaned_data[name] for name in _SETUP}
        try:
            self.settings = self.check(Settings(**given))
        except RefusalError as refusal:
            self.add_error("bots" if refusal.field == "entrants" else refusal.field, str(refusal))

    def check(self, settings: Settings) -> Settings:
        settings.check_may_enter(self.user)
        return settings.checked(seed=self.cleaned_data["seed"])


class ScheduleForm(SetupForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial["bots"] = " ".join(map(str, self.instance.entries()))

    def check(self, settings: Settings) -> Settings:
        timing = {name: self.cleaned_data[name] for name in ("cron", "timezone")}
        schedule = Schedule(pk=self.instance.pk, created_by=self.instance.created_by, **timing)
        return scheduling.check(schedule, settings, by=self.user)


class WithActions(ForStaff):
    def for_each(self, request: HttpRequest, chosen: QuerySet[Any], do: Callable[[Any], object], done: str) -> None:
        for each in chosen:
            try:
                do(each)
            except RefusalError as refusal:
                self.message_user(request, f"{each}: {refusal}", messages.ERROR)
            else:
                self.message_user(request, f"{each}: {done}.")


class SetupAdmin(WithActions):
    search_fields = ("name",)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return permissions.may_administer(request.user)

    def view_on_site(self, obj: Model) -> str:
        return reverse(str(obj._meta.model_name), args=[obj.pk])

    def get_form(self, request: HttpRequest, obj: Model | None = None, change: bool = False, **kwargs: Any) -> Any:
        # Django makes a new class for each request.
        form: Any = super().get_form(request, obj, change, **kwargs)
        form.user = caller(request)
        return form


@admin.register(Tournament)
class TournamentAdmin(SetupAdmin):
    list_display = ("name", "status", "variant", "pairing", "progress", "starts_at", "failure")
    list_filter = ("status", "pairing")
    actions = ("cancel", "run_again")
    _SHOWN = (
        *list_display,
        "lineup",
        "table_size",
        "rank_by",
        "keep",
        "duplicate",
        "schedule",
        "started_at",
        "ended_at",
        "seed_hash",
        "revealed",
        "standings",
    )

    def get_fields(self, request: HttpRequest, obj: Model | None = None) -> Any:
        return self._SHOWN if obj else (*_SETUP, "starts_at", "seed")

    def get_readonly_fields(self, request: HttpRequest, obj: Model | None = None) -> Any:
        return self._SHOWN if obj else ()

    def get_form(self, request: HttpRequest, obj: Model | None = None, change: bool = False, **kwargs: Any) -> Any:
        return super().get_form(request, obj, change, **({} if obj else {"form": SetupForm}), **kwargs)

    def save_model(self, request: HttpRequest, obj: Tournament, form: Any, change: bool) -> None:
        obj.pk = creating.create_tournament(
            form.settings, by=caller(request), seed=obj.seed, starts_at=obj.starts_at
        ).pk

    @admin.display
    def progress(self, tournament: Tournament) -> str:
        played = f"{tournament.games_played:,} of {tournament.games:,} games"
        left = tournament.time_left
        return f"{played}, about {timedelta(seconds=round(left.total_seconds()))} left" if left else played

    @admin.display(description="Entrants")
    def lineup(self, tournament: Tournament) -> str:
        return ", ".join(name.entrant for name in names_of(list(tournament.entrants.select_related("player"))))

    @admin.display(description="Salt and seed")
    def revealed(self, tournament: Tournament) -> str:
        return f"{tournament.salt}:{tournament.seed}" if tournament.seed_is_public else "It is still secret."

    @admin.display
    def standings(self, tournament: Tournament) -> str:
        return _as_html(standings_of(tournament))

    @admin.action(description="Cancel")
    def cancel(self, request: HttpRequest, chosen: QuerySet[Tournament]) -> None:
        self.for_each(request, chosen, lambda each: lifecycle.cancel(each.pk), "cancelled")

    @admin.action(description="Run again, with a new seed")
    def run_again(self, request: HttpRequest, chosen: QuerySet[Tournament]) -> None:
        self.for_each(
            request, chosen, lambda each: creating.run_again(each, by=caller(request)), "a new run is starting"
        )


@admin.register(Schedule)
class ScheduleAdmin(SetupAdmin):
    form = ScheduleForm
    list_display = ("name", "variant", "cron", "timezone", "paused", "next_run_at")
    fields = (*_SETUP, "cron", "timezone", "paused", "keep_runs", "skip_while_running", "next_runs", "standings")
    readonly_fields = ("next_runs", "standings")
    actions = ("pause", "resume", "run_now")

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return permissions.may_administer(request.user)

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return permissions.may_administer(request.user)

    def save_model(self, request: HttpRequest, obj: Schedule, form: Any, change: bool) -> None:
        obj.created_by = obj.created_by or caller(request)
        scheduling.save(obj, form.settings)

    def delete_model(self, request: HttpRequest, obj: Schedule) -> None:
        scheduling.remove(obj)

    @admin.display
    def next_runs(self, schedule: Schedule) -> str:
        # The form's instance may hold a cron line that has just been refused.
        saved = Schedule.objects.filter(pk=schedule.pk).first()
        return (
            ", ".join(
                f"{run.astimezone(ZoneInfo(saved.timezone)):%Y-%m-%d %H:%M %Z}" for run in scheduling.next_runs(saved)
            )
            if saved
            else ""
        )

    @admin.display
    def standings(self, schedule: Schedule) -> str:
        saved = Schedule.objects.filter(pk=schedule.pk).first()
        return _as_html(schedule_standings(saved)) if saved else ""

    @admin.action(description="Pause")
    def pause(self, request: HttpRequest, chosen: QuerySet[Schedule]) -> None:
        self.for_each(request, chosen, lambda each: scheduling.set_paused(each.pk, paused=True), "paused")

    @admin.action(description="Resume")
    def resume(self, request: HttpRequest, chosen: QuerySet[Schedule]) -> None:
        self.for_each(request, chosen, lambda each: scheduling.set_paused(each.pk, paused=False), "resumed")

    @admin.action(description="Run now")
    def run_now(self, request: HttpRequest, chosen: QuerySet[Schedule]) -> None:
        self.for_each(request, chosen, lambda each: scheduling.run_now(each, by=caller(request)), "a run is starting")


@admin.register(Season)
class SeasonAdmin(ForStaff):
    list_display = fields = ("name", "club", "kind", "starts_on", "ends_on", "cron", "timezone", "next_round_at")
    list_filter = ("kind",)
    search_fields = ("name",)


@admin.register(Experiment)
class ExperimentAdmin(WithActions):
    """Staff see who is using the workers, and can stop them. The question and the answer are the owner's alone."""

    list_display = fields = readonly_fields = ("id", "owner", "status", "games_played", "games", "weight", "created_at")
    list_display_links = None
    list_filter = ("status",)
    actions = ("cancel",)

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return permissions.may_administer(request.user)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Experiment]:
        return Experiment.objects.only(*self.list_display).select_related("owner")

    @admin.action(description="Cancel")
    def cancel(self, request: HttpRequest, chosen: QuerySet[Experiment]) -> None:
        self.for_each(request, chosen, lambda each: running.cancel(each.pk), "cancelled")


def _as_html(standings: Standings) -> str:
    rows = (
        (row.rank, row.entrant, row.games, f"{row.mean_net:+.3f}", row.interval_text, f"{row.win_rate:.1%}", row.faults)
        for row in standings.results
    )
    header = format_html_join(
        "",
        "<th>{}</th>",
        ([name] for name in ("Rank", "Entrant", "Games", "Mean net", "95% interval", "Win rate", "Faults")),
    )
    return format_html(
        "<table><tr>{}</tr>{}</table>{}",
        header,
        format_html_join("", f"<tr>{'<td>{}</td>' * 7}</tr>", rows),
        " ".join(standings.notes),
    )
