"""Bots at the table."""

import logging
from collections.abc import Sequence
from random import Random
from typing import Any

from games.bots.bot import Bot
from games.bots.generator import HashedRandom
from games.rules.match import Match
from games.rules.options import Rules
from games.rules.sources import Shuffle

logger = logging.getLogger(__name__)


def generator(seed: str, position: int | str = "") -> Random:
    """The generator of the bot at this position of a table."""
    return HashedRandom(f"{seed}/bot/{position}")


def take_turn(match: Match, bot: Bot[Any], rng: Random) -> None:
    """Let the bot choose. If it raises or answers illegally, the passive move is made as a fault."""
    view = match.view()
    try:
        choice = bot.choose(view, rng)
        if choice not in view.legal:
            raise ValueError("an illegal choice")
    except Exception as error:
        # The message could name a hidden card, so only the kind of error is logged.
        logger.debug("%s faulted with %s", type(bot).__name__, type(error).__name__)
        match.play(view.seat, view.passive, "fault")
    else:
        match.play(view.seat, choice)


def play_game(rules: Rules, bots: Sequence[Bot[Any]], seed: str, *, shuffle_seed: str | None = None) -> Match:
    """Play a whole game, a bot in each seat. The same seed and bots give the same game.

    Tables that are dealt in duplicate share a `shuffle_seed`, while their bots' chance stays their own.
    """
    match = Match.start(rules, len(bots), Shuffle(shuffle_seed or seed))
    play_on(match, bots, seed)
    return match


def play_on(match: Match, bots: Sequence[Bot[Any]], seed: str) -> None:
    """Let the bots play until the game ends or its cards run out."""
    generators = [generator(seed, seat) for seat in range(len(bots))]
    while turn := match.turn:
        take_turn(match, bots[turn.seat], generators[turn.seat])
