"""A fair queue for SQLite's one write lock, and for its checkpoints.

SQLite's waiters poll, and the less often the longer they have waited, so under load one of them could be passed over
for seconds. Here they wait for a lock on a file, and only the one who holds that polls.

The queue also keeps us clear of the WAL-reset bug (https://sqlite.org/wal.html#walresetbug), which can corrupt a
database if one connection writes just as another starts a checkpoint. SQLite's automatic checkpoint runs after a commit
has let the next writer in, so it is turned off. That leaves ours, and the one that a connection makes as it closes.
For that one SQLite takes an exclusive lock, which it gets only if there is no other connection.
"""

import fcntl
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from django.db import OperationalError
from django.db import connection as default_connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.sqlite3.base import DatabaseWrapper

from games.common.limits import MEBIBYTE

# A batch touches more pages than SQLite's default would allow between two checkpoints.
WAL_BYTES = 16 * MEBIBYTE
_TAKES_THE_LOCK = ("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE", "ANALYZE")


def join(connection: BaseDatabaseWrapper, **_: object) -> None:
    """For the signal `connection_created`."""
    if not isinstance(connection, DatabaseWrapper) or connection.is_in_memory_db():
        return
    # The file is cut back to this size when the log starts over, so a larger one is due for a checkpoint.
    connection.connection.executescript(f"PRAGMA wal_autocheckpoint=0; PRAGMA journal_size_limit={WAL_BYTES}")
    if _in_turn not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _in_turn)


def _in_turn(execute: Callable[..., Any], sql: str, params: object, many: bool, context: dict[str, Any]) -> Any:
    connection = context["connection"]
    if not sql.startswith(_TAKES_THE_LOCK) or connection.connection.in_transaction:
        return execute(sql, params, many, context)
    timeout = connection.settings_dict["OPTIONS"]["timeout"]
    give_up_at = time.monotonic() + timeout
    # As SQLite names it, with links followed, so that every process that opens the file joins the same queue.
    database = Path(connection.connection.execute("PRAGMA database_list").fetchone()[2])
    with database.with_name("write.lock").open("a") as queue:
        fcntl.flock(queue, fcntl.LOCK_EX)
        try:
            _checkpoint_if_due(database, timeout=give_up_at - time.monotonic())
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
            file = Path(default_connection.settings_dict["NAME"]).with_name("workers.lock")
            fcntl.flock(stack.enter_context(file.open("a")), fcntl.LOCK_EX)
        yield


def _checkpoint_if_due(database: Path, *, timeout: float) -> None:
    """Only at the head of the queue, where nobody else can begin to write. One that fails is left to the next turn."""
    with suppress(FileNotFoundError, sqlite3.OperationalError):
        if Path(f"{database}-wal").stat().st_size > WAL_BYTES:
            # The caller's connection may be in the middle of a read, and then cannot make one.
            with closing(sqlite3.connect(database, timeout=timeout)) as own:
                # The first two wait until the writer before us has finished.
                own.executescript("BEGIN IMMEDIATE; ROLLBACK; PRAGMA wal_checkpoint(PASSIVE)")
