"""Approximate dates, periods and ranges, as people write them in English and Swedish, turned into EDTF."""

import re
from collections.abc import Iterator
from contextlib import suppress

from games.common import edtf
from games.common.edtf import AUTUMN, SPRING, SUMMER, WINTER, Point
from games.common.language import _
from games.common.text import quoted, tidy_name
from games.records.date_spellings import AmbiguousDateError, DateError, DateOrder, read_date

_ABOUT = r"circa|cirka|c:a|ca|c|about|around|approx(?:imately)?|omkring|omkr|kring|runt|ungefär"
_PERHAPS = r"probably|possibly|perhaps|maybe|troligen|troligtvis|sannolikt|möjligen|kanske"
_APPROXIMATE = re.compile(rf"(?:(?:{_ABOUT})(?![a-zåäö])\.?|~) ?(.+)|(.+?)(?: \(?(?:circa|cirka|ca)\.?\)?|~)")
_UNCERTAIN = re.compile(rf"(?:{_PERHAPS}) (.+)|(.+?) ?(?:\?|\(\?\))")
_FILLER = re.compile(r"\b(?:some ?time|någon gång|in|during|the|på|under|i|år)\b ?")

_BEFORE = re.compile(r"(?:before |prior to |pre[- ]|före |innan )(.+)")
_AFTER = re.compile(r"(?:after |post[- ]|efter )(.+)")
_AT_THE_LATEST = re.compile(r"(?:by|not after|no later than|senast) (.+)|(.+) (?:or earlier|eller tidigare)")
_AT_THE_EARLIEST = re.compile(r"(?:not before|no earlier than|tidigast) (.+)|(.+) (?:or later|eller senare)")
_BETWEEN = re.compile(r"(?:between|mellan) (.+) (?:and|och) (.+)")
_FROM = re.compile(r"^(?:from|från|between|mellan|åren) ")
_TO = re.compile(r" ?[-–—/] ?| (?:to|until|till) ")
_OR = re.compile(r" (?:or|eller) ")

_SEASONS = {
    name: season
    for season, names in {
        SPRING: "spring vår våren",
        SUMMER: "summer sommar sommaren",
        AUTUMN: "autumn fall höst hösten",
        WINTER: "winter vinter vintern",
    }.items()
    for name in names.split()
}
_SEASON = re.compile(rf"({'|'.join(_SEASONS)}),? (?:of )?([0-9]{{4}})")
_ONE_WINTER = re.compile(r"(?:winter|vintern?) (?:of )?([0-9]{4}) ?[-–/] ?([0-9]{2}|[0-9]{4})")
_TURN_OF_A_CENTURY = re.compile(r"sekelskiftet ([0-9]{2}00)")
_ORDINALS = {"sixteenth": 16, "seventeenth": 17, "eighteenth": 18, "nineteenth": 19, "twentieth": 20}
_CENTURY = re.compile(rf"(?:([0-9]{{1,2}})(?:st|nd|rd|th)|({'|'.join(_ORDINALS)}))[- ](?:century|cent\.?|c\.?)")
_IN_ENGLISH_TENS = re.compile(r"([0-9]{3}0)['’]?s")
_IN_SWEDISH_TENS = re.compile(r"([0-9]{3}0)[- ]?tal(?:ets?)?")
_TENS_OF_NO_CENTURY = re.compile(r"['’]?[0-9]0(?:['’]?s|[- ]?tal(?:et)?)")
# The first and last year of each part, in hundredths of its century or decade. Thirds are only roughly meant.
_PARTS = {
    "early|beginning|tidigt|tidiga|början": (0, 33),
    "mid|middle|mitten|mitt": (40, 60),
    "late|end|sent|sena|slutet|slut": (67, 99),
    "first half|första hälften|första hälft|förra hälft": (0, 49),
    "second half|andra hälften|andra hälft|senare hälften|senare hälft": (50, 99),
}
_PART_FORMS = {
    re.compile(rf"(?:{words})(?: of | av |[- ])(.+)|(.+talets) (?:{words})"): ends for words, ends in _PARTS.items()
}
_YEAR = re.compile(r"[0-9]{4}")
_SHORT_RANGE = re.compile(r"([0-9]{2})([0-9]{2})-([0-9]{2})")
# With a hyphen it is a month, as ISO 8601 has it.
_YEAR_DASH_MONTH = re.compile(r"([0-9]{4}) ?[–—] ?(0[1-9]|1[0-2])")
_OPEN_RANGE = re.compile(r"([1-9][0-9]{3}) ?[-–—]|[–—] ?([1-9][0-9]{3})")
_TENS_LEFT_OUT = re.compile(r"([0-9]{3}0)-?")
# EDTF's level 2 has these for quarters and other parts of a year.
_OTHER_PARTS_OF_A_YEAR = range(25, 42)


