"""The titles that the service gives games. They are stored as any title is, and shown in the reader's language."""

import re
from collections.abc import Callable
from functools import lru_cache

from games.common import language
from games.common.language import _


def of_the_final() -> str:
    return _("The final")


def of_a_planned_game(sitting: int, number: int) -> str:
    return _("Sitting {sitting}, table {number}", sitting=sitting, number=number)


def of_a_demo_game(number: int) -> str:
    return _("Demo league, game {number}", number=number)


_BY_COUNT_OF_NUMBERS: tuple[Callable[..., str], ...] = (of_the_final, of_a_demo_game, of_a_planned_game)


def shown_title(title: str) -> str:
    """Any title but one of these, letter for letter, stays as it was written."""
    numbers = _numbers_if_ours(title)
    return title if numbers is None else _BY_COUNT_OF_NUMBERS[len(numbers)](*numbers)


def in_every_language(title: str) -> list[str]:
    """So that a search finds a game by the title that its reader sees."""
    if _numbers_if_ours(title) is None:
        return [title]
    forms = []
    for code in language.CODES:
        with language.spoken(code):
            forms.append(shown_title(title))
    return forms


@lru_cache(maxsize=1000)
def _numbers_if_ours(title: str) -> tuple[int, ...] | None:
    numbers = tuple(map(int, re.findall("[0-9]{1,9}", title)))
    for code in language.CODES if len(numbers) < len(_BY_COUNT_OF_NUMBERS) else ():
        with language.spoken(code):
            if title == _BY_COUNT_OF_NUMBERS[len(numbers)](*numbers):
                return numbers
    return None
