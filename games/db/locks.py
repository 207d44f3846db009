"""Locks that belong to no row. SQLite has one writer at a time, and needs none."""

from enum import IntEnum

from django.db import connection


class Lock(IntEnum):
    """Any numbers that no other program in this database would use."""

    NUMBERING = 0x4B494C4C45
    TALLIES = 0x4B494C4C46


def hold(lock: Lock) -> None:
    """Until this transaction ends."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [lock.value])
