"""Keeps the processes of `serve` running, and stops them together."""

import ctypes
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

_PR_SET_PDEATHSIG = 1
# A child that has never lived this long, and has died so often, will never run.
_START_SECONDS = 10
_MOST_FALSE_STARTS = 3
# One that has run before may be waiting for the database or for room on the disk, and is tried for ever.
_LONGEST_PAUSE_SECONDS = 5
# All work can be taken up after a kill, so somebody at a terminal is not kept waiting.
_STOP_SECONDS = {signal.SIGINT: 1, signal.SIGTERM: 8, signal.SIGHUP: 8}


class ChildFailedError(Exception):
    pass


@dataclass
class Child:
    name: str
    arguments: Sequence[str]
    pass_fds: Sequence[int] = ()
    # What stops it at once, and its own children with it.
    hurry: signal.Signals = signal.SIGKILL
    false_starts: int = 0
    has_run: bool = False
    started_at: float = 0
    start_again_at: float | None = None
    process: subprocess.Popen[bytes] = field(init=False)

    def start(self, environment: Mapping[str, str]) -> None:
        self.started_at, self.start_again_at = time.monotonic(), None
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", *self.arguments],
            env=environment,
            stdin=subprocess.DEVNULL,
            pass_fds=self.pass_fds,
            preexec_fn=_prepare_child,  # noqa: PLW1509 - this process has no threads
        )


def supervise(children: Sequence[Child], environment: Mapping[str, str], say: Callable[[str], None]) -> None:
    """Run the children, starting again any that dies, until SIGINT, SIGTERM or, except under nohup, SIGHUP."""
    stop_signals: list[signal.Signals] = []
    for number in _STOP_SECONDS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda received, _frame: stop_signals.append(signal.Signals(received)))
    for child in children:
        child.start(environment)
    try:
        while not stop_signals:
            for child in children:
                if child.process.poll() is not None and not stop_signals:
                    _restart(child, environment, say)
            time.sleep(0.1)
    finally:
        _stop(children, next(iter(stop_signals), signal.SIGTERM))


def _restart(child: Child, environment: Mapping[str, str], say: Callable[[str], None]) -> None:
    now = time.monotonic()
    if child.start_again_at is None:
        has_lived = now - child.started_at >= _START_SECONDS
        child.false_starts, child.has_run = 0 if has_lived else child.false_starts + 1, child.has_run or has_lived
        if child.false_starts > _MOST_FALSE_STARTS and not child.has_run:
            raise ChildFailedError(f"the {child.name} keeps stopping; its messages are above")
        child.start_again_at = now + min(max(0, child.false_starts - _MOST_FALSE_STARTS), _LONGEST_PAUSE_SECONDS)
        with suppress(OSError):  # The log may be on the disk that is full.
            say(f"The {child.name} stopped, and is started again.")
    if now >= child.start_again_at:
        child.start(environment)


def _stop(children: Sequence[Child], cause: signal.Signals) -> None:
    for child in children:
        child.process.send_signal(child.hurry if cause == signal.SIGINT else signal.SIGTERM)
    deadline = time.monotonic() + _STOP_SECONDS[cause]
    for child in children:
        try:
            child.process.wait(max(0, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            child.process.kill()
            child.process.wait()


def _prepare_child() -> None:
    # A terminal sends these to every process. They are for `serve` to act on, or under nohup to ignore.
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGHUP, signal.SIGINT])
    if sys.platform == "linux":
        # Linux then stops this child even if `serve` is killed outright.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
