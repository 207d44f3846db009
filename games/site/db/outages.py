"""Telling a database that is down, or a disk that is full, from an error in one piece of our own work."""

import errno
import logging
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.db import InterfaceError, OperationalError, connection

from games.common.errors import InvalidError, RefusalError, TooLargeError, UnavailableError
from games.common.language import _, gettext_noop

OUTAGES = (OperationalError, InterfaceError)
DISK_IS_FULL = gettext_noop("The disk is full.")
_POSTGRESQL_DISK_FULL = "53100"
logger = logging.getLogger(__name__)


def is_disk_full(error: BaseException | None) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    cause = error and error.__cause__
    return (
        getattr(cause, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        or getattr(cause, "sqlstate", None) == _POSTGRESQL_DISK_FULL
    )


def is_outage(error: BaseException | None) -> bool:
    return isinstance(error, OUTAGES) or is_disk_full(error)


def describe(outage: BaseException) -> str:
    """Not in the error's own words, which may quote a row, and so a seed or a card."""
    return DISK_IS_FULL if is_disk_full(outage) else f"The database does not answer ({type(outage).__name__})."


def for_each(
    ids: Iterable[int], do: Callable[[int], object], *, on_error: Callable[[int, Exception], object] | None = None
) -> None:
    for each in list(ids):
        if (error := _attempt(partial(do, each), f"{do.__module__}.{do.__name__}({each})")) and on_error:
            on_error(each, error)


def run_jobs(*jobs: Callable[[], object]) -> bool:
    """Run a background task's jobs, and say whether all went well. During an outage they are left for its next run."""
    try:
        errors = [_attempt(job, f"{job.__module__}.{job.__name__}") for job in jobs]
    except (*OUTAGES, OSError) as outage:
        logger.warning("%s The work waits.", describe(outage))
        drop_connection()
        return False
    return not any(errors)


def drop_connection() -> None:
    """After an outage, so that this thread's next query makes a new one."""
    if not connection.in_atomic_block:
        with suppress(*OUTAGES):
            connection.close()


def _attempt(job: Callable[[], object], name: str) -> Exception | None:
    try:
        job()
    except RefusalError as refusal:
        logger.warning("%s was refused: %s", name, refusal)
        return refusal
    except Exception as error:
        if is_outage(error):
            raise
        logger.exception("%s failed", name)
        return error
    return None


def refusal_for(error: BaseException | None) -> RefusalError | None:
    """What to tell the caller, in the API or on a page. None for an error that is DRF's, or our own fault."""
    if isinstance(error, RefusalError):
        return error
    if isinstance(error, RequestDataTooBig):
        return TooLargeError(_("The body is too large."), code="too_large")
    if isinstance(error, TooManyFieldsSent | TooManyFilesSent):
        return InvalidError(_("The request has too many parts."), code="invalid")
    if is_disk_full(error):
        logger.error(DISK_IS_FULL)
        return UnavailableError(
            _("The service's disk is full, and nothing was stored. Try again later."), code="disk_full"
        )
    if isinstance(error, OUTAGES):
        logger.error("The database does not answer: %s", type(error).__name__)
        return UnavailableError()
    return None
