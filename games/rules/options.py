"""A game's options, and the check of their values."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import Annotated, Any, ClassVar, Self

import msgspec
from msgspec import Meta, Struct, inspect

from games.common.json_errors import shape_in_words
from games.common.language import _, gettext_noop
from games.common.text import alternatives
from games.rules.card_names import KILLE_PACK
from games.rules.cards import PackCard
from games.rules.packs import Pack
from games.rules.refusals import InvalidOptionError

# A list has cards' keys, or a pack.
OptionValue = str | int | bool | list[str | dict[str, Any]] | None
Options = dict[str, OptionValue]


class Rules(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Every option of one game. Each game adds its own, with the defaults of its first preset."""

    game: ClassVar[str]

    stake: Annotated[
        int, Meta(ge=1, le=10_000, description=gettext_noop("What each player pays into the pot, in whole counters."))
    ] = 1

    @property
    def is_own(self) -> bool:
        """Whether these rules define a game of their own, so that the one in the registry will not do for them."""
        return False

    @property
    def whole_pack(self) -> Pack:
        """With the cards that an option leaves out."""
        return KILLE_PACK

    @property
    def pack(self) -> Pack:
        return self.whole_pack

    @property
    def plain_cards(self) -> tuple[PackCard, ...]:
        """The ranks that have no power, so that until a showdown the rules treat them all alike."""
        return self.pack.ranks

    @property
    def options(self) -> Options:
        """As they are stored and shown. They are enough to play by, given the game."""
        return self.every_option

    @property
    def every_option(self) -> Options:
        return msgspec.structs.asdict(self)

    @property
    def option_types(self) -> dict[str, Any]:
        return dict(_types_of(type(self)))

    @property
    def essence(self) -> Options:
        """The options that shape play. Variants that agree on these are counted as one."""
        return {name: value for name, value in self.options.items() if name != "stake"}

    @property
    def most_reentries(self) -> int:
        """How often a player may buy back in. Each time multiplies the pot, and the spread of nets."""
        return 0

    def listed_values(self) -> dict[str, tuple[object, ...]]:
        """Every value of each option that is not a number."""
        values: dict[str, tuple[object, ...]] = {}
        for name, annotation in self.option_types.items():
            match _bare(annotation):
                case inspect.LiteralType(values=listed):
                    values[name] = listed
                case inspect.BoolType():
                    values[name] = (False, True)
        return values

    def changed(self, options: Mapping[str, object]) -> Self:
        """These rules with some options replaced. Raises InvalidOptionError for the first bad one."""
        return self._converted({**self.options, **options})

    def as_stored(self, options: Options) -> Self:
        """As `changed`, for a game's defaults and options that have been played by. It refuses nothing."""
        return type(self)(**options)  # type: ignore[arg-type]

    def _converted(self, options: Mapping[str, object]) -> Self:
        if options.keys() <= self.option_types.keys():
            with suppress(msgspec.ValidationError):
                return msgspec.convert(options, type(self))
        raise next(_faults(self, options))


@cache
def _types_of(kind: type[Rules]) -> dict[str, Any]:
    return {field.encode_name: field.type for field in msgspec.structs.fields(kind)}


def _bare(annotation: Any) -> inspect.Type:
    """The type without its description."""
    kind = inspect.type_info(annotation)
    return kind.type if isinstance(kind, inspect.Metadata) else kind


def _faults(rules: Rules, options: Mapping[str, object]) -> Iterator[InvalidOptionError]:
    fields = rules.option_types
    for name, value in options.items():
        if name not in fields:
            reason = _(
                "{game} has no option {option!r}; it has {options}",
                game=rules.game,
                option=name,
                options=", ".join(fields),
            )
            yield InvalidOptionError(name, reason)
            continue
        try:
            msgspec.convert(value, fields[name])
        except msgspec.ValidationError as error:
            if isinstance(kind := _bare(fields[name]), inspect.VarTupleType):
                reason = _(
                    "the option {option!r} is not well formed: {reason}", option=name, reason=shape_in_words(error)
                )
            else:
                reason = _("the option {option!r} must be {allowed}", option=name, allowed=allowed_values(kind))
            yield InvalidOptionError(name, reason)


def allowed_values(kind: inspect.Type) -> str:
    match kind:
        case inspect.Metadata():
            return allowed_values(kind.type)
        case inspect.UnionType():
            return alternatives(map(allowed_values, kind.types))
        case inspect.LiteralType():
            return alternatives(map(json.dumps, kind.values))
        case inspect.IntType():
            return _("a whole number from {least:,} to {most:,}", least=kind.ge, most=kind.le)
        case inspect.StrType():
            return _("a card's key")
        case inspect.VarTupleType():
            return _("a list of cards’ keys")
        case inspect.BoolType():
            return alternatives(["true", "false"])
    return "null"
