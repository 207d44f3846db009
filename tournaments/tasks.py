"""A task is only a nudge to go and look. The database says what is to be done, so a task may be lost or run twice."""

import logging

from celery import shared_task

from games.site.db.outages import run_jobs
from games.tasks import run_clocks
from tournaments.runs import batches, lifecycle, remote
from tournaments.schedules import retention, scheduling
from tournaments.seasons import organising, rounds

logger = logging.getLogger(__name__)

# Bots have limits of their own. A plug-in that gets past those is stopped with its worker, and its batch has failed.
_SECONDS_A_BATCH = 600


@shared_task
def tick() -> None:
    """Sent by beat every second: start what is due, and wake a worker if batches are waiting."""
    due = (scheduling.start_due, rounds.start_due, organising.end_due, lifecycle.start_due)
    run_jobs(*due, batches.count_queued, _wake_workers, remote.advance_all, batches.sweep, retention.remove_old_games)


@shared_task(time_limit=_SECONDS_A_BATCH)
def work() -> None:
    """Play a batch. A worker that gets one sends this task again, so that any idle worker joins in."""
    run_jobs(_play_a_batch)


def _play_a_batch() -> None:
    batches.work(nudge=_nudge, meanwhile=run_clocks)


def _wake_workers() -> None:
    if batches.is_stalled():
        _nudge()


def _nudge() -> None:
    try:
        work.apply_async(expires=60)
    except Exception as error:
        logger.warning("The broker does not answer (%s); the next tick tries again", type(error).__name__)
