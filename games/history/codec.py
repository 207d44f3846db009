"""Events as the log stores them: compact JSON text, in the codes of models/codes.py.

An event is a list of its code and its fields in order, less those at the end that have their default.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
from msgspec import inspect

from games.models.codes import CARD_CODES, CARDS_BY_CODE, EVENT_TYPES, WORD_CODES
from games.rules.cards import Card
from games.rules.events import Event

FORMAT = 1

_WORDS_BY_CODE = {code: word for word, code in WORD_CODES.items()}
_FORMS_KEPT = 16_384
_split = msgspec.json.Decoder(list[msgspec.Raw]).decode
_decoded: dict[bytes, Event] = {}

Convert = Callable[[Any], Any]


class UnknownFormatError(Exception):
    pass


def encode(events: Iterable[Event]) -> str:
    rows = [_encode_common(event) if event.recurs else _encode(event) for event in events]
    return f"[{','.join(rows)}]"


def decode(text: str, version: int = FORMAT) -> list[Event]:
    if version != FORMAT:
        raise UnknownFormatError(f"this log is in format {version}, which a newer version of Kille wrote")
    return [_decoded.get(row) or _decode(row) for row in map(bytes, _split(text))]


def _decode(row: bytes) -> Event:
    code, *values = msgspec.json.decode(row)
    layout = _BY_CODE[code]
    for index, unpack in layout.unpackers:
        if index < len(values) and values[index] is not None:
            values[index] = unpack(values[index])
    event = layout.event_type(*values)
    if event.recurs and len(_decoded) < _FORMS_KEPT:
        _decoded[row] = event
    return event


def _encode(event: Event) -> str:
    layout = _BY_TYPE[type(event)]
    values = list(msgspec.structs.astuple(event))
    while values and values[-1] == layout.defaults[len(values) - 1]:
        values.pop()
    for index, pack in layout.packers:
        if index < len(values) and values[index] is not None:
            values[index] = pack(values[index])
    return msgspec.json.encode([layout.code, *values]).decode()


_encode_common = lru_cache(maxsize=_FORMS_KEPT)(_encode)


def _converters(kind: inspect.Type) -> tuple[Convert, Convert] | None:
    """How a field of this type is packed and unpacked; None if it is stored as it is."""
    match kind:
        case inspect.UnionType():
            return _converters(next(member for member in kind.types if not isinstance(member, inspect.NoneType)))
        case inspect.EnumType(cls=cls) if cls is Card:
            return CARD_CODES.__getitem__, CARDS_BY_CODE.__getitem__
        case inspect.StrType() | inspect.LiteralType():
            return (lambda word: WORD_CODES.get(word, word)), (
                lambda code: _WORDS_BY_CODE[code] if type(code) is int else code
            )
        case inspect.BoolType():
            return int, bool
        case inspect.VarTupleType():
            if items := _converters(kind.item_type):
                pack, unpack = items
                return (
                    lambda values: [None if value is None else pack(value) for value in values],
                    lambda values: tuple(
                        [None if value is None else unpack(value) for value in values]
                        if None in values
                        else map(unpack, values)
                    ),
                )
            return tuple, tuple
    return None


class _Layout(NamedTuple):
    code: str
    event_type: type[Event]
    defaults: list[object]
    packers: list[tuple[int, Convert]]
    unpackers: list[tuple[int, Convert]]


def _layout(code: str, event_type: type[Event]) -> _Layout:
    fields = msgspec.structs.fields(event_type)
    converters = [(index, _converters(inspect.type_info(field.type))) for index, field in enumerate(fields)]
    return _Layout(
        code,
        event_type,
        [field.default for field in fields],
        [(index, pair[0]) for index, pair in converters if pair],
        [(index, pair[1]) for index, pair in converters if pair],
    )


_BY_CODE = {code: _layout(code, event_type) for code, event_type in EVENT_TYPES.items()}
_BY_TYPE = {layout.event_type: layout for layout in _BY_CODE.values()}