def read_any_date(text: str, order: DateOrder | None = None) -> str:
    """In EDTF, or with a time in ISO 8601. Raises DateError."""
    if found := _OPEN_RANGE.fullmatch(text.strip()):
        return f"{found[1]}/.." if found[1] else f"../{found[2]}"
    if (found := _YEAR_DASH_MONTH.fullmatch(text.strip())) and 0 < (
        years := (int(found[2]) - int(found[1])) % 100
    ) <= 12:
        reason = _(
            "it may be a month or several years; write {month} or {years}",
            month=f"{found[1]}-{found[2]}",
            years=f"{found[1]}–{int(found[1]) + years}",
        )
        raise AmbiguousDateError(_("{text} is ambiguous: {reason}", text=quoted(text), reason=reason))
    try:
        return read_date(text, order)
    except AmbiguousDateError:
        raise
    except DateError as error:
        no_date = error
    if edtf.is_valid(as_edtf := text.strip().upper()):
        return as_edtf
    words = _FILLER.sub("", tidy_name(text).lower()).strip(" ,")
    try:
        # A cataloguer's brackets say only that the date is not in the source itself.
        as_edtf = _Reader(order).whole(words[1:-1] if words[:1] + words[-1:] == "[]" else words)
        edtf.parse(as_edtf)
    except _UnclearError as error:
        raise AmbiguousDateError(_("{text} is ambiguous: {reason}", text=quoted(text), reason=error)) from None
    except _BackwardsError:
        raise DateError(_("{text} ends before it begins", text=quoted(text))) from None
    except AmbiguousDateError:
        raise
    except (ValueError, OverflowError):
        raise no_date from None
    return as_edtf


def is_a_date(text: str) -> bool:
    """Whether it is meant as one, even if it can be read in two ways."""
    try:
        read_any_date(text)
    except DateError as error:
        return isinstance(error, AmbiguousDateError)
    return True


def may_be_two_years(text: str) -> bool:
    """Such as 1820-21, which in EDTF is a spring."""
    found = _SHORT_RANGE.fullmatch(text)
    return found is not None and found[2] < found[3] and SPRING <= int(found[3]) <= WINTER


class _UnclearError(AmbiguousDateError):
    """It has only the reason, and not yet the text."""


class _BackwardsError(ValueError):
    pass


class _NoPointError(ValueError):
    """The words may still be a range."""


