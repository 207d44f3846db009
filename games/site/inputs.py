import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from itertools import islice
from typing import Any, ClassVar
from zoneinfo import ZoneInfo

from django.db.models import QuerySet
from django.http import QueryDict
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import ErrorDetail, ValidationError

from games.common import limits, times
from games.common.errors import InvalidError
from games.common.language import _, translatable
from games.common.text import is_printable, near_match, quoted
from games.rules.moves import PLAY
from games.rules.registry import CARD_KEYS
from games.site.db.paging import Cursor, parse_cursor
from games.site.scopes import Reader

ID_PATTERN = r"[0-9]{1,18}"
_UNKNOWN_FIELDS_NAMED = 20
_LONGEST_LIST = 1000
MOST_IN_A_MENU = 200


class Input(serializers.Serializer[Any]):
    """A body or a query string."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping):
            unknown = {
                name: [
                    ErrorDetail(
                        _("There is no {name} here{hint}.", name=quoted(name), hint=near_match(name, self.fields)),
                        "unknown_field",
                    )
                ]
                for name in islice((name for name in data if name not in self.fields), _UNKNOWN_FIELDS_NAMED)
            }
            if unknown:
                raise ValidationError(unknown)
        return super().to_internal_value(data)

    @classmethod
    def parse(cls, data: Any, reader: Reader) -> dict[str, Any]:
        """A slug is looked up among the things that the reader may see."""
        if isinstance(data, QueryDict):
            if twice := [name for name, values in data.lists() if len(values) > 1]:
                raise ValidationError(
                    {name: [ErrorDetail(_("This is given more than once."), "repeated")] for name in twice}
                )
            # As a plain dict, or DRF would take a missing boolean for false, and ignore an empty value.
            data = data.dict()
        serializer = cls(data=data, context={"reader": reader})
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)


class Text(serializers.CharField):
    def to_internal_value(self, data: Any) -> str:
        text = super().to_internal_value(data)
        if not is_printable(text):
            raise ValidationError(_("Control characters are not allowed."), "invalid")
        return text


@extend_schema_field({"type": "string", "pattern": f"^{ID_PATTERN}$"})
class Id(serializers.Field[int, str, str, Any]):
    def to_internal_value(self, data: Any) -> int:
        if not re.fullmatch(ID_PATTERN, str(data)) or not int(data):
            raise ValidationError(_("{value} is no id.", value=quoted(data)), "invalid")
        return int(data)


@extend_schema_field({"type": "string"})
class BySlug(serializers.Field[Any, str, str, Any]):
    """What the reader may not see is refused in the same words as what is not there."""

    refusal: ClassVar[str]

    def to_internal_value(self, data: Any) -> Any:
        reader = self.context["reader"]
        found = self.find(data, reader) if isinstance(data, str) and is_printable(data) else None
        if found is None:
            raise ValidationError(self.why_not(data, reader), "does_not_exist")
        return found

    def find(self, slug: str, reader: Reader) -> Any:
        raise NotImplementedError

    def why_not(self, data: Any, reader: Reader) -> str:
        return _(self.refusal, name=quoted(data), hint=near_match(data, self.built_in()))

    def built_in(self) -> Iterable[str]:
        return ()


class NamedSlug(BySlug):
    """A page's filter also takes its name, and suggests others if none has that."""

    def called(self, name: str, reader: Reader) -> Sequence[Any]:
        raise NotImplementedError

    def like(self, name: str, reader: Reader) -> Sequence[Any]:
        raise NotImplementedError

    def described(self, found: Any) -> str:
        return f"{found.label} ({found.slug})" if "." in found.slug else str(found.label)


def menu_of(rows: QuerySet[Any], label: Callable[[Any], str]) -> list[tuple[str, str]]:
    """Empty if there are too many to choose from, and they are typed instead."""
    menu = [(each.slug, label(each)) for each in rows[: MOST_IN_A_MENU + 1]]
    return menu if len(menu) <= MOST_IN_A_MENU else []


class CountedList(serializers.ListField):
    def to_internal_value(self, data: Any) -> list[Any]:
        # DRF would check every item before it counted them.
        if isinstance(data, list) and len(data) > (most := self.max_length or _LONGEST_LIST):
            self.fail("max_length", max_length=most)
        return super().to_internal_value(data)


