"""The records of a JSON file: alone, in a list, or one after another as in NDJSON."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, TextIO

import msgspec

from games.common.json_errors import syntax_in_words
from games.common.language import _
from games.common.text import quoted
from games.records import limits
from games.records.mistakes import Mistake, RecordError, refusal
from games.records.padding import Padding
from games.records.parsing import RECORD_FIELDS

_VALUES = msgspec.json.Decoder(msgspec.Raw)
_LIST = msgspec.json.Decoder(list[msgspec.Raw])
_LIST_OF_RECORDS = re.compile(rb"\[\s*[{\]]")
# Files that were joined keep their byte-order marks.
_MARK = re.compile(r"^\ufeff+|(?<=[\]}])\ufeff(?=[\[{])")
_RECORD_START = re.compile(rf'\{{ ?"(?:{"|".join(sorted(RECORD_FIELDS))})"')


class Document(msgspec.Struct, array_like=True, tag=True):
    """A JSON value and the line on which it begins. `content` is a Mistake if it is not JSON."""

    line: int
    content: bytes | Mistake

    def data(self) -> object:
        if isinstance(self.content, Mistake):
            raise RecordError(self.content)
        if len(self.content) > limits.RECORD_CHARACTERS:
            raise refusal("too_large", _("a record may have {most:,} characters", most=limits.RECORD_CHARACTERS))
        try:
            return loads(self.content)
        except RecursionError:
            raise too_deep() from None
        except ValueError:
            raise refusal("invalid_json", _("a number has too many digits")) from None


def documents(text: TextIO, padding: Padding) -> Iterator[Document]:
    """A list is read whole, and other records one at a time. A broken one does not stop the rest."""
    for line, piece in _pieces(text, padding):
        try:
            values = _VALUES.decode_lines(piece)
        except msgspec.DecodeError as error:
            yield _broken(line, piece, error)
            continue
        except RecursionError:
            yield Document(line, too_deep().mistakes[0])
            continue
        at, here = 0, line
        for value in map(bytes, values):
            records = _LIST.decode(value) if _LIST_OF_RECORDS.match(value) else [msgspec.Raw(value)]
            if not records:
                padding.pass_row(here)
            for record in map(bytes, records):
                padding.note_content()
                start = piece.index(record, at)
                here += piece.count(b"\n", at, start)
                yield Document(here, record)
                at, here = start + len(record), here + record.count(b"\n")


def loads(content: bytes) -> Any:
    """For JSON whose syntax msgspec has passed. That would take the last of two equal keys, and say nothing."""
    return json.loads(content, object_pairs_hook=_without_repeats)


def check_depth(data: object) -> None:
    level = [data]
    for _depth in range(limits.JSON_DEPTH):
        nested = [each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list)]
        level = [item for items in nested for item in items]
    if any(isinstance(each, dict | list) for each in level):
        raise too_deep()


def _pieces(text: TextIO, padding: Padding) -> Iterator[tuple[int, bytes]]:
    """Cut between lines that cannot belong to one value, and outside a list before a line that begins a record."""
    first, lines, last_sign = 1, list[str](), ""
    for number, written in enumerate(text, 1):
        line = (_MARK.sub("", written) if "\ufeff" in written else written).rstrip("\x1a")
        if not (bare := line.strip()):
            padding.pass_line(number)
        else:
            if not bare.strip(",; \t"):
                padding.pass_row(number)
            elif ":" in bare:  # A list is held whole, and its records are not counted until its end.
                padding.note_content()
            if lines and _begins_anew(line, opening=lines[0], last_sign=last_sign):
                yield first, "".join(lines).encode()
                lines = []
            first, last_sign = first if lines else number, bare[-1]
        if bare or lines:
            lines.append(line)
    yield first, "".join(lines).encode()


def _begins_anew(line: str, *, opening: str, last_sign: str) -> bool:
    """A line that is indented more than the opening one is a part of it, even if a comma is missing before it."""
    is_outermost = len(line) - len(line.lstrip()) <= len(opening) - len(opening.lstrip())
    may_open = is_outermost and line.lstrip()[0] not in ",]}"
    if opening.lstrip().startswith("["):
        return may_open and last_sign == "]"
    return (may_open and last_sign in "]}") or bool(_RECORD_START.match(line))


def _broken(line: int, piece: bytes, error: msgspec.DecodeError) -> Document:
    found = re.search(r": (.*) \(byte ([0-9]+)\)", str(error))
    at = int(found[2]) if found else len(piece.rstrip())
    if found and (rest := piece[at : at + 20].partition(b"\n")[0].decode(errors="ignore")):
        reason = _("this is not JSON: {cause} at {text}", cause=syntax_in_words(found[1]), text=quoted(rest))
    else:
        reason = _("this is not JSON: it stops before it is closed")
    return Document(line, Mistake(code="invalid_json", reason=reason, line=line + piece.count(b"\n", 0, at)))


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(data := dict(pairs)) < len(pairs):
        ((key, _count),) = Counter(key for key, _value in pairs).most_common(1)
        raise refusal("duplicate_key", _("an object has the key {key} twice", key=quoted(key)))
    return data


def too_deep() -> RecordError:
    return refusal("too_deep", _("JSON may be nested {most} deep", most=limits.JSON_DEPTH))
