"""What the clocks must know of the web server, so that a move that was sent in time counts.

Each web process has a row that says how far in time it has made the moves that reached it. No clock runs out beyond
that. A process that could not take moves for a while gives that time back before it moves its row on.
"""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import connection, transaction
from django.db.models import F, Q
from django.db.models.functions import Least
from django.utils import timezone

from games.live.models import WebHeartbeat
from games.site.db import locks
from games.site.db.outages import OUTAGES, drop_connection
from games.site.db.snapshots import release_connection
from games.tables.models import Table

logger = logging.getLogger(__name__)

# By whether a clock runs out soon. None is shorter than a second.
_SECONDS_BETWEEN_LOOKS = {True: 0.25, False: 1}
_WRITTEN_EVERY = timedelta(seconds=5)
_SOON = timedelta(seconds=2)
# Between two looks, by whether a clock runs out soon. It means that the process was stopped, or the database locked.
_LATE = {True: timedelta(seconds=1), False: timedelta(seconds=2)}
# A process that has been silent for so long is taken to have died.
_SILENT = timedelta(seconds=10)
# Clients that were refused have been told to wait this long before they try again.
_TO_COME_BACK = timedelta(seconds=5)


def is_overdue() -> Q:
    """For tables. One that waits for a bot of ours, or for its seats to fill, waits for no move."""
    now, beats = timezone.now(), list(WebHeartbeat.objects.all())
    all_made = Q(deadline__lte=min((beat.seen_at for beat in beats), default=now))
    held = Q(pk__in=[table_id for beat in beats for table_id in beat.held])
    return Q(deadline__lte=now) & (Q(waiting_for=None) | (all_made & ~held))


class Arrival(NamedTuple):
    table_id: int
    at: datetime


class Watcher:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._arrivals: list[Arrival] = []
        self._refused: list[datetime] = []
        self._looked_at = timezone.now()
        self._is_soon = False
        self._beat: WebHeartbeat | None = None
        self._thread: threading.Thread | None = None

    def start(self) -> None:
        with self._lock:
            # A thread does not live through a fork.
            if not (self._thread and self._thread.is_alive()):
                self._beat, self._looked_at = None, timezone.now()
                self._thread = threading.Thread(target=self._watch, name="web-heartbeat", daemon=True)
                self._thread.start()

    @contextmanager
    def making_a_move(self, table_id: int) -> Iterator[Arrival]:
        with self._lock:
            self._arrivals.append(arrival := Arrival(table_id, timezone.now()))
        try:
            yield arrival
        finally:
            with self._lock:
                self._arrivals.remove(arrival)

    def note_refusal(self, since: datetime) -> None:
        """Of a move that the service could not take, or of the watcher's own look."""
        with self._lock:
            self._refused = [min([since, *self._refused])]

    def look(self) -> bool:
        """Move this process's row on, if a clock waits for that. Says whether one runs out soon."""
        with self._lock:
            now, arrivals, refused, self._refused = timezone.now(), list(self._arrivals), self._refused, []
        try:
            held = _in_time(arrivals, now)
            shut = [*refused, *([self._looked_at] if now - self._looked_at > _LATE[self._is_soon] else [])]
            beat = self._beat
            deadline = _next_deadline(beat.seen_at if beat else now)
            self._is_soon = bool(held or (deadline and deadline <= now + _SOON))
            if shut or not beat or now - beat.seen_at > _WRITTEN_EVERY:
                locks.end_stalled()
                _make_up_for_outages(self._row(), shut, was_refusing=bool(refused))
            elif held == beat.held and not (deadline and deadline <= now):
                self._looked_at = now
                return self._is_soon
            self._write(now, held)
            self._looked_at = now
        except BaseException:
            self.note_refusal(min([self._looked_at, *refused]))
            raise
        return self._is_soon

    def _row(self) -> WebHeartbeat:
        self._beat = self._beat or WebHeartbeat.objects.create(seen_at=self._looked_at)
        return self._beat

    def _write(self, now: datetime, held: list[int]) -> None:
        # If the row is gone, another process took this one for dead, and has given back the time.
        if not WebHeartbeat.objects.filter(pk=(beat := self._row()).pk).update(seen_at=now, held=held):
            beat = self._beat = WebHeartbeat.objects.create(seen_at=now, held=held)
        beat.seen_at, beat.held = now, held

    def _watch(self) -> None:
        while True:
            is_soon = True
            try:
                is_soon = self.look()
                release_connection()
            except OUTAGES:
                _drop_dead_connections()
            except Exception:
                logger.exception("The watcher failed, and the clocks wait for it")
                time.sleep(_SILENT.total_seconds())
            time.sleep(_SECONDS_BETWEEN_LOOKS[is_soon])


watcher = Watcher()


def _next_deadline(after: datetime) -> datetime | None:
    later = Table.objects.unscoped().filter(deadline__gt=after)
    return later.order_by("deadline").values_list("deadline", flat=True).first()


def _in_time(arrivals: list[Arrival], now: datetime) -> list[int]:
    """Of the tables whose time is up, those for which a move came before that."""
    if not arrivals:
        return []
    overdue = Table.objects.unscoped().filter(pk__in={each.table_id for each in arrivals}, deadline__lte=now)
    deadlines = {table_id: deadline or now for table_id, deadline in overdue.values_list("pk", "deadline")}
    return sorted({table_id for table_id, at in arrivals if table_id in deadlines and at <= deadlines[table_id]})


def _make_up_for_outages(own: WebHeartbeat, shut: list[datetime], *, was_refusing: bool) -> None:
    """For this process's, which began at the earliest time in `shut`, and for those of processes that are silent."""
    silent = WebHeartbeat.objects.exclude(pk=own.pk).filter(seen_at__lt=timezone.now() - _SILENT)
    if not (shut or silent.exists()):
        return
    with transaction.atomic():
        beats, now = list(WebHeartbeat.objects.select_for_update().order_by("pk")), timezone.now()
        dead = list(silent.values_list("seen_at", flat=True))
        if shut or dead:
            since = max([min(shut + dead), *filter(None, (beat.given_back_until for beat in beats))])
            _give_back(now - since, now, extra=_TO_COME_BACK if was_refusing or dead else timedelta())
            silent.delete()
            WebHeartbeat.objects.update(given_back_until=now)


def _give_back(lost: timedelta, now: datetime, *, extra: timedelta) -> None:
    """No clock gets more than it has for a move, since its turn may have begun during the outage."""
    live = Table.objects.unscoped().filter(deadline__isnull=False)
    live.filter(status=Table.Status.OPEN).update(deadline=F("deadline") + lost)
    waiting = live.exclude(waiting_for=None)
    for seconds in list(waiting.order_by().values_list("move_seconds", flat=True).distinct()):
        latest = now + timedelta(seconds=seconds or 0) + extra
        later = Least(F("deadline") + (lost + extra), latest)
        waiting.filter(move_seconds=seconds, deadline__lt=latest).update(deadline=later)


def _drop_dead_connections() -> None:
    """The pool would find them one at a time, with a longer pause after each."""
    drop_connection()
    if pool := getattr(connection, "pool", None):
        pool.check()
