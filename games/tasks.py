"""What beat runs again and again. The database says what is to be done, so each may be skipped or run twice."""

from celery import shared_task

from games.activity import actions
from games.feed import deliveries
from games.imports import saving
from games.live import clocks, heartbeats
from games.players import files
from games.site.db.outages import run_jobs

_SECONDS_NEAR_A_DEADLINE = 0.2


@shared_task
def run_clocks() -> float | None:
    """Gives the seconds until it should run again, if a deadline is near."""
    if not clocks.any_runs_out(within=1):
        return None
    run_jobs(clocks.enforce_deadlines)
    return _SECONDS_NEAR_A_DEADLINE


@shared_task
def give_heartbeat() -> None:
    heartbeats.note_beat()


@shared_task
def send_webhooks() -> None:
    deliveries.wake_senders()


@shared_task
def tidy_up() -> None:
    run_jobs(saving.discard_expired, actions.expire_some, files.discard_some_unused)
