"""Work that keeps a processor busy for seconds."""

import hashlib
import threading
from collections.abc import Callable
from typing import TypeVar

from django.core.cache import cache
from django.db import connection

from games.common.errors import BusyError

ResultT = TypeVar("ResultT")

_KEPT_SECONDS = 3600
_MOST_IN_LINE = 4
_working = threading.Lock()
_line = threading.BoundedSemaphore(_MOST_IN_LINE)


def one_at_a_time(inputs: object, work: Callable[[], ResultT]) -> ResultT:
    """The result for these inputs, remembered if it has been asked for. `work` must not need the database.

    Threads share one processor, so doing several at once would finish none sooner and slow every other request.
    """
    key = hashlib.sha256(repr(inputs).encode()).hexdigest()
    result: ResultT | None = cache.get(key)
    if result is not None:
        return result
    if not _line.acquire(blocking=False):
        raise BusyError("Other analyses are being worked out. Try again shortly.", seconds=5)
    try:
        if not connection.in_atomic_block:
            connection.close()
        with _working:
            return cache.get_or_set(key, work, _KEPT_SECONDS)  # type: ignore[return-value]
    finally:
        _line.release()
