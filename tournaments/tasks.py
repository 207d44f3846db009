"""Celery carries only nudges. The database says what is to be done, so a task may be lost or run twice."""

import logging

from celery import shared_task
from django.db import InterfaceError, OperationalError

from games.live.play import enforce_deadlines
from tournaments.engine import batches, heartbeat, lifecycle, remote
from tournaments.planning import scheduling

logger = logging.getLogger(__name__)

# A bot that hangs is stopped with its worker process, and its batch counts as having failed.
_SECONDS_A_BATCH = 120


@shared_task
def tick() -> None:
    """Sent by beat every second: start what is due, and send again for what has stalled."""
    for job in (
        heartbeat.beat,
        enforce_deadlines,
        scheduling.start_due,
        lifecycle.start_due,
        _wake_workers,
        remote.advance_all,
        lifecycle.sweep,
    ):
        try:
            job()
        except (OperationalError, InterfaceError) as error:
            _wait_for_database(error)
            return
        except Exception:
            logger.exception("%s failed, and is tried again at the next tick", job.__name__)


@shared_task(time_limit=_SECONDS_A_BATCH)
def work() -> None:
    """Play a batch. Each claim sends one more nudge, which draws in every idle worker and keeps the queue short."""
    try:
        batches.work(nudge=_nudge)
    except (OperationalError, InterfaceError) as error:
        _wait_for_database(error)


def _wait_for_database(error: Exception) -> None:
    # The message may quote a row, and so a seed or a card.
    logger.warning("The database does not answer (%s); the work waits", type(error).__name__)


def _wake_workers() -> None:
    if batches.is_stalled():
        _nudge()


def _nudge() -> None:
    try:
        work.apply_async(expires=60)
    except Exception as error:
        logger.warning("The broker does not answer (%s); the next tick tries again", type(error).__name__)
