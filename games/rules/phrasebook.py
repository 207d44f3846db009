"""The sentences of a story, in one language."""

from collections.abc import Sequence
from functools import cache, lru_cache

from games.common import language
from games.common.language import _, ngettext
from games.rules.cards import Seen
from games.rules.packs import Pack

_AMOUNTS_KEPT = 1024


class Phrasebook:
    """Looks each sentence up once, since asking Django takes longer than telling an event.

    It is for use while its language is the reader's, so take it from `phrasebook` and do not keep it.
    """

    def __init__(self) -> None:
        self._translated = cache(_)
        self._and = language.listed(["", ""])
        self.counters = lru_cache(_AMOUNTS_KEPT)(_counters)

    def gettext(self, message: str, /, **values: object) -> str:
        """As `_`, but numbers are left as Python writes them. It has this name so that xgettext finds its sentences."""
        return self._translated(message).format_map(values)

    def a_card(self, pack: Pack, card: Seen) -> str:
        return pack.a_card(card) if pack.is_own else self._translated(pack.english_phrase(card))

    def listed(self, items: Sequence[str]) -> str:
        """As `language.listed`."""
        return f"{', '.join(items[:-1])}{self._and}{items[-1]}" if len(items) > 1 else "".join(items)


def phrasebook() -> Phrasebook:
    """That of the reader's language."""
    return _phrasebook_of(language.current())


@cache
def _phrasebook_of(_code: str) -> Phrasebook:
    return Phrasebook()


def _counters(amount: int) -> str:
    return ngettext("{count:,} counter", "{count:,} counters", amount)
