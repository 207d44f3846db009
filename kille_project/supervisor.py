"""Keeps the processes of `serve` running, and stops them together."""

import ctypes
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

_PR_SET_PDEATHSIG = 1
# A child that dies this soon after its start, this often in a row, will never run.
_START_SECONDS = 10
_MOST_FALSE_STARTS = 3
_STOP_SECONDS = 8


class ChildFailedError(Exception):
    pass


@dataclass
class Child:
    name: str
    arguments: Sequence[str]
    pass_fds: Sequence[int] = ()
    false_starts: int = 0
    started_at: float = 0
    process: subprocess.Popen[bytes] = field(init=False)

    def start(self, environment: Mapping[str, str]) -> None:
        self.started_at = time.monotonic()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", *self.arguments],
            env=environment,
            stdin=subprocess.DEVNULL,
            pass_fds=self.pass_fds,
            preexec_fn=_stop_with_parent if sys.platform == "linux" else None,  # noqa: PLW1509
        )


def supervise(children: Sequence[Child], environment: Mapping[str, str], say: Callable[[str], None]) -> None:
    """Run the children, starting again any that dies, until SIGINT, SIGTERM or SIGHUP."""
    stop_signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _frame: stop_signals.append(received))
    for child in children:
        child.start(environment)
    try:
        while not stop_signals:
            for child in children:
                if child.process.poll() is not None and not stop_signals:
                    _restart(child, environment, say)
            time.sleep(0.1)
    finally:
        _stop(children)


def _restart(child: Child, environment: Mapping[str, str], say: Callable[[str], None]) -> None:
    child.false_starts = child.false_starts + 1 if time.monotonic() - child.started_at < _START_SECONDS else 0
    if child.false_starts > _MOST_FALSE_STARTS:
        raise ChildFailedError(f"the {child.name} keeps stopping; its messages are above")
    say(f"The {child.name} stopped, and is started again.")
    child.start(environment)


def _stop(children: Sequence[Child]) -> None:
    for child in children:
        child.process.terminate()
    deadline = time.monotonic() + _STOP_SECONDS
    for child in children:
        try:
            child.process.wait(max(0, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            child.process.kill()
            child.process.wait()


def _stop_with_parent() -> None:
    """Have Linux stop this child even if `serve` is killed outright."""
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
