"""Sentences in the reader's language. docs/inside/developing.md says how they are written.

The translations are Django's, which hands them in as it starts. Without Django everything is in English.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from gettext import NullTranslations
from pathlib import Path
from string import Formatter
from typing import Any, Protocol

from msgspec import Struct

ENGLISH = "en"
CODES = (ENGLISH, "sv")
CATALOGUES = Path(__file__).parents[1] / "locale"


class Translations(Protocol):
    """The part of `django.utils.translation` that is used."""

    def get_language(self) -> str | None: ...

    def gettext(self, message: str) -> str: ...

    def ngettext(self, singular: str, plural: str, number: int) -> str: ...

    def pgettext(self, context: str, message: str) -> str: ...

    def override(self, language: str) -> Any: ...


class _OnlyEnglish(NullTranslations):
    def get_language(self) -> str:
        return ENGLISH

    def override(self, language: str) -> Any:
        return nullcontext()


class _WithDecimalComma(Formatter):
    """As Swedish writes numbers: 1 234,5."""

    _MARKS = str.maketrans(",.-", "\u00a0,−")

    def format_field(self, value: Any, format_spec: str) -> str:
        text = format(value, format_spec)
        if not isinstance(value, int | float):
            return text
        return text.translate(self._MARKS).replace("%", "\u00a0%")


_FORMATTERS = {"sv": _WithDecimalComma()}
_translations: Any = _OnlyEnglish()


def use(translations: Translations) -> None:
    global _translations  # noqa: PLW0603
    _translations = translations


def current() -> str:
    return _translations.get_language() or ENGLISH


@contextmanager
def spoken(code: str) -> Iterator[None]:
    """In place of the reader's language, as for the title in a record, which is data."""
    with _translations.override(code):
        yield


def _(message: str, /, **values: object) -> str:
    """The sentence, with its blanks filled as by `str.format`, and numbers as the language writes them."""
    return filled(_translations.gettext(message), **values)


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> str:
    """As `_`, for a sentence that has a `{count}`."""
    return filled(_translations.ngettext(singular, plural, count), count=count, **values)


def pgettext(context: str, message: str, /, **values: object) -> str:
    """As `_`, for words that are translated in more than one way."""
    return filled(_translations.pgettext(context, message), **values)


def gettext_noop(message: str) -> str:
    """Marks a sentence in a constant, which is passed to `_` when it is used."""
    return message


class Message(Struct, frozen=True, omit_defaults=True):
    """A sentence to store. `code` is its key in the catalogue, and `str` gives it in the reader's language."""

    code: str
    values: dict[str, "str | int | float | Message"] = {}

    def __str__(self) -> str:
        return _(self.code, **self.values)

    @property
    def english(self) -> str:
        values = {name: each.english if isinstance(each, Message) else each for name, each in self.values.items()}
        return self.code.format_map(values) if values else self.code


# What is not ours to translate, such as an error of Python's, stays a string.
Reason = str | Message


def translatable(code: str, /, **values: Reason | float) -> Message:
    """As `_`, for a sentence that will be stored."""
    return Message(code, values)


def together(first: Reason, *others: Reason, between: str = " ") -> Reason:
    if not others:
        return first
    return Message(f"{{first}}{between}{{rest}}", {"first": first, "rest": together(*others, between=between)})


def filled(template: str, /, **values: object) -> str:
    if not values:
        return template
    formatter = _FORMATTERS.get(current())
    return formatter.vformat(template, (), values) if formatter else template.format_map(values)


def listed(items: Sequence[str]) -> str:
    """As in "Ada, Bo and Cia"."""
    if len(items) < 2:
        return "".join(items)
    return _("{others} and {last}", others=", ".join(items[:-1]), last=items[-1])


def either(items: Sequence[str]) -> str:
    """As in "stand or swap"."""
    if len(items) < 2:
        return "".join(items)
    return _("{others} or {last}", others=", ".join(items[:-1]), last=items[-1])
