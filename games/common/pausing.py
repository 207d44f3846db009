"""Setting games aside in the middle, and taking them up again in the same thread.

Games that are paused play exactly as if they had not been, so how the time is shared out changes no result. Threads
would not do: a plug-in's time limit needs the main thread, and they would all run at once.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

from greenlet import getcurrent, greenlet

ResultT = TypeVar("ResultT")


class _Turn(greenlet):
    ends_at: float
    # A block is not left before this, since its scripts hold their memory until it ends.
    must_end_at: float
    is_in_a_block = False


_held_off: list[greenlet] = []


class Pausable(Generic[ResultT]):
    """Work that calls `between_blocks` and `between_moves`. It must hold no lock or transaction as it does."""

    result: ResultT

    def __init__(self, work: Callable[[], ResultT]) -> None:
        self._turn = _Turn(work)

    def go_on(self, seconds: float, *, within_a_block: float) -> bool:
        """For so many seconds, or for more within a block. Says whether it is done, or raises what the work raised."""
        turn, now = self._turn, time.monotonic()
        turn.ends_at, turn.must_end_at = now + seconds, now + within_a_block
        self.result = turn.switch()
        return turn.dead

    def drop(self) -> None:
        self._turn.throw()


def between_blocks(first: Callable[[], object]) -> None:
    """Pause if the turn is over, or if the last block outlasted one. `first` is called before a pause."""
    if isinstance(turn := getcurrent(), _Turn) and (turn.is_in_a_block or time.monotonic() >= turn.ends_at):
        first()
        _pause(turn, is_in_a_block=False)


def between_moves() -> None:
    """Pause if the turn is long over. Nothing that a sandbox calls may come here."""
    if isinstance(turn := getcurrent(), _Turn) and time.monotonic() >= turn.must_end_at:
        _pause(turn, is_in_a_block=True)


@contextmanager
def never() -> Iterator[None]:
    """Around code that may play games of its own while a timer runs."""
    _held_off.append(current := getcurrent())
    try:
        yield
    finally:
        _held_off.remove(current)


def _pause(turn: _Turn, *, is_in_a_block: bool) -> None:
    turn.is_in_a_block = is_in_a_block
    if turn.parent is not None and turn not in _held_off:
        turn.parent.switch()
