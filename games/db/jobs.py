"""Background work in pieces, so that a fault in one never holds up the others. Only an outage stops them all."""

import logging
from collections.abc import Callable, Iterable
from functools import partial

from games.common.errors import RefusalError
from games.db.outages import OUTAGES, describe, is_outage

logger = logging.getLogger(__name__)


def for_each(
    ids: Iterable[int], do: Callable[[int], object], *, on_fault: Callable[[int, Exception], object] | None = None
) -> None:
    for each in list(ids):
        if (error := _attempt(partial(do, each), f"{do.__module__}.{do.__name__}({each})")) and on_fault:
            on_fault(each, error)


def run_jobs(*jobs: Callable[[], object]) -> None:
    """Run a background task's jobs. During an outage they are left for the task's next run."""
    try:
        for job in jobs:
            _attempt(job, f"{job.__module__}.{job.__name__}")
    except (*OUTAGES, OSError) as outage:
        logger.warning("%s The work waits.", describe(outage))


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
