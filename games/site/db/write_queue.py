"""A fair queue for SQLite's one write lock.

SQLite's waiters poll, and the less often the longer they have waited, so under load one of them could be passed over
for seconds. Here they wait for a lock on a file, and only the one who holds that polls.
"""

import fcntl
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.conf import settings
from django.db import OperationalError
from django.db import connection as default_connection
from django.db.backends.base.base import BaseDatabaseWrapper

_TAKES_THE_LOCK = ("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE")


def join(connection: BaseDatabaseWrapper, **_: object) -> None:
    """For the signal `connection_created`."""
    if connection.vendor == "sqlite" and _in_turn not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _in_turn)


def _in_turn(execute: Callable[..., Any], sql: str, params: object, many: bool, context: dict[str, Any]) -> Any:
    connection = context["connection"]
    if not sql.startswith(_TAKES_THE_LOCK) or connection.connection.in_transaction:
        return execute(sql, params, many, context)
    give_up_at = time.monotonic() + connection.settings_dict["OPTIONS"]["timeout"]
    with (settings.KILLE_HOME / "write.lock").open("a") as queue:
        fcntl.flock(queue, fcntl.LOCK_EX)
        try:
            if time.monotonic() > give_up_at:
                raise OperationalError("database is locked")
            return execute(sql, params, many, context)
        finally:
            # Closing would not do, if a process has been forked meanwhile.
            fcntl.flock(queue, fcntl.LOCK_UN)


@contextmanager
def one_long_write_at_a_time() -> Iterator[None]:
    """Workers wait here and not in the queue, so that a live move has at most one batch before it."""
    with ExitStack() as stack:
        if default_connection.vendor == "sqlite":
            fcntl.flock(stack.enter_context((settings.KILLE_HOME / "workers.lock").open("a")), fcntl.LOCK_EX)
        yield
