"""Schedules: tournaments that come round."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import islice, takewhile
from typing import Any

from django.contrib.auth.models import AnonymousUser, User
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone

from games.accounts import permissions
from games.common.errors import InvalidError, RefusalError
from games.common.language import Reason, _, together
from games.players.bots import misfits
from games.players.models import Entry
from games.site import versions
from games.site.db.outages import for_each
from games.site.scopes import Reader
from games.spaces.models import Space
from games.variants.variants import hold
from tournaments.runs import changes, creating, lifecycle
from tournaments.runs.creating import Settings, check_can_enter, create_tournament
from tournaments.runs.models import Tournament
from tournaments.schedules import cron
from tournaments.schedules.models import Schedule

RUNS_SHOWN = 5
_REASONS_GIVEN = 20


def settings_of(schedule: Schedule) -> Settings:
    return Settings.of(schedule, schedule.entries())


def left_out(schedule: Schedule, entries: Sequence[Entry]) -> dict[Entry, Reason]:
    """The bots that cannot play as things stand, such as one that has been made private, and why."""
    reasons = {}
    for entry in entries:
        try:
            permissions.check_may_use(schedule.created_by or AnonymousUser(), entry.player, field="entrants")
            check_can_enter(entry.player, schedule.variant.game)
        except RefusalError as refusal:
            reasons[entry] = refusal.reason
    able = [entry for entry in entries if entry not in reasons]
    return reasons | misfits(able, schedule.variant.rules, schedule.table_size_for)


def _settings_of_a_run(schedule: Schedule, start: datetime) -> Settings:
    settings = settings_of(schedule)
    absent = left_out(schedule, settings.entrants)
    entrants = [each for each in settings.entrants if each not in absent]
    name, size = schedule.name_of_run(start), schedule.table_size_for(len(entrants))
    return replace(settings, name=name, entrants=entrants, table_size=size)


def check(schedule: Schedule, settings: Settings, *, by: User | None = None) -> Settings:
    """Its runs are entered in its creator's name, so a private bot must be theirs, and only they may add it."""
    there = Schedule.objects.unscoped().filter(pk=schedule.pk).first()
    before = there.entries() if there else []
    added = replace(settings, entrants=[entry for entry in settings.entrants if entry not in before])
    for user in filter(None, (schedule.created_by or by or AnonymousUser(), by)):
        added.check_may_enter(user)
    cron.check(schedule.cron, schedule.timezone, now=timezone.now())
    if schedule.pk and Schedule.objects.unscoped().filter(pk=schedule.pk).exclude(variant=settings.variant).exists():
        raise InvalidError(
            _("A schedule keeps its variant, so that its runs add up. Make another schedule."),
            code="fixed",
            field="variant",
        )
    # One that was left empty stays so.
    return replace(settings.checked(), table_size=settings.table_size)


@transaction.atomic
def save(schedule: Schedule, settings: Settings, *, by: User | None = None) -> Schedule:
    """Save a new or changed schedule, whose own fields, such as `cron`, the caller has set."""
    settings = check(schedule, settings, by=by)
    schedule.space_id = _space_of(schedule, settings)
    settings = replace(settings, variant=hold(settings.variant, for_use_in=schedule.space_id))
    for name, value in settings.fields.items():
        setattr(schedule, name, value)
    schedule.set_entries(settings.entrants)
    before = Schedule.objects.unscoped().select_for_update(no_key=True).filter(pk=schedule.pk).first()
    if before and (before.cron, before.timezone, before.paused) == (schedule.cron, schedule.timezone, schedule.paused):
        # A run may be due this very moment, and is not to be lost to a new name.
        schedule.next_run_at = before.next_run_at
    else:
        schedule.next_run_at = next(iter(next_runs(schedule)), None)
    schedule.save()
    return schedule


