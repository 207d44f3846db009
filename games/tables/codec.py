"""Events as the log stores them: compact JSON text, in the codes of codes.py.

An event is a list of its code and its fields in order, less those at the end that have their default.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
from msgspec import inspect

from games.rules.card_names import KILLE_PACK
from games.rules.cards import PackCard
from games.rules.events import Event
from games.rules.packs import PACKS_KEPT, Pack
from games.rules.registry import stored_pack
from games.tables.codes import CARD_CODES, EVENT_TYPES, WORD_CODES

FORMAT = 1

_WORDS_BY_CODE = {code: word for word, code in WORD_CODES.items()}
_FORMS_KEPT = 16_384
_split = msgspec.json.Decoder(list[msgspec.Raw]).decode
_OPENING = b'["G",'

Convert = Callable[[Any], Any]


class UnknownFormatError(Exception):
    pass


def encode(events: Iterable[Event]) -> str:
    rows = [_encode_common(event) if event.recurs else _encode(event) for event in events]
    return f"[{','.join(rows)}]"


def decode(text: str, version: int = FORMAT, *, pack: Pack = KILLE_PACK) -> list[Event]:
    """The cards are those of `pack`, unless the text begins a game, and so has its own."""
    if version != FORMAT:
        raise UnknownFormatError(f"this log is in format {version}, which a newer version of Kille wrote")
    rows = list(map(bytes, _split(text)))
    if rows and rows[0].startswith(_OPENING):
        _code, game, options, *_rest = msgspec.json.decode(rows[0])
        pack = stored_pack(game, options)
    reader = _reader(pack)
    known, read = reader.known.get, reader.read
    return [known(row) or read(row) for row in rows]


class _Reader:
    def __init__(self, pack: Pack) -> None:
        self.known: dict[bytes, Event] = {}
        self._layouts = {code: _layout(code, event_type, pack) for code, event_type in EVENT_TYPES.items()}

    def read(self, row: bytes) -> Event:
        code, *values = msgspec.json.decode(row)
        layout = self._layouts[code]
        for index, unpack in layout.unpackers:
            if index < len(values) and values[index] is not None:
                values[index] = unpack(values[index])
        event = layout.event_type(*values)
        if event.recurs and len(self.known) < _FORMS_KEPT:
            self.known[row] = event
        return event


_reader = lru_cache(maxsize=PACKS_KEPT)(_Reader)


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


def _code_of(card: PackCard) -> int | str | None:
    return CARD_CODES.get(card, card)


def _converters(kind: inspect.Type, of: Pack) -> tuple[Convert, Convert] | None:
    """How a field of this type is packed and unpacked; None if it is stored as it is."""
    match kind:
        case inspect.UnionType():
            return _converters(next(member for member in kind.types if not isinstance(member, inspect.NoneType)), of)
        case inspect.EnumType(cls=cls) | inspect.CustomType(cls=cls) if issubclass(cls, PackCard):
            return _code_of, {_code_of(card): card for card in of.ranks}.__getitem__
        case inspect.StrType() | inspect.LiteralType():
            return (lambda word: WORD_CODES.get(word, word)), (
                lambda code: _WORDS_BY_CODE[code] if type(code) is int else code
            )
        case inspect.BoolType():
            return int, bool
        case inspect.VarTupleType():
            if items := _converters(kind.item_type, of):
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


def _layout(code: str, event_type: type[Event], of: Pack) -> _Layout:
    fields = msgspec.structs.fields(event_type)
    converters = [(index, _converters(inspect.type_info(field.type), of)) for index, field in enumerate(fields)]
    return _Layout(
        code,
        event_type,
        [field.default for field in fields],
        [(index, pair[0]) for index, pair in converters if pair],
        [(index, pair[1]) for index, pair in converters if pair],
    )


# For writing, any pack will do.
_BY_TYPE = {event_type: _layout(code, event_type, KILLE_PACK) for code, event_type in EVENT_TYPES.items()}
