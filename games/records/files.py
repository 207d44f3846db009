"""The records in a file: one record, a JSON list of them, NDJSON, or a scoresheet as CSV or xlsx."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import BinaryIO, NamedTuple

from msgspec import Struct, structs

from games.common.language import _, listed, ngettext
from games.common.spool import spool
from games.common.text import quoted
from games.records import json_files
from games.records.decoding import open_text
from games.records.json_files import Document
from games.records.mistakes import Mistake, RecordError, refusal
from games.records.parsing import parse_record
from games.records.reading import Reading
from games.records.replaying import Replay, replay
from games.records.scoresheets import csv_files, xlsx_files
from games.records.scoresheets.grouping import games_in, runs_in
from games.records.scoresheets.rows import Row, rows_in
from games.records.scoresheets.sheets import replay_sheet
from games.records.working_back import ask_for_cards

_SAMPLE_CHARACTERS = 256 * 1024
# Most games of cards shown have such a deal, and their warnings would crowd out all others.
_DOUBTS_LISTED = 3
_OPENS_AS_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_HAS_A_LINE_OF_JSON = re.compile(r"^[ \t\ufeff]*[{\[](?!\\)", re.MULTILINE)


class Entry(NamedTuple):
    """One record of a file: its replay, or else its mistakes, each placed in the file."""

    number: int
    line: int | None
    replay: Replay | None
    mistakes: tuple[Mistake, ...] = ()


class _Run(Struct, array_like=True, tag=True):
    """Rows that the sheet's own cells do not tell apart. Nearly always they are one game."""

    worksheet: str
    rows: list[Row]


def replay_file(file: BinaryIO, reading: Reading | None = None) -> Iterator[Entry]:
    """Read a seekable file, and then replay each of its records. One bad record does not stop the others.

    A mistake of the file itself, after which no more can be read, comes as a last entry.
    """
    number, reading, last = 0, reading or Reading(), tuple[Mistake, ...]()
    doubted = 0
    with spool(Document | _Run) as parts:
        try:
            for part in _parts(file, reading):
                parts.append(part)
                reading.count_records(
                    isinstance(part, Document)
                    or any(row.has_play or row.place or (row.lives and row.lacks_moves) for row in part.rows)
                )
        except RecordError as error:
            last = error.mistakes
        reading.dates_in_file = lambda: (date for part in parts for date in _dates_in(part))
        for number, (line, play) in enumerate((game for part in parts for game in _games_in(part, reading)), 1):
            try:
                played = play()
            except RecordError as error:
                mistakes = (_on_worksheet(each, reading.worksheet) for each in error.mistakes)
                yield Entry(number, line, None, tuple(each.within(record=number, line=line) for each in mistakes))
                continue
            doubted += bool(played.doubted)
            if played.doubted and doubted <= _DOUBTS_LISTED:
                reading.warn(_("Record {number}: {warning}", number=number, warning=_doubt_of(played)))
            yield Entry(number, line, played)
    if (more := doubted - _DOUBTS_LISTED) > 0:
        reading.warn(
            ngettext(
                "In {count:,} more record the cards shown fit more than one deal.",
                "In {count:,} more records the cards shown fit more than one deal.",
                more,
            )
        )
    if last or not number:
        last = last or (_emptiness(file),)
        yield Entry(number + 1, last[0].line, None, last)


def _doubt_of(played: Replay) -> str:
    return ngettext(
        "The cards shown in deal {deals} fit more than one deal. It is read as the one in which nobody gave away a "
        "card with a power: {advice}.",
        "The cards shown in deals {deals} fit more than one deal each. They are read as those in which nobody gave "
        "away a card with a power: {advice}.",
        len(played.doubted),
        deals=listed(list(map(str, played.doubted))),
        advice=ask_for_cards(played.record.rules),
    )


def _parts(file: BinaryIO, reading: Reading) -> Iterator[Document | _Run]:
    """What a file is shows in its content: its name may be wrong, and an upload has none."""
    if xlsx_files.is_a_workbook(file):
        for name, lines in xlsx_files.worksheets(file, reading):
            reading.worksheet = name
            try:
                yield from (_Run(name, rows) for rows in runs_in(rows_in(lines, reading)))
            except RecordError as error:
                raise RecordError(*(_on_worksheet(mistake, name) for mistake in error.mistakes)) from error
        return
    with open_text(file, reading) as text:
        sample = text.read(_SAMPLE_CHARACTERS)
        text.seek(0)
        if not _OPENS_AS_JSON.match(sample) and (delimiter := csv_files.delimiter_of(sample)):
            lines = csv_files.csv_lines(text, delimiter, reading.padding)
            yield from (_Run("", rows) for rows in runs_in(rows_in(lines, reading)))
        elif _HAS_A_LINE_OF_JSON.search(sample) or not sample.strip():
            yield from json_files.documents(text, reading.padding)
        else:
            reason = _(
                "the file is neither JSON nor a scoresheet with the columns "
                "deal and player, with out, lives, or moves and cards; or else player and place"
            )
            raise refusal("unsupported_file", reason)


def _games_in(part: Document | _Run, reading: Reading) -> list[tuple[int, Callable[[], Replay]]]:
    """Each game's first line, and the function that replays it."""
    if isinstance(part, Document):
        return [(part.line, partial(_replay_json, part, reading))]
    reading.worksheet = part.worksheet
    return [(rows[0].line, partial(replay_sheet, rows, reading)) for rows in games_in(part.rows, reading)]


def _dates_in(part: Document | _Run) -> Iterator[str]:
    """As they are written."""
    if isinstance(part, _Run):
        yield from {row.date for row in part.rows}
        return
    with suppress(RecordError):
        if isinstance(data := part.data(), dict) and isinstance(date := data.get("played_at"), str):
            yield date[:100]


def _replay_json(document: Document, reading: Reading) -> Replay:
    data = document.data()
    try:
        record = parse_record(data, reading)
    except (RecordError, RecursionError):
        # No sound record is deep, so only one with mistakes need be measured.
        json_files.check_depth(data)
        raise
    return replay(record)


def _emptiness(file: BinaryIO) -> Mistake:
    if not xlsx_files.is_a_workbook(file):
        return Mistake(code="empty_file", reason=_("the file holds no record"))
    reason = _(
        "the workbook has no game under a header with the columns "
        "deal and player, with out, lives, or moves and cards; or else player and place"
    )
    return Mistake(code="empty_file", reason=reason)


def _on_worksheet(mistake: Mistake, name: str) -> Mistake:
    if not name:
        return mistake
    return structs.replace(
        mistake, reason=_("on the sheet {sheet}, {reason}", sheet=quoted(name), reason=mistake.reason)
    )
