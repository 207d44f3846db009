"""A file looked over before it is saved: its faults at their rows, or else its games."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, BinaryIO, NamedTuple

from games.common import limits
from games.records.decoding import first_bytes, open_text
from games.records.faults import Fault, RecordError
from games.records.replaying import Replay
from games.records.scoresheets import xlsx_files
from games.records.writing import as_json
from games.transfer.checking import checked_records

FAULTS_SHOWN = 100
_MOST_PREVIEWS = 20
_ROWS_AROUND = 2
_LONGEST_ROW = 200


class Preview(NamedTuple):
    """`data` is what the page's script needs to show the replay."""

    title: str
    replay: Replay
    winner: str | None
    data: dict[str, Any]


class Findings(NamedTuple):
    total: int
    previews: list[Preview]


class Row(NamedTuple):
    """A row of the file. `number` is None for the faults of the file as a whole."""

    number: int | None
    text: str
    faults: Sequence[Fault]
    after_gap: bool


def look_over(file: BinaryIO) -> Findings:
    """Raises RecordError with the first faults. Nothing is stored, so this needs no login."""
    count, previews = 0, []
    for count, (_, replay) in enumerate(checked_records(file, most_records=limits.RECORDS_IN_A_REQUEST), 1):
        if count <= _MOST_PREVIEWS:
            previews.append(_preview(count, replay))
    return Findings(count, previews)


def rows_at_fault(file: BinaryIO, faults: Sequence[Fault]) -> list[Row]:
    """Each row that has a fault, with the rows around it where the file is text."""
    by_line: defaultdict[int, list[Fault]] = defaultdict(list)
    for fault in faults[:FAULTS_SHOWN]:
        by_line[fault.line or 0].append(fault)
    unplaced = by_line.pop(0, [])
    texts = _texts(file, {line + step for line in by_line for step in range(-_ROWS_AROUND, _ROWS_AROUND + 1)})
    numbers = sorted({*by_line, *texts})
    rows = [
        Row(number, texts.get(number, ""), by_line.get(number, ()), after_gap=number - previous > 1)
        for previous, number in zip(numbers[:1] + numbers, numbers, strict=False)
    ]
    return [Row(None, "", unplaced, after_gap=False), *rows] if unplaced else rows


def _texts(file: BinaryIO, wanted: set[int]) -> dict[int, str]:
    if not wanted or first_bytes(file).startswith(xlsx_files.SIGNATURE):
        return {}
    with suppress(RecordError), open_text(file) as text:
        lines = enumerate(islice(text, max(wanted)), 1)
        return {number: line.rstrip()[:_LONGEST_ROW] for number, line in lines if number in wanted}
    return {}


def _preview(number: int, replay: Replay) -> Preview:
    record, end = replay.record, replay.state.result
    return Preview(
        record.heading.title or f"Game {number}",
        replay,
        record.players[end.winner] if end and end.winner is not None else None,
        {"record": as_json(record), "length": len(replay.events)},
    )
