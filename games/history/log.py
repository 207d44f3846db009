"""The append-only log. This is the only code that reads or writes LogEntry."""

from collections.abc import Collection, Iterable, Sequence

from games.db import bulk
from games.history import codec
from games.models import LogEntry
from games.rules.events import Event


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
        logs[table_id] += codec.decode(text, version)
    return logs


def commit(table_id: int, events: Sequence[Event], *, after: int) -> Commit:
    """The commit that brings a log from event `after` up to all of these events."""
    return Commit(table_id=table_id, first_seq=after + 1, events=codec.encode(events[after:]))
