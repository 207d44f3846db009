"""A game's date in the reader's language, as exactly as it is known."""

from django.contrib.humanize.templatetags.humanize import ordinal
from django.utils.formats import date_format

from games.common import edtf, language
from games.common.edtf import AUTUMN, SPRING, SUMMER, WINTER, Interval, Point
from games.common.language import _, either, gettext_noop

_SEASONS = {
    SPRING: gettext_noop("spring {year}"),
    SUMMER: gettext_noop("summer {year}"),
    AUTUMN: gettext_noop("autumn {year}"),
    WINTER: gettext_noop("winter {year}"),
}


def in_words(played_at: str) -> str:
    """Without any time of day."""
    if edtf.names_a_day(played_at):
        return date_format(edtf.span_of(played_at).closed[0], "j F Y")
    return either(list(map(_interval, edtf.parse(played_at)))) if played_at else ""


def _interval(interval: Interval) -> str:
    start, end = interval
    if start and end:
        return _point(start) if start == end else _range(start, end)
    if start:
        return _("after {date}", date=_point(start.before()))
    return _("before {date}", date=_point(end.after())) if end else ""


def _range(start: Point, end: Point) -> str:
    if (start.is_approximate, start.is_uncertain) == (end.is_approximate, end.is_uncertain):
        return _with_doubt(_joined(_period(start), _period(end)), start)
    return f"{_point(start)} – {_point(end)}"


def _joined(start: str, end: str) -> str:
    return f"{start}–{end}" if (start + end).isdecimal() else f"{start} – {end}"


def _point(point: Point) -> str:
    return _with_doubt(_period(point), point)


def _with_doubt(words: str, point: Point) -> str:
    return (_("c. {date}", date=words) if point.is_approximate else words) + "?" * point.is_uncertain


def _period(point: Point) -> str:
    year = str(point.year)
    if point.years == 100:
        # English counts the centuries, and Swedish calls each by its first year.
        is_counted = language.current() == language.ENGLISH
        return _("{century} century", century=ordinal(point.year // 100 + 1) if is_counted else year)
    if point.years == 10:
        # In both languages, the words for a century's first decade would be taken for the century.
        return _("{decade}s", decade=year) if point.year % 100 else f"{year}–{point.last.year}"
    if point.month in _SEASONS:
        return _(_SEASONS[point.month], year=year)
    return date_format(point.first, "j F Y" if point.day else "F Y") if point.month else year
