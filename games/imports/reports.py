"""What the import page shows of a job: its mistakes at their rows, or else its games and what is in doubt."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, time
from itertools import islice
from typing import Any, BinaryIO

import msgspec
from django.utils.formats import date_format
from msgspec import Struct

from games.common import edtf
from games.imports import differences
from games.imports.contents import Incoming
from games.imports.planning import Plan
from games.imports.replies import ImportReport
from games.records.decoding import open_text
from games.records.mistakes import Mistake, RecordError
from games.records.reading import Reading, Warnings
from games.records.scoresheets import xlsx_files
from games.records.writing import as_json
from games.rules.events import GameEnded
from games.rules.registry import GAMES, stored_rules
from games.site import dates
from games.site.faces import cards_for_scripts
from games.tables.models import Table

MISTAKES_SHOWN = 100
GAMES_SHOWN = 20
_MOST_QUESTIONS = 50
_MOST_LINES = 60
_ROWS_AROUND = 2
_LONGEST_ROW = 200


class Preview(Struct):
    """`record` and `length` are what the page's script needs to show the replay."""

    title: str
    winner: str | None
    is_finished: bool
    played_at: str
    variant: str
    record: dict[str, Any]
    length: int

    @property
    def date(self) -> str:
        """With the month in letters, so that a day and month that were read the wrong way round show."""
        if not edtf.names_a_day(self.played_at):
            return dates.in_words(self.played_at)
        moment = datetime.fromisoformat(self.played_at)
        return date_format(moment, "j F Y" if moment.time() == time.min else "j F Y, H:i")

    @property
    def data(self) -> dict[str, Any]:
        rules = stored_rules(self.record["game"], self.record["rules"])
        return {"record": self.record, "length": self.length, "cards": cards_for_scripts(rules)}


class Stored(Struct):
    """A stored game beside one of the file. `club` is its slug and name, or two empty texts for the user's own."""

    table: int
    is_here: bool
    club: tuple[str, str]
    lines: list[differences.Line]


class Question(Struct):
    record: int
    title: str
    kind: str
    stored: list[Stored]


class Row(Struct):
    """A row of the file. `number` is None for the mistakes of the file as a whole."""

    number: int | None
    text: str
    mistakes: list[Mistake]
    after_gap: bool


class Report(Struct):
    # Of reading the file. They stay while the games are planned anew.
    warnings: Warnings = msgspec.field(default_factory=Warnings)
    needs_date_order: bool = False
    doubts_encoding: bool = False
    total: int = 0
    previews: list[Preview] = []
    # Of the plan, which needs a login.
    outcome: ImportReport | None = None
    questions: list[Question] = []
    not_asked: int = 0
    digest: str = ""
    # Of what went wrong.
    error: str = ""
    rows: list[Row] = []
    mistakes: int = 0

    def of_reading(self) -> "Report":
        return Report(self.warnings, self.needs_date_order, self.doubts_encoding, self.total, self.previews)


def preview_of(game: Incoming) -> Preview:
    record, events = differences.Version.of(game.content, game.names)
    winner = events[-1].winner if isinstance(events[-1], GameEnded) else None
    return Preview(
        record.heading.title,
        None if winner is None else record.players[winner],
        game.is_finished,
        record.heading.played_at,
        record.heading.variant or ("" if record.rules.is_own else next(iter(GAMES[record.rules.game].presets))),
        as_json(record),
        len(events),
    )


def questions_of(plan: Plan) -> list[Question]:
    def beside(game: Incoming, table: Table) -> Stored:
        lines = differences.side_by_side(differences.Version.stored(table), plan.version_of(game))
        return Stored(
            table.pk, table.space == plan.space, (table.space.slug or "", table.space.name), lines[:_MOST_LINES]
        )

    in_doubt = islice((game for game in plan.games if game.number in plan.doubts), _MOST_QUESTIONS)
    return [
        Question(game.number, game.content.heading.title, doubt.kind, [beside(game, table) for table in doubt.tables])
        for game in in_doubt
        for doubt in [plan.doubts[game.number]]
    ]


def rows_at_fault(file: BinaryIO, mistakes: Sequence[Mistake], reading: Reading) -> list[Row]:
    """Each row that has a mistake, with the rows around it where the file is text."""
    by_line: defaultdict[int, list[Mistake]] = defaultdict(list)
    for mistake in mistakes[:MISTAKES_SHOWN]:
        by_line[mistake.line or 0].append(mistake)
    unplaced = by_line.pop(0, [])
    around = {line + step for line in by_line for step in range(-_ROWS_AROUND, _ROWS_AROUND + 1)}
    texts = _texts(file, around, reading.encoding)
    numbers = sorted({*by_line, *texts})
    rows = [
        Row(number, texts.get(number, ""), by_line.get(number, []), after_gap=number - previous > 1)
        for previous, number in zip(numbers[:1] + numbers, numbers, strict=False)
    ]
    return [Row(None, "", unplaced, after_gap=False), *rows] if unplaced else rows


def _texts(file: BinaryIO, wanted: set[int], encoding: str | None) -> dict[int, str]:
    if not wanted or xlsx_files.is_a_workbook(file):
        return {}
    with suppress(RecordError), open_text(file, Reading(encoding=encoding)) as text:
        lines = enumerate(islice(text, max(wanted)), 1)
        return {number: line.rstrip()[:_LONGEST_ROW] for number, line in lines if number in wanted}
    return {}
