"""What a sheet says of a game as a whole, and the mistakes found in its rows."""

import re
from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from msgspec import structs

from games.common.language import _
from games.common.text import is_printable, quoted
from games.records import limits, spellings
from games.records.date_spellings import DateError
from games.records.mistakes import Mistake, RecordError
from games.records.parsing import parse_record
from games.records.reading import Reading
from games.records.record import LONGEST_NAME, Record
from games.records.scoresheets.columns import OF_THE_SOURCE
from games.records.scoresheets.rows import Row
from games.rules.refusals import TableSizeError

_CURRENCY = re.compile(r" ?(?:kr\.?|sek|:-)$")
_NEGATIVE = re.compile(r"[-\u2212\u2013] ?(.+)|(.+)-|\((.+)\)")
# A comma between thousands is told from a decimal one by what follows.
_IN_THOUSANDS = re.compile(r"([0-9]{1,3}(?: [0-9]{3})+)(?:[.,]00?)?|([0-9]{1,3}(?:,[0-9]{3})+)\.00?")
# Is 1,000 a thousand or one?
_EITHER_WAY = re.compile(r"[0-9]+[.,][0-9]{3}")
_WHOLE = re.compile(r"[0-9]{1,15}")


def amount_in(cell: str) -> int | None:
    """A whole sum of money, as a spreadsheet may show one."""
    text = _CURRENCY.sub("", cell.lower())
    if negative := _NEGATIVE.fullmatch(text):
        text = next(filter(None, negative.groups()))
    text = text.removeprefix("+").strip()
    grouped = _IN_THOUSANDS.fullmatch(text)
    digits = re.sub("[ ,]", "", grouped[1] or grouped[2]) if grouped else spellings.folded(text)
    if _EITHER_WAY.fullmatch(text) or not _WHOLE.fullmatch(digits):
        return None
    return -int(digits) if negative else int(digits)


class GameParser:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.mistakes: list[Mistake] = []

    def mistake(self, row: Row, code: str, column: str | None, reason: str) -> None:
        player = row.player[:LONGEST_NAME] if row.player and is_printable(row.player) else None
        mistake = Mistake(code=code, reason=reason, line=row.line, deal=row.deal_number, player=player, field=column)
        self.mistakes.append(mistake)
        if len(self.mistakes) >= limits.MISTAKES_IN_A_RECORD:
            raise RecordError(*self.mistakes)

    def opening(self, rows: Sequence[Row], *, how_seated: str, **fields: Any) -> Record | None:
        """The record that has these `fields` beside the heading of the rows, or None after a mistake."""
        first = rows[0]
        data = {
            "title": first.game,
            "id": next((row.id for row in rows if row.id), ""),
            "played_at": self.date(first),
            "variant": first.variant,
            "rules": self.options(first),
            **{field: self.first_said(rows, column) for column, field in OF_THE_SOURCE.items()},
        }
        try:
            return parse_record(data | fields, self.reading)
        except RecordError as error:
            for mistake in error.mistakes:
                hint = "; " + _(how_seated) if mistake.code == TableSizeError.code else ""
                self.mistakes.append(structs.replace(mistake, line=first.line, reason=mistake.reason + hint))
            return None

    def first_said(self, rows: Sequence[Row], column: str) -> str:
        """In a column of the source, on any of a game's rows."""
        first, *others = dict.fromkeys(filter(None, map(attrgetter(OF_THE_SOURCE[column]), rows))) or [""]
        for text in others:
            self.reading.warn_of_sheet(
                _("{text} under {column} is not read: a game keeps its first.", text=quoted(text), column=repr(column))
            )
        return str(first)

    def options(self, row: Row) -> dict[str, int]:
        if not row.stake:
            return {}
        if (stake := amount_in(row.stake)) and 1 <= stake <= limits.LARGEST_STAKE:
            return {"stake": stake}
        self.reading.warn_of_sheet(
            _(
                "The stake {stake} is no whole number from 1 to {most:,}, and is not read.",
                stake=quoted(row.stake),
                most=limits.LARGEST_STAKE,
            )
        )
        return {}

    def date(self, row: Row) -> str:
        try:
            return row.date and self.reading.date(row.date)
        except DateError as error:
            self.mistake(row, error.code, "date", str(error))
            return ""

    def check_row(self, row: Row, above: Row) -> None:
        """A game may run past midnight, and keeps the date on which it began."""
        if row.date != above.date:
            self.date(row)
        if row.variant != above.variant and self.variant(row) != self.variant(above):
            reason = _("the variant changes to {variant} within a game", variant=quoted(row.variant))
            self.mistake(row, "invalid", "variant", reason)
        if row.stake != above.stake and self.options(row) != self.options(above):
            self.reading.warn_of_sheet(
                _("The stake on line {line} is not read: a game keeps that of its first row.", line=row.line)
            )
        if row.mistake:
            self.mistake(row, row.mistake[0], None, row.mistake[1])
        elif not row.player:
            self.mistake(row, "required", "player", _("the row names no player"))

    def variant(self, row: Row) -> str:
        found = self.reading.find_variant(row.variant or "classic")
        return found.slug if found else spellings.folded(row.variant)
