"""When a game was played, in the Extended Date/Time Format.

It reads level 1 for the years 1 to 9999. Of level 2 it reads sets in square brackets, `X` and marks of doubt within an
interval, and a mark on one part of a date, which counts for the whole. python-edtf writes no words for a date, and
reads no Swedish.
"""

import re
from calendar import monthrange
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from games.common import times

SPRING, SUMMER, AUTUMN, WINTER = 21, 22, 23, 24
# Each begins and ends in a month that is counted from its year's January. "Winter 1850" may be either of two.
_SEASONS = {SPRING: (3, 5), SUMMER: (6, 8), AUTUMN: (9, 11), WINTER: (1, 14)}
A_DAY = timedelta(days=1)

_EXACT = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[T ]|$)")
_MARK = "[?~%]?"
_POINT = re.compile(
    rf"{_MARK}(?P<year>[0-9]{{4}}|[0-9]{{3}}X|[0-9]{{2}}XX){_MARK}"
    rf"(?:-{_MARK}(?P<month>[0-9]{{2}}|XX){_MARK}(?:-{_MARK}(?P<day>[0-9]{{2}}|XX){_MARK})?)?"
)


class Point(NamedTuple):
    """A century, decade, year, season, month or day. `years` is 100 or 10 for the first two."""

    year: int
    month: int | None = None
    day: int | None = None
    years: int = 1
    is_approximate: bool = False
    is_uncertain: bool = False

    @property
    def first(self) -> date:
        return date(self.year, self._months[0], 1 if self.day is None else self.day)

    @property
    def last(self) -> date:
        more_years, month = divmod(self._months[1] - 1, 12)
        year = self.year + self.years - 1 + more_years
        return date(year, month + 1, monthrange(year, month + 1)[1] if self.day is None else self.day)

    def before(self) -> "Point":
        """The year, month or day that ends as this begins."""
        return self._as_precisely(self.first - A_DAY)

    def after(self) -> "Point":
        return self._as_precisely(self.last + A_DAY)

    def __str__(self) -> str:
        year = f"{self.year:04}"[: 5 - len(str(self.years))].ljust(4, "X")
        parts = [year, *(f"{part:02}" for part in (self.month, self.day) if part is not None)]
        return "-".join(parts) + ("", "~", "?", "%")[self.is_approximate + 2 * self.is_uncertain]

    @property
    def _months(self) -> tuple[int, int]:
        return (1, 12) if self.month is None else _SEASONS.get(self.month, (self.month, self.month))

    def _as_precisely(self, day: date) -> "Point":
        return self._replace(year=day.year, month=self.month and day.month, day=self.day and day.day, years=1)


class Interval(NamedTuple):
    """An end is None if it is open or not known. A single date is both ends."""

    start: Point | None
    end: Point | None


class Span(NamedTuple):
    """The earliest and the latest day on which a game can have been played. One of them may be open."""

    earliest: date | None
    latest: date | None

    @property
    def closed(self) -> tuple[date, date]:
        return self.earliest or date.min, self.latest or date.max


def parse(text: str) -> list[Interval]:
    """The alternatives that it gives, which are one unless it is a set. It takes no time of day.

    Raises ValueError.
    """
    if text.startswith("[") and text.endswith("]"):
        intervals = [_interval(member, "..") for member in text[1:-1].split(",")]
    else:
        intervals = [_interval(text, "/")]
    if not any(_span(intervals)):
        raise ValueError(f"{text!r} is open at both ends")
    return intervals


def parse_point(text: str) -> Point:
    """A mark of doubt on any part is taken to be of the whole. Raises ValueError."""
    if not (found := _POINT.fullmatch(text)):
        raise ValueError(f"{text!r} is not in EDTF")
    month, day = (None if part in (None, "XX") else int(part) for part in found.group("month", "day"))
    year, years = int(found["year"].replace("X", "0")), 10 ** found["year"].count("X")
    if (years > 1 and month is not None) or (found["day"] and month in _SEASONS) or (month is None and day is not None):
        raise ValueError(f"{text!r} has a part that the one before it does not allow")
    point = Point(year, month, day, years, "~" in text or "%" in text, "?" in text or "%" in text)
    # Either end raises if the calendar has no such day.
    point.first, point.last  # noqa: B018
    return point


def is_valid(text: str) -> bool:
    try:
        parse(text)
    except ValueError:
        return False
    return True


def names_a_day(played_at: str) -> bool:
    """Whether it is one day, with no doubt and perhaps with a time."""
    return _EXACT.match(played_at) is not None


def span_of(played_at: str) -> Span:
    """A time's day is the one that is written in it, whatever its offset. With no date, both ends are None."""
    if names_a_day(played_at):
        return Span(day := date.fromisoformat(played_at[:10]), day)
    return _span(parse(played_at)) if played_at else Span(None, None)


def day_of(played_at: str) -> date | None:
    """The day that a game is listed under: its earliest, or if that is open its latest."""
    earliest, latest = span_of(played_at)
    return earliest or latest


def first_moment(played_at: str) -> datetime | None:
    """Its time, or else the beginning in UTC of the day that it is listed under."""
    if names_a_day(played_at):
        return times.start_of(played_at)
    day = day_of(played_at)
    return datetime.combine(day, time.min, UTC) if day else None


def _interval(text: str, between: str) -> Interval:
    if between not in text:
        return Interval(point := parse_point(text), point)
    start, end = (None if each in ("", "..") else parse_point(each) for each in text.split(between))
    if start and end and start.first > end.last:
        raise ValueError(f"{text!r} ends before it begins")
    # An open interval is told by the day just outside it, which the calendar must have.
    if (start and not end and start.first == date.min) or (end and not start and end.last == date.max):
        raise ValueError(f"{text!r} is all of time")
    return Interval(start, end)


def _span(intervals: list[Interval]) -> Span:
    firsts = [start.first for start, _end in intervals if start]
    lasts = [end.last for _start, end in intervals if end]
    whole = len(intervals)
    return Span(min(firsts) if len(firsts) == whole else None, max(lasts) if len(lasts) == whole else None)
