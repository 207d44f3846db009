"""Which evening a game is of: that of its day, or in the small hours that of the day before, if there was one.

It depends on the space alone, so that two seasons cannot each claim a game for another evening.
"""

from collections.abc import Collection, Iterable
from datetime import date, datetime, time, timedelta
from typing import Any

from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils import timezone

from games.common import times
from games.common.edtf import names_a_day
from games.spaces.models import Space
from games.tables.history_keys import keys_within
from games.tables.models import Table

# Sent with `space_id`, `first` and `last`. A receiver gives the days among those for which an evening is planned.
listing_planned = Signal()

_SMALL_HOURS_END = time(5)
_A_DAY = timedelta(days=1)
_DATE_LENGTH = len("2026-03-06")


def around(space_id: int, first: date | None, last: date | None) -> QuerySet[Table]:
    """The games of these evenings, with a day to spare at each end for those that pass midnight."""
    first = first - _A_DAY if first and first > date.min else None
    last = last + _A_DAY if last and last < date.max else None
    tables = Table.objects.of(space_id).filter(history_key__range=keys_within(first, last))
    return tables.exclude(status__in=(Table.Status.OPEN, Table.Status.CANCELLED))


def by_table(space_id: int, first: date | None, last: date | None) -> dict[int, date]:
    """By id, the evening of each game of these evenings."""
    rows = dict(around(space_id, first, last).values_list("pk", "played_at"))
    evenings = _by_text(set(rows.values()), space_id)
    found = ((table_id, evenings.get(played_at)) for table_id, played_at in rows.items())
    return {table_id: day for table_id, day in found if day and (first or day) <= day <= (last or day)}


def of_dates(space_id: int, texts: Collection[str]) -> dict[str, date]:
    """By `played_at`, for games that need not be stored yet. One that names no day is left out."""
    late = [date.fromisoformat(text[:_DATE_LENGTH]) for text in texts if names_a_day(text) and _is_late(text)]
    stored = around(space_id, min(late), max(late)).values_list("played_at", flat=True).distinct() if late else ()
    return _by_text({*texts, *stored}, space_id)


def tonight(space: Space) -> date:
    """The evening that a game played now would be of."""
    now = times.written(timezone.now(), space.zone)
    return of_dates(space.pk, [now])[now]


def _by_text(texts: Iterable[str], space_id: int) -> dict[str, date]:
    days, late = dict[str, date](), dict[str, date]()
    for text in filter(names_a_day, texts):
        (late if _is_late(text) else days)[text] = date.fromisoformat(text[:_DATE_LENGTH])
    evenings = set(days.values())
    if late:
        period = {"first": min(late.values()) - _A_DAY, "last": max(late.values())}
        answers: list[Any] = listing_planned.send(Space, space_id=space_id, **period)
        evenings.update(*(planned for _receiver, planned in answers))
    return days | {text: day - _A_DAY if day - _A_DAY in evenings else day for text, day in late.items()}


def _is_late(played_at: str) -> bool:
    """By the hour that is written in it, which is the hour that it was there."""
    moment = datetime.fromisoformat(played_at)
    # Spreadsheets write a date as its midnight.
    is_a_date = moment.tzinfo is None and moment.time() == time.min
    return moment.time() < _SMALL_HOURS_END and not is_a_date and moment.date() > date.min
