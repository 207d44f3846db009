"""Helpers: processes that do a web process's heavy work, since its threads share one processor with the moves."""

import multiprocessing
import os
import signal
import threading
from bisect import insort
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from typing import NamedTuple, ParamSpec, TypeVar

import django
from django.conf import settings
from django.db import close_old_connections
from prometheus_client import Gauge

from games.common.errors import BusyError, UnavailableError
from games.common.language import _
from games.common.parallel import exit_with_parent
from games.site.db.snapshots import release_connection

Arguments = ParamSpec("Arguments")
ResultT = TypeVar("ResultT")
_IDLE_SECONDS = 600
_JOBS = Gauge(
    "kille_helper_jobs", "Jobs that a helper process has, or that wait for it.", ["helper"], multiprocess_mode="livesum"
)


class _Ticket(NamedTuple):
    round: int
    number: int
    caller: str


class Line:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._tickets: list[_Ticket] = []
        self._numbers = count()

    def __len__(self) -> int:
        return len(self._tickets)

    @contextmanager
    def turn(self, caller: str = "", *, patience: float | None = None) -> Iterator[None]:
        """One at a time is inside. In each round every caller who waits gets one turn."""
        with self._changed:
            this_round = self._tickets[0].round if self._tickets else 0
            own_round = max((each.round + 1 for each in self._tickets if each.caller == caller), default=this_round)
            insort(self._tickets, ticket := _Ticket(own_round, next(self._numbers), caller))
        try:
            with self._changed:
                if not self._changed.wait_for(lambda: self._tickets[0] is ticket, patience):
                    raise BusyError(_("The service has too much to do. Try again shortly."), seconds=5)
            yield
        finally:
            with self._changed:
                self._tickets.remove(ticket)
                self._changed.notify_all()


class Helper:
    """One process, which is started when it is needed and does one thing at a time."""

    def __init__(self, name: str, *, niceness: int, seconds: float) -> None:
        self.name, self.niceness, self.seconds = name, niceness, seconds
        self._line = Line()
        self._pool: ProcessPoolExecutor | None = None
        self._pid = 0
        self._idle = threading.Timer(_IDLE_SECONDS, self._stop_in_turn)

    def call(
        self, caller: str, work: Callable[Arguments, ResultT], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> ResultT:
        """All of it is pickled. Outside a web server it is simply called."""
        if not settings.KILLE_HELPERS:
            return work(*args, **kwargs)
        release_connection()
        with _JOBS.labels(self.name).track_inprogress(), self._line.turn(caller, patience=self.seconds):
            self._idle.cancel()
            try:
                return self._submit(partial(work, *args, **kwargs)).result(self.seconds)
            except TimeoutError:
                # A pool cannot stop work that has begun.
                os.kill(self._pid, signal.SIGKILL)
                self._stop()
                reason = _("This took more than {seconds:g} seconds, and was stopped.", seconds=self.seconds)
                raise UnavailableError(reason, code="too_slow") from None
            except BrokenProcessPool:
                self._stop()
                reason = _("The process that did this has stopped. Try again.")
                raise UnavailableError(reason, code="interrupted") from None
            finally:
                self._idle = threading.Timer(_IDLE_SECONDS, self._stop_in_turn)
                self._idle.daemon = True
                self._idle.start()

    def _submit(self, work: Callable[[], ResultT]) -> Future[ResultT]:
        if self._pool:
            with suppress(BrokenProcessPool):  # It died while it was idle.
                return self._pool.submit(_do, work)
        # Not forked, since this process has threads.
        self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _set_up, (self.niceness,))
        self._pid = self._pool.submit(os.getpid).result()
        return self._pool.submit(_do, work)

    def _stop(self) -> None:
        if self._pool:
            self._pool.shutdown()
        self._pool = None

    def _stop_in_turn(self) -> None:
        with self._line.turn():
            self._stop()


def _set_up(niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    exit_with_parent()
    os.nice(niceness)
    os.environ["KILLE_HELPERS"] = "0"
    django.setup()


def _do(work: Callable[[], ResultT]) -> ResultT:
    try:
        return work()
    finally:
        close_old_connections()


# Anybody may ask for these, so they get only what the processors have left over.
for_reading = Helper("reading", niceness=10, seconds=120)
# Apart, so that a download never waits for a review, nor a review for a download.
for_exports = Helper("exports", niceness=10, seconds=120)
# Others wait for the locks that this one takes, so it must not wait for a processor.
for_writing = Helper("writing", niceness=0, seconds=600)
