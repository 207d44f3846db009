"""PostgreSQL's locks that belong to no row, and ending those of a stalled process."""

from enum import IntEnum
from weakref import WeakSet

from django.conf import settings
from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Model

# A waiter has to outlast the one that it waits for.
_MORE_FOR_A_WAITER = 10
# The pool hands out the same connections again and again.
_bounded = WeakSet[object]()


class Lock(IntEnum):
    """Any numbers that no other program in this database would use."""

    NUMBERING = 0x4B494C4C45
    TALLIES = 0x4B494C4C46
    RATE_LIMITS = 0x4B494C4C47


def hold(lock: Lock) -> None:
    """Until this transaction ends."""
    _take("SELECT pg_advisory_xact_lock(%s)", lock.value)


def share(row: Model) -> None:
    """Until this transaction ends. Any number can at once, and it keeps out only `wait_for_sharers`."""
    _take("SELECT pg_advisory_xact_lock_shared(%s::regclass::int, %s::int)", *_key_of(row))


def wait_for_sharers(row: Model) -> None:
    """Let those who `share` this row commit, and keep new ones waiting until this transaction ends."""
    _take("SELECT pg_advisory_xact_lock(%s::regclass::int, %s::int)", *_key_of(row))


def _key_of(row: Model) -> tuple[str, int]:
    """Each half has 32 bits. Two rows with the same key would only wait for each other."""
    return row._meta.db_table, row.pk % 2**31


def hold_off_writers(model: type[Model]) -> None:
    """Until this transaction ends. Readers go on."""
    _take(f"LOCK TABLE {model._meta.db_table} IN EXCLUSIVE MODE")


def join_writers(model: type[Model]) -> None:
    """Wait for `hold_off_writers`, and keep it waiting, as a write to this model would."""
    _take(f"LOCK TABLE {model._meta.db_table} IN ROW SHARE MODE")


def _take(statement: str, *values: str | int) -> None:
    """SQLite has one writer, who needs no other lock."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(statement, values)


def bound(connection: BaseDatabaseWrapper, **_: object) -> None:
    """For the signal `connection_created`. These could be options of the connection, but PgBouncer refuses those."""
    seconds, raw = settings.KILLE_STALL_SECONDS, connection.connection
    if connection.vendor == "postgresql" and seconds and raw not in _bounded:
        raw.execute(
            "SELECT set_config('idle_in_transaction_session_timeout', %s, false), "
            "set_config('lock_timeout', %s, false)",
            [f"{seconds}s", f"{seconds + _MORE_FOR_A_WAITER}s"],
        )
        _bounded.add(raw)


def end_stalled() -> None:
    """One that stops in the middle of a COPY or a pipeline is not idle, so no time-out of the server's ends it."""
    if connection.vendor == "postgresql" and settings.KILLE_STALL_SECONDS:
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
                "WHERE datname = current_database() AND usename = current_user "
                "AND application_name = current_setting('application_name') AND xact_start IS NOT NULL "
                "AND wait_event_type = 'Client' AND state_change < now() - make_interval(secs => %s)",
                [settings.KILLE_STALL_SECONDS],
            )
