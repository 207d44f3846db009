"""Long polls. One thread asks the database on behalf of all the waiters in a process, which only sleep."""

import threading
import time
from collections.abc import Callable, Collection, Hashable
from typing import Generic, TypeVar

from django.conf import settings
from django.db import Error, connection
from prometheus_client import Gauge

from games.common.errors import BusyError
from games.feed.models import Change
from games.tables.models import Table

KeyT = TypeVar("KeyT", bound=Hashable)

_POLL_SECONDS = 0.05
_room = threading.BoundedSemaphore(settings.KILLE_MOST_WAITERS)
# With no label, every process that imported this would leave a file of metrics behind.
_LONG_POLLS = Gauge("kille_long_polls", "Requests that wait for news.", ["waiting_for"], multiprocess_mode="livesum")


class Lookout(Generic[KeyT]):
    """Wakes each waiter when `ready`, given the keys of them all, names its key."""

    def __init__(self, name: str, ready: Callable[[Collection[KeyT]], Collection[KeyT]]) -> None:
        self.name, self._ready = name, ready
        self._lock = threading.Lock()
        self._waiters: dict[threading.Event, KeyT] = {}
        self._watching = False

    def wait(self, key: KeyT, seconds: float) -> None:
        if seconds <= 0 or self._ready([key]):
            return
        if not _room.acquire(blocking=False):
            raise BusyError("Too many clients are waiting. Try again in a second.", seconds=1)
        woken = threading.Event()
        try:
            # Sleeping waiters would otherwise hold every connection in the pool, or for SQLite three open files each.
            if not connection.in_atomic_block:
                connection.close()
            with self._lock:
                self._waiters[woken] = key
                if not self._watching:
                    threading.Thread(target=self._watch, daemon=True).start()
                    self._watching = True
            with _LONG_POLLS.labels(self.name).track_inprogress():
                woken.wait(seconds)
        finally:
            with self._lock:
                self._waiters.pop(woken, None)
            _room.release()

    def _watch(self) -> None:
        while waiters := self._current_waiters():
            try:
                ready = self._ready(set(waiters.values()))
            except Error:
                # Each waiter then meets the fault itself, and tells its client.
                ready = set(waiters.values())
                connection.close()
            for woken, key in waiters.items():
                if key in ready:
                    woken.set()
        connection.close()

    def _current_waiters(self) -> dict[threading.Event, KeyT]:
        time.sleep(_POLL_SECONDS)
        with self._lock:
            self._watching = bool(self._waiters)
            return dict(self._waiters)


def _tables_with_news(waits: Collection[tuple[int, int]]) -> set[tuple[int, int]]:
    live = Table.objects.unscoped().filter(status__in=Table.LIVE).filter(pk__in={table_id for table_id, _ in waits})
    last_seq = dict(live.values_list("pk", "seq"))
    return {(table_id, after) for table_id, after in waits if table_id not in last_seq or last_seq[table_id] > after}


def _on_turn(waits: Collection[tuple[int, int | None]]) -> set[tuple[int, int | None]]:
    found = (
        Table.objects.unscoped()
        .filter(waiting_for__in={user_id for user_id, _ in waits})
        .values_list("waiting_for", "on_turn")
    )
    return {(user_id, each) for user_id, player_id in found for each in (player_id, None)}


def _with_changes(positions: Collection[int]) -> set[int]:
    Change.objects.number()
    last = Change.objects.last_position()
    return {position for position in positions if position < last}


# Keyed by a table's id and the last `seq` seen. A table that is over has nothing to wait for.
for_events = Lookout("events", _tables_with_news)
# Keyed by a user's id and a player's, or None for any of theirs.
for_turns = Lookout("turns", _on_turn)
# Keyed by the position of the last change seen.
for_changes = Lookout("changes", _with_changes)
