"""The one way that a bot is run: in tournaments, at live tables and in analysis."""

from collections.abc import Sequence
from random import Random
from typing import Any

from games.bots.bot import Bot
from games.bots.faults import BotFault, FaultError, error_fault, illegal_fault
from games.bots.generator import HashedRandom
from games.common import pausing
from games.common.errors import RefusalError
from games.rules.match import Match
from games.rules.moves import Choice
from games.rules.options import Rules
from games.rules.shuffle import Shuffle
from games.rules.views import View


def generator(seed: str, position: int | str = "") -> Random:
    """The generator of the bot at this position of a table."""
    return HashedRandom(f"{seed}/bot/{position}")


def generators(seed: str, size: int) -> list[Random]:
    """Those of a table, by seat."""
    return [generator(seed, seat) for seat in range(size)]


def ask(bot: Bot[Any], view: View, rng: Random, match: Match | None = None) -> Choice | BotFault:
    """The bot's choice, or what went wrong. Without the `match` that the view is from, a script remembers nothing."""
    try:
        answer = bot.choose_in(match, view, rng) if bot.remembers and match else bot.choose(view, rng)
    except FaultError as error:
        return error.fault
    except RefusalError:
        raise  # The service's own trouble, such as a sandbox that does not start, is no fault of the bot's.
    except Exception as error:
        return error_fault(type(error).__name__, str(error))
    try:
        return view.legal[view.legal.index(answer)]
    except ValueError:
        return illegal_fault(answer, view.legal)


def choice_of(bot: Bot[Any], view: View, rng: Random) -> Choice:
    """The move that the bot would end up making: after a fault, the passive one."""
    answer = ask(bot, view, rng)
    return view.passive if isinstance(answer, BotFault) else answer


def take_turn(match: Match, bot: Bot[Any], rng: Random) -> BotFault | None:
    """Let the bot choose. After a fault the passive move is made for it."""
    view = match.view()
    answer = ask(bot, view, rng, match)
    if not isinstance(answer, BotFault):
        match.choose(answer)
        return None
    answer.seq = len(match.events) + 1
    match.choose(view.passive, answer.forced)
    return answer


def play_on(match: Match, bots: Sequence[Bot[Any]], rngs: Sequence[Random]) -> list[BotFault]:
    """Let the bots, by seat, play until no choice is left."""
    faults = []
    while turn := match.turn:
        pausing.between_moves()
        if fault := take_turn(match, bots[turn.seat], rngs[turn.seat]):
            faults.append(fault)
    # A match may be kept long after its scripts' instances are of any use.
    match.memories = {}
    return faults


def play_game(
    rules: Rules, bots: Sequence[Bot[Any]], seed: str, *, shuffle_seed: str | None = None, number: int | None = None
) -> Match:
    """Play a whole game, a bot in each seat. The same seed and bots give the same game.

    Tables that are dealt in duplicate share a `shuffle_seed`, while their bots' random numbers stay their own.
    The game's faults are marked with its `number`.
    """
    match = Match.start(rules, len(bots), Shuffle(shuffle_seed or seed, rules.pack))
    for fault in play_on(match, bots, generators(seed, len(bots))):
        fault.game = number
    return match