def _space_of(schedule: Schedule, settings: Settings) -> int:
    """Its standings add up all its runs, so it stays private for as long as any of them is."""
    if schedule.pk and schedule.space_id != Space.SITE and schedule.runs.filter(space=schedule.space_id).exists():
        return schedule.space_id
    # Somebody else's private bot is left out of the runs.
    own = [bot for bot, _ in settings.entrants if schedule.created_by and bot.space_id == schedule.created_by.space.pk]
    return creating.space_for(own, schedule.created_by)


@transaction.atomic
def change(
    schedule_id: int, *, timing: Mapping[str, Any], settings: Mapping[str, Any], by: User | None = None
) -> Schedule:
    """Change only what is given."""
    schedule = lock(schedule_id)
    for name, value in timing.items():
        setattr(schedule, name, value)
    return save(schedule, replace(settings_of(schedule), **settings), by=by)


@transaction.atomic
def set_paused(schedule_id: int, *, paused: bool) -> Schedule:
    """Pause or resume. What falls due during a pause is not made up."""
    schedule = lock(schedule_id)
    if schedule.paused != paused:
        schedule.paused = paused
        schedule.next_run_at = next(iter(next_runs(schedule)), None)
        schedule.save()
    return schedule


@transaction.atomic
def remove(schedule: Schedule) -> None:
    """Its runs stay, as tournaments of no schedule."""
    changes.note_changed(lock(schedule.pk).runs.all())
    schedule.delete()


def lock(schedule_id: int) -> Schedule:
    return versions.locked(
        get_object_or_404(Schedule.objects.unscoped().select_for_update(no_key=True), pk=schedule_id)
    )


def next_runs(schedule: Schedule) -> list[datetime]:
    return (
        []
        if schedule.paused
        else list(islice(cron.occurrences(schedule.cron, schedule.timezone, after=timezone.now()), RUNS_SHOWN))
    )


@transaction.atomic
def run_now(schedule: Schedule, *, by: User | None) -> Tournament:
    schedule = lock(schedule.pk)
    return create_tournament(_settings_of_a_run(schedule, timezone.now()), by=by, schedule=schedule)


def start_due() -> None:
    for_each(
        Schedule.objects.unscoped().filter(next_run_at__lte=timezone.now()).values_list("pk", flat=True), _start_run
    )


@transaction.atomic
def _start_run(schedule_id: int) -> None:
    now = timezone.now()
    # Asked again under the lock: a second beat may have started this occurrence meanwhile.
    schedule = (
        Schedule.objects.unscoped().select_for_update(no_key=True).filter(pk=schedule_id, next_run_at__lte=now).first()
    )
    if schedule is None or schedule.next_run_at is None:
        return
    missed = takewhile(
        lambda moment: moment <= now, cron.occurrences(schedule.cron, schedule.timezone, after=schedule.next_run_at)
    )
    if not (schedule.skip_while_running and schedule.unended_run()):
        _create_run(schedule, max(missed, default=schedule.next_run_at))
    schedule.next_run_at = next(cron.occurrences(schedule.cron, schedule.timezone, after=now), None)
    schedule.save(update_fields=["next_run_at"])


def _create_run(schedule: Schedule, latest: datetime) -> None:
    settings = _settings_of_a_run(schedule, latest)
    try:
        create_tournament(settings, by=schedule.created_by, schedule=schedule, starts_at=latest, occurrence=latest)
    except RefusalError as refusal:
        # Too few bots are left. The admin finds the reasons where the run would be.
        fields = {
            "space_id": schedule.space_id,
            "status": Tournament.Status.FAILED,
            "failure": together(
                refusal.reason, *islice(left_out(schedule, schedule.entries()).values(), _REASONS_GIVEN)
            ),
            "starts_at": latest,
            "ended_at": timezone.now(),
            "occurrence": latest,
        }
        lifecycle.announce_the_end(schedule.runs.create(**settings.fields, **fields))


def schedule_or_404(schedule_id: int | str, reader: Reader) -> Schedule:
    return get_object_or_404(
        Schedule.objects.visible_to(reader).select_related("variant", "created_by"), pk=schedule_id
    )
