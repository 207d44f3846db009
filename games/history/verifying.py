"""Checking stored tables against the rules as they are now."""

from itertools import zip_longest

from games.history import codec, log
from games.models import Table
from games.records.faults import RecordError
from games.records.replaying import replay
from games.records.writing import record_of
from games.rules.match import opening


def difference(table: Table) -> str | None:
    """Run the table's stored cards and moves through the rules, and say where they part from its log."""
    try:
        events = log.read(table.pk)
        if len(events) < table.seq:
            return f"the log has {len(events)} events, where the table counts {table.seq}"
        if not events:
            return None
        names = [f"seat {seat}" for seat in range(opening(events).size)]
        again = replay(record_of(events, names, table.heading)).events
    except RecordError as error:
        return f"the rules refuse it: {error}"
    except (codec.UnknownFormatError, ValueError, LookupError, TypeError) as error:
        return f"its log cannot be read: {error}"
    # The first event is left out: it is the input, and may lack options that have been added since.
    for seq, (stored, replayed) in enumerate(zip_longest(events[1:], again[1:]), 2):
        if stored != replayed:
            return f"event {seq} is {stored}, where the rules give {replayed}"
    return None
