"""The records in a file: one record, a JSON list of them, or NDJSON."""

import json
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from games.records.faults import Fault, RecordError
from games.records.parsing import FindVariant, find_preset, parse_record
from games.records.replaying import Replay, replay


class Entry(NamedTuple):
    """One record of a file: its replay, or else its faults, each placed in the file."""

    number: int
    line: int | None
    replay: Replay | None
    faults: tuple[Fault, ...] = ()


def replay_file(file: BinaryIO, find_variant: FindVariant = find_preset) -> Iterator[Entry]:
    """Replay each record of a seekable file in turn. One bad record does not stop the others."""
    number = 0
    for number, (line, data) in enumerate(_documents(file), 1):
        try:
            if isinstance(data, Fault):
                raise RecordError(data)
            yield Entry(number, line, replay(parse_record(data, find_variant)))
        except RecordError as error:
            yield Entry(number, line, None, tuple(fault.within(record=number, line=line) for fault in error.faults))
    if not number:
        yield Entry(1, None, None, (Fault(code="empty_file", reason="the file holds no record"),))


def _documents(file: BinaryIO) -> Iterator[tuple[int | None, object]]:
    content = file.read()
    try:
        whole = json.loads(content)
    except (ValueError, RecursionError):
        for line, text in enumerate(content.splitlines(), 1):
            try:
                if text.strip():
                    yield line, json.loads(text)
            except (ValueError, RecursionError) as error:
                yield line, Fault(code="invalid_json", reason=f"this is not JSON: {error}")
    else:
        for data in whole if isinstance(whole, list) else [whole]:
            yield None, data
