"""The usual spellings of a date in English and Swedish, turned into ISO 8601.

It is ours because it must refuse the ambiguous dates that libraries guess at.
"""

import re
from contextlib import suppress
from datetime import date, datetime, time
from typing import Literal

from games.common import times
from games.common.language import _
from games.common.text import quoted, tidy_name

DateOrder = Literal["dmy", "mdy"]

_MONTH_NAMES = (
    "january januari januarii",
    "february februari februarii",
    "march mars martii",
    "april aprilis",
    "may maj maji",
    "june juni junii",
    "july juli julii",
    "august augusti",
    "september septembris",
    "october oktober octobris",
    "november novembris",
    "december decembris",
)
# A month may be cut short anywhere after its third letter.
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
}

_FILLER = re.compile(
    r"\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
    r"|(?:mån|tis|ons|tors?|fre|lör|sön)(?:dag(?:en)?)?|the|of|den|d|år|anno)\b\.?"
    r"|(?<=[0-9])(?:st|nd|rd|th|:[ae])\b|,"
)
_TIME = re.compile(
    # With no word before it, 19.30 is a time only after a whole date.
    r"(?:(?:\bkl[.:]?|\bklockan|\bat) ?(?=[0-9])|[ t](?=[0-9]{1,2}:)"
    r"|(?<=[0-9]{2})\.?[ t](?:- )?(?=[0-9]{1,2}\.[0-9]{2}(?![0-9])))"
    r"(?P<hour>[0-9]{1,2})(?:[:.]?(?P<minute>[0-9]{2})(?:[:.](?P<second>[0-9]{2})(?:\.[0-9]+)?)?)?"
    r" ?(?:(?P<half>[ap])\.?m\.?)? ?(?P<offset>z|utc|gmt|[+-](?:0[0-9]|1[0-4]):?[0-9]{2})?"
    # An evening's end, as in 19.00-22.30.
    r"(?: ?- ?[0-9]{1,2}(?:[:.][0-9]{2})?)?\.?$"
)
_TIME_FIRST = re.compile(r"((?:kl[.:]?|klockan) ?[0-9]{1,2}(?:[:.][0-9]{2})?) (.+)")
# Python would take 19.30 for 19 o'clock and a fraction.
_FRACTION_OF_AN_HOUR = re.compile(r"[T ][0-9]{2}[.,]")
_YEAR, _MONTH, _DAY = r"(?P<year>[0-9]{4})", r"(?P<month>[0-9]{1,2})", r"(?P<day>[0-9]{1,2})"
_NAME, _GAP = r"(?P<name>[a-z]+)", r"[-/. ]+"
_FORMS = [
    re.compile(form)
    for form in (
        rf"{_YEAR}(?:\.0)?",
        rf"{_YEAR}{_GAP}{_MONTH}(?:{_GAP}{_DAY})?",
        rf"{_YEAR}(?=[0-9]{{4}}$){_MONTH}{_DAY}",
        rf"{_YEAR}{_GAP}{_NAME}(?:{_GAP}{_DAY})?",
        rf"(?:{_DAY}[-/. ]*)?{_NAME}[-/. ]*{_YEAR}",
        rf"{_NAME}{_GAP}{_DAY}{_GAP}{_YEAR}",
        rf"{_MONTH}{_GAP}{_YEAR}",
        # Only those who put the day first write 6.3.1897, or the Swedish 6/3 1897.
        rf"{_DAY}\. ?{_MONTH}[. ]+{_YEAR}",
        rf"{_DAY}/{_MONTH}[- ]+{_YEAR}",
    )
]
_EITHER_WAY = re.compile(rf"([0-9]{{1,2}}){_GAP}([0-9]{{1,2}}){_GAP}([0-9]{{4}})")
_NO_CENTURY = re.compile(rf"[0-9]{{1,2}}{_GAP}(?:[0-9]{{1,2}}|[a-z]+){_GAP}[0-9]{{2}}|[0-9]{{6}}")
_DAY_NUMBER = re.compile(r"[0-9]{5}(?:[.,][0-9]+)?")


