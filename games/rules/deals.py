"""A table's events, deal by deal."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from games.rules.events import DealBegun, DealClosed, Event


class DealEvents(NamedTuple):
    number: int
    # The `seq` of the first of `events`.
    first_seq: int
    begun: DealBegun
    # None while the deal is in play.
    closed: DealClosed | None
    # From the dealing to the next, so with the exits and re-entries that followed.
    events: Sequence[Event]


def deals_of(events: Sequence[Event]) -> Iterator[DealEvents]:
    number, start = 0, 0
    begun: DealBegun | None = None
    closed: DealClosed | None = None
    for index, event in enumerate(events):
        if not event.bounds_a_deal:
            continue
        if isinstance(event, DealBegun):
            if begun is not None:
                yield DealEvents(number, start + 1, begun, closed, events[start:index])
            number, start, begun, closed = number + 1, index, event, None
        elif isinstance(event, DealClosed):
            closed = event
    if begun is not None:
        yield DealEvents(number, start + 1, begun, closed, events[start:])
