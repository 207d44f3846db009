"""Times in ISO 8601."""

import re
from datetime import UTC, datetime, tzinfo
from functools import cache
from typing import Annotated
from zoneinfo import ZoneInfo, available_timezones

from msgspec import Meta

# The type of a time in a reply. Saying that it has a zone makes it a `date-time` in the OpenAPI document.
Instant = Annotated[datetime, Meta(tz=True)]

_YEAR_OR_MONTH = re.compile(r"([0-9]{4})(?:-([0-9]{2}))?")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}([T ].+)?")


def has_a_time(text: str) -> bool:
    """For a text in ISO 8601: whether it is more than a year, a month or a date."""
    return len(text) > len("2026-03-06")


def zone_called(name: str) -> ZoneInfo | None:
    return ZoneInfo(name) if name in zones() else None


@cache
def zones() -> set[str]:
    # The machine's own zone would make a schedule depend on where it runs.
    return available_timezones() - {"localtime"}


def start_of(text: str) -> datetime:
    """The first moment of the year, month, date or time that the text names, in UTC unless it gives an offset.

    Raises ValueError if it names none.
    """
    if short := _YEAR_OR_MONTH.fullmatch(text):
        return datetime(int(short[1]), int(short[2] or 1), 1, tzinfo=UTC)
    if not _DATE.fullmatch(text):
        raise ValueError(f"{text!r} is not in ISO 8601")
    moment = datetime.fromisoformat(text)
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError as error:
        raise ValueError(str(error)) from error


def written(moment: datetime, zone: tzinfo) -> str:
    """With the zone's offset, so that the text shows the day and the hour that it was there."""
    return moment.astimezone(zone).isoformat(timespec="seconds").replace("+00:00", "Z")