class _Reader:
    """Each method raises ValueError for words that are not of its kind."""

    def __init__(self, order: DateOrder | None) -> None:
        self.order = order

    def whole(self, words: str) -> str:
        bare, *doubts = _without_doubt(words)
        if inner := _inside(_AT_THE_LATEST, bare):
            return f"../{_in_doubt(self.point(inner), *doubts)}"
        if inner := _inside(_AT_THE_EARLIEST, bare):
            return f"{_in_doubt(self.point(inner), *doubts)}/.."
        if inner := _inside(_BEFORE, bare):
            return f"../{_in_doubt(self.point(inner), *doubts).before()}"
        if inner := _inside(_AFTER, bare):
            return f"{_in_doubt(self.point(inner), *doubts).after()}/.."
        if len(options := _OR.split(bare)) > 1:
            pairs = [self.pair(each, options[-1]) for each in options[:-1]]
            points = [*(first for first, _last in pairs), pairs[-1][1]]
            return f"[{','.join(str(_in_doubt(each, *doubts)) for each in points)}]"
        with suppress(_NoPointError):
            return str(self.point(words))
        start, end = self.named_period(bare) or self.range(bare)
        if start.first > end.last:
            raise _BackwardsError
        return "/".join(str(_in_doubt(each, *doubts)) for each in (start, end))

    def point(self, words: str) -> Point:
        bare, is_approximate, is_uncertain = _without_doubt(words)
        return _in_doubt(_period(bare) or self._day_month_or_year(bare), is_approximate, is_uncertain)

    def named_period(self, words: str) -> tuple[Point, Point] | None:
        """One winter, or a part of a century or a decade."""
        if (found := _ONE_WINTER.fullmatch(words)) and str((year := int(found[1])) + 1).endswith(found[2]):
            return Point(year, 12), Point(year + 1, 2)
        for form, (first, last) in _PART_FORMS.items():
            if (inner := _inside(form, words)) and (whole := _period(inner)) and whole.years > 1:
                start, end = (whole.year + share * whole.years // 100 for share in (first, last))
                is_rough = last - first != 49
                return Point(start, is_approximate=is_rough), Point(end, is_approximate=is_rough)
        return None

    def range(self, words: str) -> tuple[Point, Point]:
        """A dash may also be part of a date, so every one is tried, and only one may fit."""
        short = _SHORT_RANGE.fullmatch(words)
        if short and short[2] < short[3] and int(short[3]) in _OTHER_PARTS_OF_A_YEAR:
            reason = _(
                "in EDTF it is a part of one year; for several years write {years}",
                years=f"{short[1]}{short[2]}/{short[1]}{short[3]}",
            )
            raise _UnclearError(reason)
        readings, doubt = set(), None
        for left, right in _halves(words):
            try:
                readings.add(self.pair(left, right))
            except AmbiguousDateError as error:
                doubt = error
            except ValueError:
                continue
        if len(readings) != 1:
            raise doubt or ValueError(words)
        return readings.pop()

    def pair(self, left: str, right: str) -> tuple[Point, Point]:
        """Either may leave out what the other says, as in 1850-55, March-May 1850 and 6-8 March 1850."""
        if _YEAR.fullmatch(left) and re.fullmatch("[0-9]{2}", right) and right > left[2:]:
            right = left[:2] + right
        elif left.isdecimal() and len(left) <= 2:
            if month_and_year := re.fullmatch(r"[0-9]{1,2}\S* ([a-z]+\.? [0-9]{4})", right):
                left = f"{left} {month_and_year[1]}"
        elif _IN_SWEDISH_TENS.fullmatch(right) and (tens := _TENS_LEFT_OUT.fullmatch(left)):
            left = f"{tens[1]}-talet"
        elif _CENTURY.fullmatch(right) and _CENTURY.fullmatch(f"{left} century"):
            left = f"{left} century"
        elif left and not _YEAR.search(left) and (year := _YEAR.search(right, 1)):
            left = f"{left} {year[0]}"
        return self.point(left), self.point(right)

    def _day_month_or_year(self, words: str) -> Point:
        try:
            return edtf.parse_point(read_date(words, self.order))
        except AmbiguousDateError:
            raise
        except ValueError:
            raise _NoPointError(words) from None


def _period(words: str) -> Point | None:
    """A season, a decade or a century."""
    if found := _SEASON.fullmatch(words):
        return Point(int(found[2]), _SEASONS[found[1]])
    if found := _CENTURY.fullmatch(words):
        return Point(100 * (int(found[1] or _ORDINALS[found[2]]) - 1), years=100)
    if found := _TURN_OF_A_CENTURY.fullmatch(words):
        return Point(int(found[1]), is_approximate=True)
    if found := _IN_SWEDISH_TENS.fullmatch(words):
        return Point(year := int(found[1]), years=10 if year % 100 else 100)
    if found := _IN_ENGLISH_TENS.fullmatch(words):
        if (year := int(found[1])) % 100:
            return Point(year, years=10)
        reason = _(
            "it may be a decade or a century; write {decade} or {century}",
            decade=f"{year}–{year + 9}",
            century=f"{year}–{year + 99}",
        )
        raise _UnclearError(reason)
    if _TENS_OF_NO_CENTURY.fullmatch(words):
        raise _UnclearError(_("the century is missing; write the decade in full, as in 1850s"))
    return None


def _halves(words: str) -> Iterator[tuple[str, str]]:
    if found := _BETWEEN.fullmatch(words):
        yield found[1], found[2]
        return
    words = _FROM.sub("", words)
    for gap in _TO.finditer(words):
        yield words[: gap.start()], words[gap.end() :]


def _without_doubt(words: str) -> tuple[str, bool, bool]:
    """And whether they said that the date is approximate, and that it is uncertain."""
    uncertain = _inside(_UNCERTAIN, words)
    approximate = _inside(_APPROXIMATE, uncertain or words)
    return approximate or uncertain or words, bool(approximate), bool(uncertain)


def _in_doubt(point: Point, is_approximate: bool, is_uncertain: bool) -> Point:
    return point._replace(
        is_approximate=point.is_approximate or is_approximate, is_uncertain=point.is_uncertain or is_uncertain
    )


def _inside(form: re.Pattern[str], words: str) -> str | None:
    """For a form that has one group in each of its alternatives."""
    found = form.fullmatch(words)
    return next(filter(None, found.groups())) if found else None
