"""Telling a database that is down from a fault in one piece of work."""

import logging
from collections.abc import Callable, Iterable
from typing import TypeVar

from django.db import InterfaceError, OperationalError

logger = logging.getLogger(__name__)

ItemT = TypeVar("ItemT")

OUTAGES = (OperationalError, InterfaceError)


def for_each(
    items: Iterable[ItemT],
    do: Callable[[ItemT], object],
    *,
    on_fault: Callable[[ItemT, Exception], object] | None = None,
) -> None:
    """Do each piece of work, so that a fault in one never holds up the others. Only an outage stops them all."""
    for item in list(items):
        try:
            do(item)
        except OUTAGES:
            raise
        except Exception as error:
            logger.exception("%s failed for %s", do.__name__, item)
            if on_fault:
                on_fault(item, error)


def run_jobs(*jobs: Callable[[], object]) -> None:
    """Run a background task's jobs. During an outage they are left for the task's next run."""

    def run(job: Callable[[], object]) -> None:
        job()

    try:
        for_each(jobs, run)
    except OUTAGES as error:
        # The message may quote a row, and so a seed or a card.
        logger.warning("The database does not answer (%s); the work waits", type(error).__name__)
