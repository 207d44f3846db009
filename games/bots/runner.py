"""The one way that a bot is run: in tournaments, at live tables and in analysis."""

import logging
from collections.abc import Sequence
from random import Random
from typing import Any

from games.bots.bot import Bot
from games.bots.generator import HashedRandom
from games.rules.match import Match
from games.rules.moves import Choice
from games.rules.options import Rules
from games.rules.shuffle import Shuffle
from games.rules.views import View

logger = logging.getLogger(__name__)


def generator(seed: str, position: int | str = "") -> Random:
    """The generator of the bot at this position of a table."""
    return HashedRandom(f"{seed}/bot/{position}")


def generators(seed: str, size: int) -> list[Random]:
    """Those of a table, by seat."""
    return [generator(seed, seat) for seat in range(size)]


def ask(bot: Bot[Any], view: View, rng: Random) -> Choice | None:
    """The bot's choice, or None for a fault: it raised, or its answer is not legal."""
    try:
        return view.legal[view.legal.index(bot.choose(view, rng))]
    except Exception as error:
        # The message could name a hidden card, so only the kind of error is logged.
        logger.debug("%s faulted with %s", type(bot).__name__, type(error).__name__)
        return None


def take_turn(match: Match, bot: Bot[Any], rng: Random) -> None:
    """Let the bot choose. After a fault the passive move is made for it."""
    view = match.view()
    if (choice := ask(bot, view, rng)) is None:
        match.choose(view.passive, "fault")
    else:
        match.choose(choice)


def play_on(match: Match, bots: Sequence[Bot[Any] | None], rngs: Sequence[Random]) -> None:
    """Let the bots, by seat, play until the turn comes to a seat with none, or no choice is left."""
    while (turn := match.turn) and (bot := bots[turn.seat]) is not None:
        take_turn(match, bot, rngs[turn.seat])


def play_game(rules: Rules, bots: Sequence[Bot[Any]], seed: str, *, shuffle_seed: str | None = None) -> Match:
    """Play a whole game, a bot in each seat. The same seed and bots give the same game.

    Tables that are dealt in duplicate share a `shuffle_seed`, while their bots' random numbers stay their own.
    """
    match = Match.start(rules, len(bots), Shuffle(shuffle_seed or seed))
    play_on(match, bots, generators(seed, len(bots)))
    return match
