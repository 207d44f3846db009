"""What msgspec says of malformed JSON, in plain words and in the reader's language."""

import re

import msgspec

from games.common.language import _, either, gettext_noop, pgettext

_KINDS = {
    "array": gettext_noop("a list"),
    "object": gettext_noop("an object"),
    "str": gettext_noop("text"),
    "int": gettext_noop("a whole number"),
    "float": gettext_noop("a number"),
    "bool": gettext_noop("true or false"),
}
_SENTENCES = {
    r"Expected `(?P<kinds>.+)`, got `.+`": gettext_noop("it must be {kinds}"),
    r"Expected `.+` >= (?P<limit>.+)": gettext_noop("it must be {limit} or more"),
    r"Expected `.+` <= (?P<limit>.+)": gettext_noop("it must be {limit} or less"),
    r"Expected `.+` of length >= (?P<limit>.+)": gettext_noop("its length must be {limit} or more"),
    r"Expected `.+` of length <= (?P<limit>.+)": gettext_noop("its length must be {limit} or less"),
    r"Object missing required field `(?P<name>.+)`": gettext_noop("the field {name!r} is missing"),
    r"Object contains unknown field `(?P<name>.*)`": gettext_noop("there is no field {name!r}"),
    r"Invalid (?:enum )?value (?P<value>.+)": gettext_noop("{value} is not one of its values"),
}
# These are msgspec's own words. Listing them puts them in the catalogue.
_SYNTAX = (
    gettext_noop("expected ':'"),
    gettext_noop("expected ',' or ']'"),
    gettext_noop("expected ',' or '}'"),
    gettext_noop("invalid number"),
    gettext_noop("invalid escape character in string"),
    gettext_noop("object keys must be strings"),
    gettext_noop("trailing characters"),
    gettext_noop("trailing comma in array"),
    gettext_noop("trailing comma in object"),
)
_LONGEST_VALUE = 60


def syntax_in_words(cause: str) -> str:
    return _(cause) if cause in _SYNTAX else _("invalid character")


def shape_in_words(error: msgspec.ValidationError) -> str:
    """With the place, where that is not the whole value, as in `swap[0].cards`."""
    said, _at, path = str(error).partition(" - at `")
    # A struct's own check is its cause, and has said it in our words already.
    reason = said if error.__cause__ else _reason(said)
    place = path.rpartition("$")[2].strip(".`")
    return pgettext("in JSON", "at {place}: {reason}", place=place, reason=reason) if place else reason


def _reason(said: str) -> str:
    for pattern, sentence in _SENTENCES.items():
        if found := re.fullmatch(pattern, said, re.DOTALL):
            values = {name: text[:_LONGEST_VALUE] for name, text in found.groupdict().items()}
            if kinds := values.get("kinds"):
                values["kinds"] = either([_(_KINDS[kind]) if kind in _KINDS else kind for kind in kinds.split(" | ")])
            return _(sentence, **values)
    return _("it is not written as it must be")
