"""What a bot chooses in a fixed set of views, so that two can be set side by side."""

from collections.abc import Sequence
from typing import Any

from games.bots.bot import Bot
from games.bots.faults import BotFault
from games.bots.registry import BUILT_IN
from games.bots.runner import ask, generator, generators, take_turn
from games.bots.scripts.limits import FUEL_A_SECOND
from games.bots.supervised import is_benched, take_fuel
from games.rules.match import Match
from games.rules.options import Rules
from games.rules.shuffle import Shuffle

VIEWS = 120
_MOST_GAMES = 4 * VIEWS
# A script that has used this much is asked no more. It is fuel and not time, so that it always stops at the same view.
_FUEL = 2 * FUEL_A_SECOND


def choices_of(bot: Bot[Any], rules: Rules, size: int) -> list[str]:
    """An empty text stands for a fault.

    It looks over the shoulder of one seat in games that are played at random. So it remembers as it would in play,
    but its answers change nothing, and every bot gets the same views and the same random numbers.
    """
    choices: list[str] = []
    fuel = 0
    for number in range(_MOST_GAMES):
        seed, seat = f"alike/{number}", number % size
        match, rngs = Match.start(rules, size, Shuffle(seed, rules.pack)), generators(seed, size)
        while turn := match.turn:
            if turn.seat == seat:
                answer = ask(bot, match.view(), generator(seed, f"asked/{len(match.events)}"), match)
                if len(turn.legal) > 1:
                    choices.append("" if isinstance(answer, BotFault) else str(answer))
                fuel += take_fuel([bot])
                if len(choices) == VIEWS or fuel > _FUEL or is_benched(bot):
                    return choices
            take_turn(match, BUILT_IN["random"], rngs[turn.seat])
    return choices


def agreement(a: Sequence[str], b: Sequence[str]) -> tuple[float | None, int]:
    """The share of the views that both answered in which they chose alike, and the number of those views."""
    alike = [one == other for one, other in zip(a, b, strict=False) if one and other]
    return round(sum(alike) / len(alike), 3) if alike else None, len(alike)
