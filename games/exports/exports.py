"""History on its way out: reading it a few tables at a time, and writing it as records."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec
from django.db.models import QuerySet

from games.records.record import Heading, Record, RecordedDeal
from games.records.writing import as_json, record_of
from games.rules.events import DealClosed, Event
from games.rules.visibility import Transcript
from games.site.db.snapshots import release_connection, snapshot
from games.tables import log
from games.tables.models import Table
from games.tables.rereading import CHUNK
from games.tables.seating import Seated, seated_at


class Exported(NamedTuple):
    """A table, its seats and its events as they were at one moment. The events hold every card, hidden or not."""

    table: Table
    seats: Sequence[Seated]
    events: Sequence[Event]


def ids_in_chunks(tables: QuerySet[Table]) -> Iterator[list[int]]:
    """In the order stored. They are fixed at the start, so that an export does not chase a running tournament.

    No connection is held between chunks, since a download may be paused for any time.
    """
    ids = array("q", tables.order_by("pk").values_list("pk", flat=True).iterator())
    for start in range(0, len(ids), CHUNK):
        release_connection()
        yield ids[start : start + CHUNK].tolist()
    release_connection()


def read(table_ids: Sequence[int], *, with_events: bool = True) -> list[Exported]:
    """Those of the tables that are still there."""
    tables = Table.objects.unscoped().filter(pk__in=table_ids).prefetch_related("ruleset", "variant").order_by("pk")
    with snapshot():
        chunk = list(tables)
        ids = [table.pk for table in chunk]
        seats, logs = seated_at(ids), log.read_many(ids if with_events else ())
    release_connection()
    return [Exported(table, seats[table.pk], logs.get(table.pk, ())) for table in chunk]


def ndjson_of(table_ids: Sequence[int]) -> bytes:
    return msgspec.json.Encoder().encode_lines(map(record_of_exported, read(table_ids)))


def record_of_table(table_id: int) -> dict[str, Any] | None:
    return next(map(record_of_exported, read([table_id])), None)


def whole_record(events: Sequence[Event], names: Sequence[str], heading: Heading, unplayed: str) -> Record:
    """With the deals that could not be played, the first of which the events have begun."""
    record = record_of(events, names, heading)
    if not unplayed:
        return record
    cards = record.rules.pack.by_key
    kept = msgspec.json.decode(unplayed, type=tuple[RecordedDeal, ...], dec_hook=lambda _, key: cards[key])
    return replace(record, deals=record.deals[: _deals_played(events)] + kept)


def record_of_exported(exported: Exported) -> dict[str, Any]:
    return record_of_events(exported.table, [seat.name for seat in exported.seats], exported.events)


def record_of_events(table: Table, names: Sequence[str], events: Sequence[Event]) -> dict[str, Any]:
    """That of a game in play stops before the first hidden card."""
    if not events:
        return as_json(Record(table.heading, table.ruleset.rules(table.stake), tuple(names), len(names) - 1, ()))
    public = Transcript(events, live=True).public_events() if table.is_live else events
    return as_json(whole_record(public, names, table.heading, table.unplayed or ""))


def _deals_played(events: Sequence[Event]) -> int:
    return sum(isinstance(event, DealClosed) for event in events)
