"""What the writers of CSV, xlsx and Parquet have in common."""

import io
from collections.abc import Sequence
from typing import Any, Protocol


class Writer(Protocol):
    """`write` and `close` give the bytes of the file that are ready by then."""

    def encode(self, rows: Sequence[Sequence[Any]]) -> Any:
        """The part of the work that can be done in any order, and in another process."""

    def write(self, encoded: Any) -> bytes: ...

    def close(self) -> bytes: ...


class Outlet(io.RawIOBase):
    """A file for a library to write to, from which the bytes are taken as they come."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []
        self._length = 0

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._parts.append(bytes(data))
        self._length += len(data)
        return len(data)

    def tell(self) -> int:
        return self._length

    def take(self) -> bytes:
        parts, self._parts = self._parts, []
        return b"".join(parts)
