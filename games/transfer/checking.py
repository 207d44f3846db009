"""Checking a file before anything of it is stored. An import and the page's preview both do it here."""

from collections.abc import Iterator
from functools import cache
from typing import BinaryIO

from games.catalog.variants import find_rules
from games.common.errors import TooLargeError
from games.records.faults import Fault, RecordError
from games.records.files import Entry, replay_file
from games.records.replaying import Replay

MOST_FAULTS = 1000


def checked_records(file: BinaryIO, *, most_records: int | None) -> Iterator[tuple[Entry, Replay]]:
    """Each record of a seekable file, until one has a fault. It then reads on, and raises RecordError with them all."""
    faults: list[Fault] = []
    for entry in replay_file(file, cache(find_rules)):
        if most_records is not None and entry.number > most_records:
            raise TooLargeError(
                f"A request may hold {most_records:,} records. Split the file.", code="too_many_records"
            )
        faults += entry.faults
        if len(faults) >= MOST_FAULTS:
            break
        if entry.replay and not faults:
            yield entry, entry.replay
    if faults:
        raise RecordError(*faults[:MOST_FAULTS])