class DateError(ValueError):
    code = "invalid_date"


class AmbiguousDateError(DateError):
    code = "ambiguous_date"


class EitherWayError(AmbiguousDateError):
    """A `DateOrder` would settle it."""


def read_date(text: str, order: DateOrder | None = None) -> str:
    """The year, month, date or time that the text names. Midnight is a date, as a spreadsheet writes one."""
    words, clock = _day_and_clock(text)
    try:
        day = _day(words, order)
        if clock and (moment := _time(clock)).isoformat() not in ("00:00:00", "00:00:00+00:00"):
            day = datetime.combine(date.fromisoformat(day), moment).isoformat()
        times.start_of(day)
    except AmbiguousDateError as error:
        raise type(error)(_("{text} is ambiguous: {reason}", text=quoted(text), reason=error)) from None
    except ValueError:
        reason = _(
            "{text} is no date such as 1897-03-06, 6 March 1897, 1897-03-06T19:30, c. 1850, 1850s or 1850–1860",
            text=quoted(text),
        )
        raise DateError(reason) from None
    return day


def is_iso(text: str) -> bool:
    with suppress(ValueError):
        times.start_of(text)
        return not _FRACTION_OF_AN_HOUR.search(text)
    return False


def order_shown_by(text: str) -> DateOrder | None:
    """For a date such as 13/03/2026, which can be read in one way only."""
    found = _EITHER_WAY.fullmatch(_day_and_clock(text)[0])
    if not found or (int(found[1]) > 12) == (int(found[2]) > 12):
        return None
    return "dmy" if int(found[1]) > 12 else "mdy"


def _day_and_clock(text: str) -> tuple[str, re.Match[str] | None]:
    words = re.sub(r"(?<=[ .][0-9]{2}),(?=[0-5][0-9]$)", ".", tidy_name(text).lower().replace("\u2013", "-"))
    words = " ".join(_FILLER.sub(" ", words).split())
    if time_first := _TIME_FIRST.fullmatch(words):
        words = f"{time_first[2]} {time_first[1]}"
    clock = _TIME.search(words)
    day = words[: clock.start() if clock else None].strip(" .-")
    # In 2026 03.06 the last two are no time.
    return (words, None) if clock and day.isdecimal() and len(day) == 4 else (day, clock)


def _day(words: str, order: DateOrder | None) -> str:
    for form in _FORMS:
        if found := form.fullmatch(words):
            parts = found.groupdict()
            month = _MONTHS.get(parts["name"], 0) if "name" in parts else parts.get("month")
            return "-".join(
                [parts["year"], *(f"{int(part):02}" for part in (month, parts.get("day")) if part is not None)]
            )
    if found := _EITHER_WAY.fullmatch(words):
        first, second, year = map(int, found.groups())
        readings = {date(year, month, day) for day, month in ((first, second), (second, first)) if month <= 12}
        if len(readings) > 1 and order:
            return (date(year, second, first) if order == "dmy" else date(year, first, second)).isoformat()
        if len(readings) > 1:
            raise EitherWayError(
                _(
                    "the day or the month may come first; write {earlier} or {later}, or give the date order",
                    earlier=min(readings),
                    later=max(readings),
                )
            )
        if readings:
            return readings.pop().isoformat()
    if _NO_CENTURY.fullmatch(words):
        raise AmbiguousDateError(_("the century is missing; write the year in full, as in 1897-03-06"))
    if _DAY_NUMBER.fullmatch(words):
        raise AmbiguousDateError(_("it looks like a spreadsheet's count of days; format the cell as a date"))
    raise ValueError(words)


def _time(clock: re.Match[str]) -> time:
    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    offset = "Z" if clock["offset"] in ("z", "utc", "gmt") else clock["offset"] or ""
    return time.fromisoformat(f"{hour:02}:{clock['minute'] or '00'}:{clock['second'] or '00'}{offset}")
