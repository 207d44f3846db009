"""The append-only log. This is the only code that reads or writes LogEntry.

A correction appends the whole game anew. So a table's events are those from its last `game_started` on.
"""

from collections.abc import Collection, Iterable, Sequence

from games.db import bulk
from games.history import codec
from games.models import LogEntry
from games.rules.events import Event, GameStarted


class Commit(bulk.TableRow, kw_only=True):
    """A run of one table's events, encoded. `first_seq` is the `seq` of the first."""

    first_seq: int
    events: str
    format: int = codec.FORMAT


def append(commits: Iterable[Commit]) -> None:
    bulk.insert(LogEntry, list(commits))


def read(table_id: int) -> list[Event]:
    return read_many([table_id])[table_id]


def read_many(table_ids: Collection[int]) -> dict[int, list[Event]]:
    logs: dict[int, list[Event]] = {table_id: [] for table_id in table_ids}
    entries = LogEntry.objects.filter(table__in=table_ids).order_by("table_id", "first_seq")
    for table_id, version, text in entries.values_list("table_id", "format", "events"):
        events = codec.decode(text, version)
        if events and isinstance(events[0], GameStarted):
            logs[table_id] = events
        else:
            logs[table_id] += events
    return logs


def last_start(table_id: int) -> int:
    """Where an imported table's events begin. Each of its revisions is one entry."""
    return LogEntry.objects.filter(table=table_id).values_list("first_seq", flat=True).latest("first_seq")


def read_from(table_id: int, first_seq: int) -> list[Event]:
    """The revision of an imported table that begins there."""
    entry = LogEntry.objects.get(table=table_id, first_seq=first_seq)
    return codec.decode(entry.events, entry.format)


def start_anew(table_id: int, events: Sequence[Event]) -> None:
    start = last_start(table_id)
    append([Commit(table_id=table_id, first_seq=start + len(read_from(table_id, start)), events=codec.encode(events))])


def commit(table_id: int, events: Sequence[Event], *, after: int) -> Commit:
    """The commit that brings a log from event `after` up to all of these events."""
    return Commit(table_id=table_id, first_seq=after + 1, events=codec.encode(events[after:]))
