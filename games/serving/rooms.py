"""A bound on how many requests of one kind a web process has at once, so that they never take all its threads."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from games.common.errors import BusyError


class Room:
    def __init__(self, what: str, *, places: int, places_each: int) -> None:
        self.what, self.places, self.places_each = what, places, places_each
        self._lock = threading.Lock()
        self._taken = Counter[str]()

    def enter(self, caller: str) -> Callable[[], None]:
        """Gives the function to leave by, which may be called more than once."""
        with self._lock:
            if self._taken.total() >= self.places or self._taken[caller] >= self.places_each:
                raise BusyError(f"Too many {self.what} are going on. Try again shortly.", seconds=5)
            self._taken[caller] += 1
        staying = Counter([caller])

        def leave() -> None:
            with self._lock:
                self._taken -= staying
                staying.clear()

        return leave

    @contextmanager
    def staying(self, caller: str) -> Iterator[None]:
        leave = self.enter(caller)
        try:
            yield
        finally:
            leave()
