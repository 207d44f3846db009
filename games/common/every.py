"""Doing something only now and then, in a loop that comes round more often."""

import time


class Every:
    def __init__(self, seconds: float, *, at_once: bool = False) -> None:
        self._seconds, self._due_at = seconds, time.monotonic() + (0 if at_once else seconds)

    def is_due(self) -> bool:
        if (now := time.monotonic()) < self._due_at:
            return False
        self._due_at = now + self._seconds
        return True
