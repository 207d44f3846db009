"""History on its way out: records, and results for a spreadsheet."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec
from django.db.models import Max

from games.history import log, rereading
from games.models import Table
from games.queries.search import Search
from games.queries.seating import seated_at
from games.records.record import Record
from games.records.writing import as_json, record_of
from games.rules.visibility import Transcript
from games.transfer import csv_output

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
            yield as_json(record_of(public, names, table.heading))
        elif names:  # A table with no seats has just been removed.
            yield as_json(Record(table.heading, table.ruleset.rules(table.stake), tuple(names), len(names) - 1, ()))


def records_ndjson(chunks: Iterable[Sequence[Table]]) -> Iterator[bytes]:
    encoder = msgspec.json.Encoder()
    for tables in chunks:
        yield encoder.encode_lines(records_of(tables))


def results_csv(chunks: Iterable[Sequence[Table]]) -> Iterator[bytes]:
    """A row for each seat of each table."""
    yield csv_output.csv_bytes([RESULT_COLUMNS])
    for tables in chunks:
        seats = seated_at([table.pk for table in tables])
        yield csv_output.csv_bytes(
            (
                table.pk, table.heading.id, table.played_at, table.status, table.game, table.variant,
                table.stake, table.tournament_id, seat.seat, seat.player, seat.name,
                seat.seat == table.winner_seat if table.status == Table.Status.FINISHED else None,
                seat.net, seat.place,
            )
            for table in tables
            for seat in seats[table.pk]
        )  # fmt: skip
