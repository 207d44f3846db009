"""What a page calls the built-in bots. Records, commands and the API's fields have their slugs in every language."""

import re
from functools import cache

from games.common import language
from games.common.language import pgettext
from games.rules.cards import Card

# As in `expert@1#2`: the second copy of the first version.
_AT_A_TABLE = re.compile(r"(.*?)((?:@[0-9]+)?(?:#[0-9]+)?)\Z", re.DOTALL)
_NUMBERS = [card for card in Card if card.isdigit()]


def bot_name(label: str) -> str:
    """In the reader's language. Any other bot's label stays as it is, and is never that of a built-in one."""
    slug, numbers = _AT_A_TABLE.findall(label)[0]
    return f"{built_in_names().get(slug, slug)}{numbers}"


def shown_name(name: str, slug: str | None) -> str:
    """For any player. A person may be called `expert` too, but only a built-in bot has a slug with no owner in it."""
    return bot_name(name) if slug and "." not in slug else name


def is_a_built_in_name(name: str) -> bool:
    """In any language."""
    return any(name in _names_in(code).values() for code in language.CODES)


def translations_of(slug: str) -> frozenset[str]:
    """A built-in bot's names beside its slug. Every seat of every listed table asks this."""
    return _translations().get(slug, frozenset())


def slugs_called(name: str) -> list[str]:
    """Of the built-in bot that the reader knows by this name, in lower case, if there is one."""
    return [slug for slug, shown in built_in_names().items() if shown == name]


def slug_called(word: str) -> str:
    """For what somebody has typed: the slug of the built-in bot that they know by this name, or else the word."""
    name, numbers = _AT_A_TABLE.findall(word)[0]
    return next((f"{slug}{numbers}" for slug in slugs_called(name.casefold())), word)


def built_in_names() -> dict[str, str]:
    """By slug, in the reader's language."""
    return _names_in(language.current())


@cache
def _translations() -> dict[str, frozenset[str]]:
    slugs = _names_in(language.ENGLISH)
    return {slug: frozenset(_names_in(code)[slug] for code in language.CODES) - {slug} for slug in slugs}


@cache
def _names_in(code: str) -> dict[str, str]:
    with language.spoken(code):
        return {
            "random": pgettext("a bot", "random"),
            "always-stand": pgettext("a bot", "always-stand"),
            "always-swap": pgettext("a bot", "always-swap"),
            **{f"threshold-{card}": pgettext("a bot", "threshold-{card}", card=card) for card in _NUMBERS},
            "counter": pgettext("a bot", "counter"),
            "expert": pgettext("a bot", "expert"),
            "knocker": pgettext("a bot", "knocker"),
            "creeper": pgettext("a bot", "creeper"),
            "reckoner": pgettext("a bot", "reckoner"),
            "sampler": pgettext("a bot", "sampler"),
        }
