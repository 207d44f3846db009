"""One reading of a file: what its sender has said about it, and what they should be told of it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from games.common.errors import TooLargeError
from games.common.language import _, gettext_noop, ngettext
from games.common.text import quoted
from games.records import limits
from games.records.date_spellings import DateOrder, EitherWayError, order_shown_by
from games.records.padding import Padding
from games.records.spellings import preset_slug
from games.records.vague_dates import may_be_two_years, read_any_date
from games.rules.options import Rules
from games.rules.registry import PRESETS

_ORDER_TAKEN = {
    "dmy": gettext_noop("Dates are read with the day first, since the file has {example}."),
    "mdy": gettext_noop("Dates are read with the month first, since the file has {example}."),
}


class NamedRules(NamedTuple):
    slug: str
    rules: Rules
    # Said to the sender, if the name could have meant something else.
    doubt: str = ""


FindVariant = Callable[[str], NamedRules | None]


def find_preset(name: str) -> NamedRules | None:
    slug = preset_slug(name)
    return NamedRules(slug, PRESETS[slug].rules) if slug else None


class Warnings(Struct):
    """Each is given once, and only so many are listed."""

    listed: dict[str, None] = {}
    unlisted: int = 0

    def add(self, sentence: str) -> None:
        if len(self.listed) < limits.WARNINGS:
            self.listed[sentence] = None
        else:
            self.unlisted += sentence not in self.listed

    def __iter__(self) -> Iterator[str]:
        yield from self.listed
        if self.unlisted:
            yield ngettext("There is {count:,} more warning.", "There are {count:,} more warnings.", self.unlisted)


@dataclass
class Reading:
    find_variant: FindVariant = find_preset
    date_order: DateOrder | None = None
    encoding: str | None = None

    most_records: int | None = None
    # The file's reader sets these four as it goes. A sheet may turn out to have a few more records, or fewer.
    records: int = 0
    has_deals: bool = False
    dates_in_file: Callable[[], Iterable[str]] = tuple
    worksheet: str = ""
    # Whether a date was refused that `date_order` would have settled.
    needs_date_order: bool = False
    doubts_encoding: bool = False
    warnings: Warnings = field(default_factory=Warnings)
    padding: Padding = field(default_factory=Padding)

    def warn(self, sentence: str) -> None:
        self.warnings.add(sentence)

    def count_records(self, more: int) -> None:
        self.records += more
        if self.most_records is not None and self.records > self.most_records:
            reason = _("A request may hold {most:,} records. Split the file.", most=self.most_records)
            raise TooLargeError(reason, code="too_many_records")

    def warn_of_sheet(self, sentence: str) -> None:
        if self.worksheet:
            sentence = _("On the sheet {sheet}: {warning}", sheet=quoted(self.worksheet), warning=sentence)
        self.warn(sentence)

    def date(self, text: str) -> str:
        """As it is kept, or else DateError."""
        if may_be_two_years(text):
            warning = _(
                "{text} is read as EDTF, in which it is a season. For several years, write both in full.",
                text=quoted(text),
            )
            self.warn(warning)
        try:
            return read_any_date(text, self.date_order)
        except EitherWayError:
            if self._order_in_file is None:
                self.needs_date_order = True
                raise
            order, example = self._order_in_file
            self.warn(_(_ORDER_TAKEN[order], example=quoted(example)))
            return read_any_date(text, order)

    @cached_property
    def _order_in_file(self) -> tuple[DateOrder, str] | None:
        shown = {order: text for text in self.dates_in_file() if (order := order_shown_by(text))}
        return next(iter(shown.items())) if len(shown) == 1 else None
