"""The append-only log. This is the only code that reads or writes LogEntry."""

from collections.abc import Collection, Iterable, Sequence

from games.db import bulk
from games.history import codec
from games.models import LogEntry
from games.rules.events import Event


def append(commits: Iterable[tuple[int, int, str]]) -> None:
    """Add to logs. A commit is a table's id, the `seq` of its first event, and the events from `codec.encode`."""
    rows = [(table_id, first_seq, codec.FORMAT, events) for table_id, first_seq, events in commits]
    bulk.insert(LogEntry, ["table", "first_seq", "format", "events"], rows)


def read(table_id: int) -> list[Event]:
    return read_many([table_id])[table_id]


def read_many(table_ids: Collection[int]) -> dict[int, list[Event]]:
    logs: dict[int, list[Event]] = {table_id: [] for table_id in table_ids}
    entries = LogEntry.objects.filter(table__in=table_ids).order_by("table_id", "first_seq")
    for table_id, version, text in entries.values_list("table_id", "format", "events"):
        logs[table_id] += codec.decode(text, version)
    return logs


def commit(table_id: int, events: Sequence[Event], *, after: int) -> tuple[int, int, str]:
    """The commit that brings a log from event `after` up to all of these events."""
    return table_id, after + 1, codec.encode(events[after:])
