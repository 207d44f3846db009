"""History on its way out: records, and results for a spreadsheet."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import IO, Any

import msgspec
from django.db.models import Max, Sum

from games.history import log, rereading
from games.models import Table
from games.queries.search import Search
from games.queries.seating import seated_at
from games.records.record import Heading, Record, RecordedDeal
from games.records.writing import as_json, record_of
from games.rules.events import DealClosed, Event
from games.rules.visibility import Transcript
from games.transfer import csv_output, xlsx_output

RESULT_COLUMNS = (
    "table",
    "id",
    "played_at",
    "status",
    "game",
    "variant",
    "stake",
    "tournament",
    "seat",
    "player",
    "name",
    "won",
    "net",
    "place",
)


def chunks_of(search: Search) -> Iterator[list[Table]]:
    """The tables that a search finds, the oldest first, and no newer than the newest there is now.

    Without that bound an export could chase a running tournament to its end.
    """
    newest = Table.objects.aggregate(newest=Max("pk", default=0))["newest"]
    return rereading.chunks(search.tables().filter(pk__lte=newest).select_related("ruleset", "variant"))


def records_of(tables: Sequence[Table]) -> Iterator[dict[str, Any]]:
    """The record of each table. That of a game in play stops before the first hidden card."""
    ids = [table.pk for table in tables]
    logs, seats = log.read_many(ids), seated_at(ids)
    for table in tables:
        names, events = [seat.name for seat in seats[table.pk]], logs[table.pk][: table.seq]
        if events:
            public = Transcript(events, live=True).public_events() if table.is_live else events
            yield whole_record(public, names, table.heading, table.unplayed or "")
        elif names:  # A table with no seats has just been removed.
            yield as_json(Record(table.heading, table.ruleset.rules(table.stake), tuple(names), len(names) - 1, ()))


def whole_record(events: Sequence[Event], names: Sequence[str], heading: Heading, unplayed: str) -> dict[str, Any]:
    """With the deals that could not be played, the first of which the events have begun."""
    record = record_of(events, names, heading)
    if unplayed:
        kept = msgspec.json.decode(unplayed, type=tuple[RecordedDeal, ...])
        record = replace(record, deals=record.deals[: _deals_played(events)] + kept)
    return as_json(record)


def _deals_played(events: Sequence[Event]) -> int:
    return sum(isinstance(event, DealClosed) for event in events)


def records_ndjson(chunks: Iterable[Sequence[Table]]) -> Iterator[bytes]:
    encoder = msgspec.json.Encoder()
    for tables in chunks:
        yield encoder.encode_lines(records_of(tables))


def results_csv(chunks: Iterable[Sequence[Table]]) -> Iterator[bytes]:
    yield csv_output.csv_bytes([RESULT_COLUMNS])
    for tables in chunks:
        yield csv_output.csv_bytes(_results_of(tables))


def results_xlsx(search: Search) -> IO[bytes]:
    xlsx_output.check_rows(search.tables().aggregate(rows=Sum("size", default=0))["rows"])
    return xlsx_output.workbook_of(chain([RESULT_COLUMNS], chain.from_iterable(map(_results_of, chunks_of(search)))))


def _results_of(tables: Sequence[Table]) -> Iterator[Sequence[object]]:
    """A row for each seat."""
    seats = seated_at([table.pk for table in tables])
    for table in tables:
        for seat in seats[table.pk]:
            yield (
                table.pk, table.heading.id, table.played_at, table.status, table.game, table.variant,
                table.stake, table.tournament_id, seat.seat, seat.player, seat.name,
                seat.seat == table.winner_seat if table.status == Table.Status.FINISHED else None,
                seat.net, seat.place,
            )  # fmt: skip
