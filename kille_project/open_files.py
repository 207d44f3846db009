"""The limit on a process's open files, which on macOS begins at 256."""

import resource
from contextlib import suppress

# The most that every macOS allows.
_WANTED = 10_240
# A socket, and for a moment SQLite's three files.
_FOR_A_WAITER = 4
_FOR_ALL_ELSE = 128


def raise_limit() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _WANTED if hard == resource.RLIM_INFINITY else min(_WANTED, hard)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def room_for_waiters(wanted: int) -> int:
    soft, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return wanted if soft == resource.RLIM_INFINITY else max(1, min(wanted, (soft - _FOR_ALL_ELSE) // _FOR_A_WAITER))
