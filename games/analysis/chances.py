"""How often a bot makes each move, which is what counting needs of it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, Self

from games.bots.bot import Bot
from games.bots.expert.bot import Expert
from games.bots.registry import BUILT_IN
from games.bots.runner import choice_of
from games.bots.scripts.bot import ScriptBot
from games.bots.simple import RandomBot
from games.bots.supervised import Supervised
from games.rules.moves import Choice
from games.rules.one_card.views import OneCardView, SwapView

Chances = Mapping[Choice, float]

TRIES = 2000
_FIRST_STEPS = 20
_MOST_STEPS = 200
_LOTS = re.compile(rb"^(?![ \t]*#).*(?:random|simulate)", re.MULTILINE)


class _Watched(Random):
    """A generator that notes whether it was used."""

    used = False

    def random(self) -> float:
        self.used = True
        return super().random()

    def getrandbits(self, k: int, /) -> int:
        self.used = True
        return super().getrandbits(k)


class _Loaded(Random):
    """A generator that gives one number, which is all that a script takes for a move."""

    def __init__(self, number: float) -> None:
        self.number = number

    def random(self) -> float:
        return self.number


class Model:
    """A bot as a table of chances. `exact` turns false if it draws lots in a way that had to be found by trying."""

    def __init__(self, bot: Bot[Any], name: str = "", *, tries: int = TRIES) -> None:
        self.name, self._tries, self.forgets = name, tries, bot.remembers
        self.bot = bot.forgetful() if isinstance(bot, ScriptBot) else bot
        self.exact = not (isinstance(bot, ScriptBot) and _may_draw_lots(bot))
        self._rng = _Watched(0)
        self._known: dict[SwapView[Any], Chances] = {}

    @classmethod
    def built_in(cls, slug: str) -> Self:
        return cls(BUILT_IN[slug], slug)

    def chances(self, view: SwapView[Any]) -> Chances:
        bot = self.bot
        if type(bot) is Expert and type(view) is OneCardView:
            return bot.chances(view)
        if type(bot) is RandomBot:
            return dict.fromkeys(view.legal, 1 / len(view.legal))
        if not isinstance(bot, Supervised):
            return self._by_trying(view)
        if view not in self._known:
            self._known[view] = self._of_a_script(view) if isinstance(bot, ScriptBot) else self._by_trying(view)
        return self._known[view]

    def _by_trying(self, view: SwapView[Any]) -> Chances:
        self._rng.used = False
        choice = choice_of(self.bot, view, self._rng)
        if not self._rng.used:
            return {choice: 1.0}
        self.exact = False
        return _shares([choice_of(self.bot, view, self._rng) for _ in range(self._tries)])

    def _of_a_script(self, view: SwapView[Any]) -> Chances:
        def at_even_steps(steps: int) -> Chances:
            rngs = (_Loaded((step + 0.5) / steps) for step in range(steps))
            return _shares([choice_of(self.bot, view, rng) for rng in rngs])

        first_look = at_even_steps(1 if self.exact else _FIRST_STEPS)
        return first_look if len(first_look) == 1 else at_even_steps(min(self._tries, _MOST_STEPS))


def _may_draw_lots(script: ScriptBot) -> bool:
    code = [content for path, content in script.program.files.items() if path.endswith(".py")]
    return any(_LOTS.search(each) for each in code)


def _shares(choices: Sequence[Choice]) -> Chances:
    return {choice: count / len(choices) for choice, count in Counter(choices).items()}
