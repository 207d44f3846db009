"""The append-only log. This is the only code that reads or writes LogEntry.

A correction, or a deal that a scorer takes back, appends the whole game anew.
 So a table's events are those from its last `game_started` on.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from games.rules.card_names import KILLE_PACK
from games.rules.events import Event, GameStarted
from games.rules.match import opening
from games.rules.packs import Pack
from games.rules.registry import stored_pack
from games.site.db import bulk
from games.tables import codec
from games.tables.models import LogEntry


class Commit(bulk.TableRow, kw_only=True):
    """A run of one table's events, encoded. `first_seq` is the `seq` of the first."""

    first_seq: int
    events: str
    format: int = codec.FORMAT


class Start(NamedTuple):
    """Where a table's present events begin in its log, and how many they are."""

    first_seq: int
    length: int


def append(commits: Iterable[Commit]) -> None:
    bulk.insert(LogEntry, list(commits))


def read(table_id: int) -> list[Event]:
    return read_many([table_id])[table_id]


def read_many(table_ids: Collection[int]) -> dict[int, list[Event]]:
    logs: dict[int, list[Event]] = {table_id: [] for table_id in table_ids}
    for table_id, _first_seq, events in _versions(LogEntry.objects.filter(table__in=table_ids)):
        logs[table_id] = events
    return logs


def last_starts(table_ids: Collection[int]) -> dict[int, Start]:
    versions = _versions(LogEntry.objects.filter(table__in=table_ids))
    return {table_id: Start(first_seq, len(events)) for table_id, first_seq, events in versions}


def read_from(table_id: int, first_seq: int) -> list[Event]:
    """The revision of an imported table that begins there."""
    return next(_versions(LogEntry.objects.filter(table=table_id, first_seq__gte=first_seq)))[2]


def _versions(entries: QuerySet[LogEntry]) -> Iterator[tuple[int, int, list[Event]]]:
    """Each run of events from a `game_started` on, with its table and its first `seq`."""
    run: tuple[int, int, list[Event]] | None = None
    rows = entries.order_by("table_id", "first_seq").values_list("table_id", "first_seq", "format", "events")
    for table_id, first_seq, version, text in rows:
        so_far = run[2] if run and run[0] == table_id else []
        events = codec.decode(text, version, pack=_pack_of(opening(so_far)) if so_far else KILLE_PACK)
        if so_far and not (events and isinstance(events[0], GameStarted)):
            so_far += events
            continue
        if run:
            yield run
        run = table_id, first_seq, events
    if run:
        yield run


def _pack_of(start: GameStarted) -> Pack:
    return stored_pack(start.game, start.rules)


def going_on(table_id: int, events: Sequence[Event], last: Start) -> Commit:
    """For events that begin with those that the table has."""
    return anew(table_id, events[last.length :], last)


def anew(table_id: int, events: Sequence[Event], last: Start) -> Commit:
    return Commit(table_id=table_id, first_seq=last.first_seq + last.length, events=codec.encode(events))


def commit(table_id: int, events: Sequence[Event], *, after: int) -> Commit:
    """The commit that brings a log from event `after` up to all of these events."""
    return Commit(table_id=table_id, first_seq=after + 1, events=codec.encode(events[after:]))
