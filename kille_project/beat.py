"""Beat runs the periodic tasks itself, each in a thread of its own, and does not send them to the workers.

So a clock never waits for a game or for the broker, and nothing piles up while the workers are down.
"""

import time
from collections.abc import Callable
from functools import partial
from threading import Thread
from typing import Any

from celery import beat
from django.conf import settings

from games.site.db.leases import in_a_thread
from games.site.db.outages import run_jobs

_SECONDS_BETWEEN_CHECKS = 10


class Scheduler(beat.Scheduler):
    def __init__(self, *args: Any, **options: Any) -> None:
        self._threads: dict[str, Thread] = {}
        super().__init__(*args, **options)

    def tick(self, *_: Any, **__: Any) -> float:
        for name, seconds in settings.KILLE_PERIODIC_TASKS.items():
            if not (name in self._threads and self._threads[name].is_alive()):
                self._threads[name] = in_a_thread(partial(_repeat, self.app.tasks[name].run, seconds))
        return _SECONDS_BETWEEN_CHECKS


def _repeat(task: Callable[[], float | None], seconds: float) -> None:
    """A task may give the seconds until its next run, in place of the usual ones."""

    def run_and_rest() -> None:
        began = time.monotonic()
        next_at = began + (task() or seconds)
        time.sleep(max(0, next_at - time.monotonic()))

    while True:
        if not run_jobs(run_and_rest):
            time.sleep(1)
