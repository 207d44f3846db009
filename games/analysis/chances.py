"""How often a bot makes each move, which is what counting needs of it."""

from collections import Counter
from collections.abc import Mapping
from random import Random
from typing import Any

from games.bots.bot import Bot
from games.bots.expert.bot import Expert
from games.bots.runner import ask
from games.bots.simple import RandomBot
from games.rules.moves import Choice
from games.rules.one_card.views import OneCardView

Chances = Mapping[Choice, float]

TRIES = 2000


class _Watched(Random):
    """A generator that notes whether it was used."""

    used = False

    def random(self) -> float:
        self.used = True
        return super().random()

    def getrandbits(self, k: int, /) -> int:
        self.used = True
        return super().getrandbits(k)


class Model:
    """A bot as a table of chances. `exact` turns false if it draws lots in a way that had to be found by trying."""

    def __init__(self, bot: Bot[Any]) -> None:
        self.bot = bot
        self.exact = True
        self._rng = _Watched(0)

    def chances(self, view: OneCardView) -> Chances:
        bot, rng = self.bot, self._rng
        if type(bot) is Expert:
            return bot.chances(view)
        if type(bot) is RandomBot:
            return dict.fromkeys(view.legal, 1 / len(view.legal))
        rng.used = False
        choice = self._choice(view)
        if not rng.used:
            return {choice: 1.0}
        self.exact = False
        return {choice: count / TRIES for choice, count in Counter(self._choice(view) for _ in range(TRIES)).items()}

    def _choice(self, view: OneCardView) -> Choice:
        return ask(self.bot, view, self._rng) or view.passive