@extend_schema_field({"type": "string"})
class CommaList(serializers.Field[list[Any], str, str, Any]):
    """For a query string, in which a parameter comes only once."""

    def __init__(self, each: serializers.Field[Any, Any, Any, Any], *, most: int = 200, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.each, self.most = each, most

    def to_internal_value(self, data: Any) -> list[Any]:
        if len(parts := str(data).split(",")) > self.most:
            raise ValidationError(_("Give at most {most:,}.", most=self.most), "max_length")
        return [self.each.run_validation(part.strip()) for part in parts]


@extend_schema_field({"type": "string", "examples": ["2026-03-06", "2026-03-06T19:30:00+01:00"]})
class Moment(serializers.Field[Any, str, str, Any]):
    """An ISO 8601 time, in UTC unless it has an offset. A date is its first moment.

    If it is taken `as_written`, a date stays a date, and a time with no offset gets none.
    """

    def __init__(self, *, as_written: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.as_written = as_written

    def to_internal_value(self, data: Any) -> Any:
        try:
            if not isinstance(data, str) or len(data) < len("2026-03-06"):
                raise ValueError(data)
            moment = times.start_of(data)
        except ValueError:
            raise ValidationError(
                _(
                    "{value} is no ISO 8601 date or time, such as 2026-03-06 or 2026-03-06T19:30:00Z.",
                    value=quoted(data),
                ),
                "invalid",
            ) from None
        if not self.as_written:
            return moment
        return datetime.fromisoformat(data) if times.has_a_time(data) else moment.date()


@extend_schema_field({"type": "string", "format": "date"})
class Day(Moment):
    def to_internal_value(self, data: Any) -> Any:
        moment = super().to_internal_value(data)
        if times.has_a_time(data):
            raise ValidationError(_("Statistics are kept by the day, so give a date."), "invalid")
        return moment.date()


@extend_schema_field({"type": "string", "examples": ["Europe/Stockholm"]})
class Zone(serializers.Field[ZoneInfo, str, str, Any]):
    def to_internal_value(self, data: Any) -> ZoneInfo:
        if (zone := times.zone_called(str(data))) is None:
            reason = _("{name} is no IANA time zone{hint}.", name=quoted(data), hint=near_match(data, times.zones()))
            raise ValidationError(reason, "invalid")
        return zone


@extend_schema_field({"type": "string"})
class CursorField(serializers.Field[Cursor, str, str, Any]):
    def to_internal_value(self, data: Any) -> Cursor:
        return parse_cursor(str(data))


def all_optional(fields: dict[str, Any]) -> dict[str, Any]:
    """For the body of a PATCH that has the fields of a POST."""
    for field in fields.values():
        field.required = False
    return fields


class Paged(Input):
    cursor = CursorField(required=False, help_text="From `next` or `previous`.")
    page_size = serializers.IntegerField(
        min_value=1, max_value=limits.PAGE_SIZE, default=limits.DEFAULT_PAGE_SIZE, help_text="How many rows a page has."
    )


class Keyed(Input):
    key = Text(max_length=100, default="", allow_blank=True, help_text="That of a shared link.")


def choice_in(body: Mapping[str, Any]) -> str:
    """What a body's `move` and `card` choose: a move, or the card to play."""
    if refusal := wrong_form_of_move(body):
        raise refusal
    choice: str = body.get("card", body["move"])
    return choice


def wrong_form_of_move(body: Mapping[str, Any]) -> InvalidError | None:
    if (body["move"] == PLAY) != ("card" in body):
        return InvalidError(
            translatable("The move {move!r}, and no other, takes a card.", move=PLAY), code="invalid", field="card"
        )
    if body["move"] in CARD_KEYS:
        reason = translatable("Send a card as `card`, with the move {move!r}.", move=PLAY)
        return InvalidError(reason, code="illegal_move", field="move")
    return None


def paging(query: dict[str, Any]) -> dict[str, Any]:
    """Take the paging parameters out of a parsed query, leaving its filters."""
    return {"cursor": query.pop("cursor", None), "size": query.pop("page_size")}


class Wait(Input):
    wait = serializers.FloatField(
        min_value=0,
        max_value=limits.WAIT_SECONDS,
        default=0,
        help_text="How many seconds to wait if there is nothing yet.",
    )


class Confirmation(Input):
    confirm = Text(
        max_length=150, required=False, help_text="Its user name or slug. Without it, the refusal says what would go."
    )
