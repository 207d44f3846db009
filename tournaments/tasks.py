"""A task is only a nudge to go and look. The database says what is to be done, so a task may be lost or run twice."""

import logging
import mmap
from functools import cache
from typing import Any

from celery import current_app, shared_task
from celery.signals import worker_shutting_down

from games.common.every import Every
from games.live import heartbeats, thinking
from games.site.db.outages import run_jobs
from tournaments.runs import batches, lifecycle, remote
from tournaments.runs.worker import Worker
from tournaments.schedules import retention, scheduling
from tournaments.seasons import organising, rounds

logger = logging.getLogger(__name__)

_BROKER_TIMEOUTS = {"socket_connect_timeout": 2, "socket_timeout": 2}
# Shared with the pool's processes, which Celery does not tell that it is waiting for them.
_is_stopping = mmap.mmap(-1, 1)
_roll_call = Every(heartbeats.SECONDS_BETWEEN, at_once=True)


@shared_task
def tick() -> None:
    """Run by beat every second: start what is due, and wake a worker if there is work."""
    due = (scheduling.start_due, rounds.start_due, organising.end_due, lifecycle.start_due)
    run_jobs(*due, batches.count_queued, _wake_a_worker, remote.advance_all)


@shared_task
def tidy_up() -> None:
    run_jobs(batches.sweep, retention.remove_old_games)


@shared_task
def work() -> None:
    """Play until nothing is left. At its first batch a worker sends this again, so that an idle one joins in."""
    Worker(on_claim=cache(_nudge)).work(until=lambda: bool(_is_stopping[0]))


@worker_shutting_down.connect
def _stop_working(**_: object) -> None:
    _is_stopping[0] = 1


def _wake_a_worker() -> None:
    """Also now and then when there is no work, to hear that some worker is alive."""
    if _roll_call.is_due() or batches.any_are_free() or thinking.is_awaited():
        _nudge()


def _nudge() -> None:
    """Unless one is waiting already. Only an idle worker takes it, so nothing piles up while they are busy or down."""
    options = {**current_app.conf.broker_transport_options, **_BROKER_TIMEOUTS}
    try:
        with current_app.connection_for_write(transport_options=options) as broker:
            channel = broker.ensure_connection(max_retries=0).default_channel
            queue: Any = current_app.amqp.default_queue(channel)
            if not queue.queue_declare().message_count:
                work.apply_async(producer=current_app.amqp.Producer(channel))
    except Exception as error:
        logger.warning("The broker does not answer (%s); the next tick tries again", type(error).__name__)
