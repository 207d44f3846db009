"""The clocks of live tables, and the heartbeat that shows when they have not been run."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from games.db.jobs import for_each
from games.live import play
from games.models import Heartbeat, Table

_BEAT_EVERY = timedelta(seconds=3)
_OUTAGE = timedelta(seconds=10)
_OVERDUE_AT_ONCE = 200


def beat() -> None:
    """Note the time. After a long gap, players get back the time in which they may have been shut out."""
    if Heartbeat.objects.filter(at__gt=timezone.now() - _BEAT_EVERY).exists():
        return
    with transaction.atomic():
        now = timezone.now()
        last, _ = Heartbeat.objects.select_for_update().get_or_create(pk=1, defaults={"at": now})
        if now - last.at > _OUTAGE:
            Table.objects.live().update(deadline=F("deadline") + (now - last.at))
        Heartbeat.objects.update(at=now)


def is_beating() -> bool:
    # A worker may be busy with a batch for as long as its lease.
    longest_gap = timedelta(seconds=settings.KILLE_LEASE_SECONDS) + _BEAT_EVERY
    return Heartbeat.objects.filter(at__gt=timezone.now() - longest_gap).exists()


def enforce_deadlines() -> None:
    """Make the passive move wherever time has run out, and cancel the tables that never filled."""
    overdue = Table.objects.filter(deadline__lte=timezone.now()).order_by("deadline")
    for_each(overdue.values_list("pk", flat=True)[:_OVERDUE_AT_ONCE], _enforce_deadline)


@transaction.atomic
def _enforce_deadline(table_id: int) -> None:
    table = play.lock(table_id)
    if not play.is_overdue(table):  # The move came while we waited for the lock.
        return
    if table.status == Table.Status.OPEN:
        play.call_off(table)
    else:
        play.time_out(table)
