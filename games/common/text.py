"""People's text: tidying it, and quoting it in a message."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from difflib import get_close_matches
from functools import reduce
from string import ascii_uppercase
from typing import TypeVar

from games.common.language import _, either

ResultT = TypeVar("ResultT")

# Zero-width spaces, soft hyphens and the like, which come along with pasted text.
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))
_LONGEST_QUOTE = 60
_MOST_KEPT, _LONGEST_KEPT = 4096, 250
# Of the names that may have been meant.
SUGGESTED = 8
# Comparing spellings is slow, so only so many names are tried for a near match.
MOST_COMPARED = 2000
# OWASP's list. The full-width signs begin a formula in some East Asian settings.
_SIGNS = r"=+\-@\uff1d\uff0b\uff0d\uff20"
# A spreadsheet may drop spaces and quotation marks. Apostrophes count too, so that a name's own is told from a guard.
_PASSED_OVER = r"""(?:['"]|[^\S\t\r\n])*"""
_AS_A_CELL, _AS_A_PART = rf"(?={_PASSED_OVER}[{_SIGNS}\t\r\n])", rf"(?={_PASSED_OVER}[{_SIGNS}])"
# Swedish Excel splits at semicolons, and so does not see the quotation marks round a cell that follows a comma.
_AFTER_A_SPLIT = r"(?<=[;\t\r\n])"
_NEEDS_A_GUARD = re.compile(f"^{_AS_A_CELL}|{_AFTER_A_SPLIT}{_AS_A_PART}")
_GUARD = re.compile(f"^'{_AS_A_CELL}|{_AFTER_A_SPLIT}'{_AS_A_PART}")
_NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]*)?(?:e[+-]?[0-9]+)?")
_LONGEST_WORD = 250


class Memo(dict[str, ResultT]):
    """A function's results by text, for a file that says the same few words over and over. A long text is not kept."""

    def __init__(self, function: Callable[[str], ResultT]) -> None:
        self._function = function

    def __missing__(self, text: str) -> ResultT:
        result = self._function(text)
        if len(self) >= _MOST_KEPT:
            self.clear()
        if len(text) <= _LONGEST_KEPT:
            self[text] = result
        return result


def tidy_name(name: str) -> str:
    """A name with its letters composed and its stray spaces gone."""
    return " ".join(unicodedata.normalize("NFC", name.translate(_INVISIBLE)).split())


def folded_word(word: str) -> str:
    """A word of a game without what does not change its meaning: case, accents, spacing, and the .0 of 7.0."""
    if len(word) > _LONGEST_WORD:
        return word
    letters = unicodedata.normalize("NFKD", tidy_name(word)).casefold()
    if _NUMBER.fullmatch(letters) and (number := float(letters.replace(",", "."))).is_integer():
        return str(int(number))
    return re.sub("[\u0300-\u036f\ufe0e\ufe0f]", "", letters).replace("-", " ").replace("_", " ")


def is_printable(text: str) -> bool:
    """Whether the text is free of control characters, bar line breaks and tabs, and of broken Unicode."""
    return text.isprintable() or not any(
        unicodedata.category(char) in ("Cc", "Cs") and char not in "\t\r\n" for char in text
    )


def as_printable(text: str) -> str:
    """The text with what is not printable written as an escape, so that it is safe in a terminal and a database."""
    return text if is_printable(text) else "".join(char if is_printable(char) else ascii(char)[1:-1] for char in text)


def with_formula_guard(cell: str) -> str:
    """For CSV. An apostrophe wherever a spreadsheet could see a formula begin keeps somebody's text from being run."""
    return _NEEDS_A_GUARD.sub("'", cell)


def without_formula_guard(cell: str) -> str:
    """The exact inverse of `with_formula_guard`."""
    return _GUARD.sub("", cell)


def column_letters(position: int) -> str:
    """A column, from 0, as a spreadsheet names it."""
    more, last = divmod(position, len(ascii_uppercase))
    return (column_letters(more - 1) if more else "") + ascii_uppercase[last]


def quoted(value: object) -> str:
    """Somebody's input, short and printable enough to stand in a message. What came as JSON is written as JSON."""
    if value is None or isinstance(value, bool | list | dict):
        with suppress(TypeError, ValueError, RecursionError):
            return shortened(as_printable(json.dumps(value, ensure_ascii=False)))
    return shortened(repr(value))


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"


def near_match(word: object, known: Iterable[str]) -> str:
    """A suggestion to end a message with, or nothing."""
    by_folded = {name.casefold(): name for name in known}
    close = get_close_matches(str(word)[:_LONGEST_QUOTE].casefold(), by_folded, n=1, cutoff=0.66)
    return " " + _("(did you mean {name!r}?)", name=by_folded[close[0]]) if close else ""


def alternatives(items: Iterable[str]) -> str:
    """As in "check or fold or knock"."""
    return reduce(lambda others, last: either([others, last]), items)
