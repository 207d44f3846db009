"""A lease is a claim on some work that runs out, so that others can go on if its process dies."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.conf import settings
from django.db import connection
from django.utils import timezone

from games.site.db.outages import OUTAGES, drop_connection
from games.site.db.snapshots import release_connection


def expiry() -> datetime:
    """Of one that is taken or renewed now."""
    return timezone.now() + timedelta(seconds=settings.KILLE_LEASE_SECONDS)


@contextmanager
def renewing(renew: Callable[[], object]) -> Iterator[None]:
    """Call `renew` every second meanwhile, from another thread."""
    is_over = threading.Event()

    def keep_renewing() -> None:
        while not is_over.wait(min(1, settings.KILLE_LEASE_SECONDS / 3)):
            try:
                renew()
            except OUTAGES:
                drop_connection()
            release_connection()

    # No other thread could see a lease that is not committed.
    if not connection.in_atomic_block:
        in_a_thread(keep_renewing)
    try:
        yield
    finally:
        is_over.set()


def in_a_thread(work: Callable[[], object]) -> threading.Thread:
    """It is started, and does not keep the process alive."""

    def run() -> None:
        try:
            work()
        finally:
            connection.close()

    (thread := threading.Thread(target=run, daemon=True)).start()
    return thread
