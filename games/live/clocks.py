"""The clocks of live tables, and the heartbeat that shows when they have not been run."""

import time
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from games.live import play, web_heartbeats
from games.live.models import Heartbeat
from games.players.models import Player
from games.site.db import locks
from games.site.db.outages import for_each
from games.tables.models import Table

_BEAT_EVERY = timedelta(seconds=3)
_OVERDUE_AT_ONCE = 200
_WAITS_FOR_A_BOT_OF_OURS = Exists(Player.objects.unscoped().filter(pk=OuterRef("on_turn"), kind__in=Player.AUTOMATIC))


def beat() -> None:
    if not Heartbeat.objects.filter(at__gt=timezone.now() - _BEAT_EVERY).exists():
        locks.end_stalled()
        Heartbeat.objects.update_or_create(pk=1, defaults={"at": timezone.now()})


def is_beating() -> bool:
    # A worker may be busy with a batch for as long as its lease.
    longest_gap = timedelta(seconds=settings.KILLE_LEASE_SECONDS) + _BEAT_EVERY
    return Heartbeat.objects.filter(at__gt=timezone.now() - longest_gap).exists()


def enforce_deadlines() -> None:
    """Make the passive move wherever time has run out, and cancel the tables that never filled. Then ask bots."""
    overdue = Table.objects.unscoped().filter(web_heartbeats.is_overdue()).exclude(_WAITS_FOR_A_BOT_OF_OURS)

    @transaction.atomic
    def enforce_deadline(table_id: int) -> None:
        # Asked again, since the move may have come meanwhile. Whoever holds the table now is not waited for.
        if table := overdue.select_for_update(no_key=True, skip_locked=True).filter(pk=table_id).first():
            (play.call_off if table.status == Table.Status.OPEN else play.time_out)(table)

    for_each(overdue.order_by("deadline").values_list("pk", flat=True)[:_OVERDUE_AT_ONCE], enforce_deadline)
    _let_bots_think()


def _let_bots_think() -> None:
    """Those that have waited longest first, and not for so long that the next look at the clocks is late."""
    waiting = Table.objects.unscoped().filter(_WAITS_FOR_A_BOT_OF_OURS, deadline__lte=timezone.now())
    stop_at = time.monotonic() + play.SECONDS_TO_THINK

    def think(table_id: int) -> None:
        if time.monotonic() < stop_at and (table := waiting.filter(pk=table_id).first()):
            play.let_bots_think(table)

    for_each(waiting.order_by("deadline").values_list("pk", flat=True)[:_OVERDUE_AT_ONCE], think)
