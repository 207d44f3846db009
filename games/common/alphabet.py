"""Swedish alphabetical order, which every reader gets: Émile is among the E's, and Å, Ä and Ö follow Z.

Each letter is replaced by one that stands for its place, and the results are compared by code point. Python, SQLite and
PostgreSQL can all do that, and so agree. Their own collations depend on how they were built, and SQLite has none.
"""

import unicodedata
from functools import cache
from itertools import chain

# Control characters, which no name has, come after z.
_AFTER_Z = {"å": "\x80", "ä": "\x81", "ö": "\x82"}
# Letters that are not simply another with an accent.
_SORTED_AS = {"æ": "ä", "ø": "ö", "ő": "ö", "œ": "ö", "ü": "y", "ű": "y", "ð": "d", "đ": "d", "ł": "l", "þ": "t"}
# ASCII, and the Latin, Greek and Cyrillic letters. PostgreSQL searches them in turn, so the commonest come first.
_CODES = (range(0x61, 0x7B), range(0x20, 0x61), range(0xC0, 0x250), range(0x370, 0x500), range(0x1E00, 0x1F00))


def alphabetical(name: str) -> str:
    """A key to sort by. Names that differ only in capitals or accents have the same."""
    return name.translate(places())


@cache
def places() -> dict[int, str]:
    """By a letter's code point, the one character that it is sorted as."""
    return {code: _place_of(chr(code)) for code in chain(*_CODES)}


def _place_of(letter: str) -> str:
    small = letter.casefold()[0]
    small = _SORTED_AS.get(small, small)
    return _AFTER_Z.get(small) or unicodedata.normalize("NFD", small)[0]
