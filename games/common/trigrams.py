"""Text as it is searched: its words in one letter case, and their runs of three letters.

These are stored, so a version that changes them must also mend the stored ones.
"""

import re
import unicodedata
from collections.abc import Iterable

LENGTH = 3
_WORD = re.compile(r"[^\W_]+")
# In Swedish these are letters of their own. Any other accent is dropped, so that Linne finds Linné.
_MAY_HAVE_AN_ACCENT = re.compile(r"[^\x00-\x7fåäö]")


def words_in(*texts: str) -> list[str]:
    """Each word once. The database's own letter case will not do, since SQLite knows only that of A to Z."""
    text = unicodedata.normalize("NFC", unicodedata.normalize("NFKC", " ".join(texts)).casefold())
    return list(dict.fromkeys(_WORD.findall(_MAY_HAVE_AN_ACCENT.sub(_plain, text))))


def trigrams_of(words: Iterable[str]) -> list[str]:
    """Each once. A shorter word stands for itself."""
    runs = (word[start : start + LENGTH] for word in words for start in range(max(1, len(word) - LENGTH + 1)))
    return list(dict.fromkeys(runs))


def as_stored(words: Iterable[str]) -> str:
    return f" {' '.join(words)} "


def as_sought(word: str) -> str:
    """What the stored words must contain. One that is too short to have a trigram is found only whole."""
    return word if len(word) >= LENGTH else as_stored([word])


def _plain(found: re.Match[str]) -> str:
    """Less its accents, and nothing for a soft hyphen or the like."""
    parts = unicodedata.normalize("NFD", found[0])
    return "".join(each for each in parts if unicodedata.category(each) not in ("Mn", "Cf"))
