"""The task of clocks, webhooks and tidying up. The database says what is to be done, so it may be lost or run twice."""

from celery import shared_task

from games.activity import actions
from games.feed import deliveries
from games.imports import jobs, saving
from games.live import clocks
from games.players import files
from games.site.db.outages import run_jobs


@shared_task
def run_clocks() -> None:
    """Sent by beat every second."""
    run_jobs(clocks.beat, clocks.enforce_deadlines, clocks.wake_bots, deliveries.wake_senders)
    run_jobs(jobs.tend, saving.discard_some_expired, actions.expire_some, files.discard_some_unused)
