"""The API's filter classes as forms, so that a page takes the same parameters and refuses the same mistakes.

A page also takes a player's or variant's name in place of its slug, and reads times in the reader's zone.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, cast

from django.http import HttpRequest, QueryDict
from django.utils import timezone
from django.utils.text import capfirst
from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from games.common.language import _, gettext_noop
from games.common.text import is_printable, quoted
from games.common.times import has_a_time
from games.rules.game import Game
from games.rules.registry import GAMES, game_of
from games.site.inputs import Input, Moment, NamedSlug, Paged, paging
from games.site.scopes import Reader, reader_of
from games.site.wording import word_for

Menu = list[tuple[str, str]]

_PAGING = ("cursor", "page_size")
_LABELS = {
    "player": gettext_noop("Player"),
    "a": gettext_noop("Player"),
    "b": gettext_noop("Against"),
    "variant": gettext_noop("Variant"),
    "rules_of": gettext_noop("Same rules as"),
    "stake": gettext_noop("Stake"),
    "game": gettext_noop("Game"),
    "status": gettext_noop("Status"),
    "origin": gettext_noop("Origin"),
    "club": gettext_noop("Club"),
    "owner": gettext_noop("Owner"),
    "since": gettext_noop("Since"),
    "until": gettext_noop("Until"),
    "timezone": gettext_noop("Time zone, for a time of day"),
    "winner": gettext_noop("Winner"),
    "has_replay": gettext_noop("Has a replay"),
    "counted": gettext_noop("Counted in the statistics"),
    "table_size": gettext_noop("Seats"),
    "won_after_reentry": gettext_noop("Won after re-entry"),
    "offered": gettext_noop("Card offered"),
    "met": gettext_noop("Card met"),
    "outcome": gettext_noop("Swap’s outcome"),
    "ending": gettext_noop("Deal’s ending"),
    "cause": gettext_noop("Cause of exit"),
    "card": gettext_noop("Card at exit"),
    "tournament": gettext_noop("Tournament no."),
    "table": gettext_noop("Table no."),
    "tables": gettext_noop("Several tables"),
    "schedule": gettext_noop("Schedule"),
    "search": gettext_noop("Name"),
    "name": gettext_noop("Name"),
    "kind": gettext_noop("Kind"),
}


class Control(NamedTuple):
    """One input of a filter form: a menu if it has `choices`. `suggests` names the API's list to suggest from."""

    name: str
    label: str
    type: str
    value: str
    choices: Sequence[tuple[str, str]]
    invalid: bool
    suggests: str


class FilterError(NamedTuple):
    label: str
    reason: str
    # What may have been meant: the query string that asks for it, and its name.
    suggestions: Menu


class Filters:
    """A query string, parsed. `values` is good only if there are no `errors`."""

    def __init__(self, kind: type[Input], query: QueryDict, reader: Reader, *, first: Sequence[str] = ()) -> None:
        self._fields, self._first, self._reader = dict(kind().fields), first, reader
        # A form sends the fields that were left empty too, and a shared link may have gained tracking marks.
        self.given = QueryDict(mutable=True)
        for name, values in query.lists():
            if any(values) and not name.startswith(("utm_", "fbclid", "gclid")):
                self.given.setlist(name, values)
        if "timezone" in self._fields and any(has_a_time(str(self.given.get(end, ""))) for end in ("since", "until")):
            self.given.setdefault("timezone", timezone.get_current_timezone_name())
        self.values: dict[str, Any] = {}
        self.errors = {name: mistake for name in list(self.given) if (mistake := self._find_by_name(name))}
        try:
            self.values = {} if self.errors else kind.parse(self.given, reader)
        except ValidationError as error:
            by_field = cast("Mapping[str, Sequence[str]]", error.detail)
            self.errors = {name: FilterError(self._label(name), reasons[0], []) for name, reasons in by_field.items()}

    @property
    def status(self) -> int:
        return 400 if self.errors else 200

    @property
    def narrowing(self) -> str:
        """The query string less its paging, to carry the filters to another list."""
        return self._with()

    def main(self) -> list[Control]:
        return [self._control(name) for name in self._first]

    def others(self) -> list[Control]:
        # A form has only dates, which need no zone.
        left_out = (*self._first, *_PAGING, *{"timezone"} - self.given.keys())
        return [self._control(name) for name in self._fields if name not in left_out]

    def others_in_use(self) -> bool:
        return any(name not in (*self._first, *_PAGING) for name in self.given)

    def _with(self, **changes: str) -> str:
        kept = self.given.copy()
        for name in _PAGING:
            kept.pop(name, None)
        for name, value in changes.items():
            kept[name] = value
        return kept.urlencode()

    def _find_by_name(self, name: str) -> FilterError | None:
        """Put the slug in place of a name that only one has."""
        field, text = self._fields.get(name), str(self.given[name]).strip()
        if not (isinstance(field, NamedSlug) and is_printable(text)):
            return None
        if field.find(text, self._reader) or len(self.given.getlist(name)) > 1:
            return None
        called = field.called(text, self._reader)
        if len(called) == 1:
            self.given[name] = called[0].slug
            return None
        like = called or field.like(text, self._reader)
        if called:
            reason = _("Several are called {name}. Which do you mean?", name=quoted(text))
        elif like:
            reason = _("None is called {name}. Do you mean one of these?", name=quoted(text))
        else:
            reason = _("None is called {name}, or anything like it.", name=quoted(text))
        return FilterError(
            self._label(name), reason, [(self._with(**{name: each.slug}), field.described(each)) for each in like]
        )

    def _control(self, name: str) -> Control:
        field, value = self._fields[name], self.given.get(name, "")
        variant = self.values.get("variant") or self.values.get("rules_of")
        game = game_of(variant.rules) if variant else GAMES.get(str(self.given.get("game")))
        choices = _choices(field, game, self._reader)
        if choices and value and value not in dict(choices):
            choices.append((value, value))
        # A date input would drop a time that came in the address.
        is_date = isinstance(field, Moment) and not has_a_time(value)
        return Control(
            name,
            self._label(name),
            "date" if is_date else "number" if isinstance(field, serializers.IntegerField) else "text",
            value,
            choices,
            name in self.errors,
            getattr(field, "suggests", ""),
        )

    def _label(self, name: str) -> str:
        """A field may have a `caption` of its own. A parameter that is no filter goes by its name."""
        label = getattr(self._fields.get(name), "caption", None) or _LABELS.get(name)
        return _(label) if label else name


def window_of(request: HttpRequest) -> dict[str, Any]:
    """For a list with no filters, on a page that may have other parameters. A wrong cursor gives its first rows."""
    given = {name: request.GET[name] for name in _PAGING if request.GET.get(name)}
    try:
        return paging(Paged.parse(given, reader_of(request)))
    except ValidationError:
        return paging(Paged.parse({}, reader_of(request)))


def _choices(field: serializers.Field[Any, Any, Any, Any], game: Game[Any] | None, reader: Reader) -> Menu:
    """Empty if there are too many for a menu, and they are typed instead."""
    menu: Menu = []
    match field:
        case _ if hasattr(field, "menu"):
            menu = field.menu(reader)
        case _ if hasattr(field, "menu_for"):
            menu = field.menu_for(game)
        case serializers.ChoiceField():
            menu = [(key, str(capfirst(word_for(key)))) for key in field.choices]
        case serializers.BooleanField():
            menu = [("true", _("Yes")), ("false", _("No"))]
    return menu
