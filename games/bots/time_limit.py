"""Stopping a Python function that takes too long, in whichever thread it is called."""

import ctypes
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from types import FrameType
from typing import TypeVar

from games.common import pausing

ResultT = TypeVar("ResultT")

# A bare `except:` swallows one interruption, so they keep coming.
_AGAIN_SECONDS = 0.05


class OvertimeError(Exception):
    """`stack` is where the function had got to."""

    def __init__(self, stack: traceback.StackSummary) -> None:
        super().__init__()
        self.stack = stack


class _Interruption(BaseException):
    pass


def call_within(seconds: float, function: Callable[[], ResultT]) -> ResultT:
    """Raises OvertimeError, or what the function raised."""
    if threading.current_thread() is threading.main_thread():
        # Or the alarm could go off in somebody else's game.
        with pausing.never():
            return _with_an_alarm(seconds, function)
    return _in_a_thread(seconds, function)


def _with_an_alarm(seconds: float, function: Callable[[], ResultT]) -> ResultT:
    """This is several times quicker than a thread, but only the main thread gets signals."""
    interrupted: list[traceback.StackSummary] = []

    def interrupt(_signal: int, frame: FrameType | None) -> None:
        interrupted.append(traceback.extract_stack(frame))
        raise _Interruption

    previous = signal.signal(signal.SIGALRM, interrupt)
    try:
        try:
            signal.setitimer(signal.ITIMER_REAL, seconds, _AGAIN_SECONDS)
            result = function()
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    except (_Interruption, Exception):
        if not interrupted:
            raise
    finally:
        # Again, since the alarm may have come just before it was first turned off.
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
    if interrupted:
        raise OvertimeError(interrupted[0])
    return result


def _in_a_thread(seconds: float, function: Callable[[], ResultT]) -> ResultT:
    outcome = Future[ResultT]()

    def run() -> None:
        try:
            outcome.set_result(function())
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join(seconds)
    frame = None if outcome.done() else sys._current_frames().get(thread.ident or 0)
    if frame is None:
        return outcome.result()
    stack = traceback.extract_stack(frame)
    # This ends a loop. A thread that is asleep is left to end when it wakes.
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit))
    raise OvertimeError(stack)
