"""Putting things aside in a file with no name, so that memory stays flat."""

import pickle
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Generic, TypeVar

ItemT = TypeVar("ItemT")


class Spool(Generic[ItemT]):
    """First it is filled, and then it can be read any number of times, one after the other."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._length = file, 0

    def append(self, item: ItemT) -> None:
        pickle.dump(item, self._file, pickle.HIGHEST_PROTOCOL)
        self._length += 1

    def __iter__(self) -> Iterator[ItemT]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._length))  # noqa: S301 - only `append` has written here

    def chunks(self, size: int) -> Iterator[list[ItemT]]:
        remaining = iter(self)
        while chunk := list(islice(remaining, size)):
            yield chunk


@contextmanager
def spool(_: type[ItemT]) -> Iterator[Spool[ItemT]]:
    with tempfile.TemporaryFile() as file:
        yield Spool(file)
