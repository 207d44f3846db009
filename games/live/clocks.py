"""The clocks of live tables, and the heartbeat that shows when they have not been run."""

import threading
from datetime import timedelta

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from games.live import play, web_heartbeats
from games.live.models import Heartbeat
from games.players.models import Player
from games.site.db import locks
from games.site.db.outages import for_each, run_jobs
from games.tables.models import Table

_BEAT_EVERY = timedelta(seconds=3)
_OVERDUE_AT_ONCE = 200
_WAITS_FOR_A_BOT_OF_OURS = Exists(Player.objects.unscoped().filter(pk=OuterRef("on_turn"), kind__in=Player.AUTOMATIC))
_MOST_THINKERS = 4

_thinkers: list[threading.Thread] = []


def beat() -> None:
    if not Heartbeat.objects.filter(at__gt=timezone.now() - _BEAT_EVERY).exists():
        locks.end_stalled()
        Heartbeat.objects.update_or_create(pk=1, defaults={"at": timezone.now()})


def is_beating() -> bool:
    # A worker may be busy with a batch for as long as its lease.
    longest_gap = timedelta(seconds=settings.KILLE_LEASE_SECONDS) + _BEAT_EVERY
    return Heartbeat.objects.filter(at__gt=timezone.now() - longest_gap).exists()


def enforce_deadlines() -> None:
    """Make the passive move wherever time has run out, and cancel the tables that never filled."""
    overdue = Table.objects.unscoped().filter(web_heartbeats.is_overdue()).exclude(_WAITS_FOR_A_BOT_OF_OURS)

    @transaction.atomic
    def enforce_deadline(table_id: int) -> None:
        # Asked again, since the move may have come meanwhile. Whoever holds the table now is not waited for.
        if table := overdue.select_for_update(no_key=True, skip_locked=True).filter(pk=table_id).first():
            (play.call_off if table.status == Table.Status.OPEN else play.time_out)(table)

    for_each(overdue.order_by("deadline").values_list("pk", flat=True)[:_OVERDUE_AT_ONCE], enforce_deadline)


def wake_bots() -> None:
    """Start a thread for the tables whose bots have to think, unless there are enough. No clock waits for one."""
    _thinkers[:] = [thread for thread in _thinkers if thread.is_alive()]
    if len(_thinkers) < _MOST_THINKERS and _waiting_for_bots().exists():
        _thinkers.append(threading.Thread(target=_think_apart, name="bots", daemon=True))
        _thinkers[-1].start()


def let_bots_think() -> None:
    """A second for each table, the one that has waited longest first, until none waits."""
    while table := _waiting_for_bots().order_by("deadline").first():
        play.let_bots_think(table)


def _think_apart() -> None:
    try:
        run_jobs(let_bots_think)
    finally:
        connection.close()


def _waiting_for_bots() -> QuerySet[Table]:
    playing = Table.objects.unscoped().filter(status=Table.Status.PLAYING, deadline__lte=timezone.now())
    return playing.filter(_WAITS_FOR_A_BOT_OF_OURS)
