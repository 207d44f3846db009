"""Trying a script on a few games, so that its author learns at once how it does."""

from msgspec import Struct

from games.bots.faults import BotFault
from games.bots.registry import BUILT_IN
from games.bots.runner import play_game
from games.bots.scripts.bot import ScriptBot
from games.bots.side_by_side import side_by_side
from games.bots.supervised import take_faults
from games.rules.events import Chose
from games.rules.registry import GAMES

_GAMES_OF_EACH = 3
_SEATS = 4


class Trial(Struct):
    """How a script did in a few games of one kind, among bots that play at random. It is stored."""

    game: str
    moves: int
    forced_moves: int
    seconds_a_move: float
    faults: list[BotFault]


def try_out(bot: ScriptBot) -> list[Trial]:
    """Raises ScriptError if it does not load. A fault in play is only reported."""
    bot.check_loads()
    return [_trial(bot, game) for game in bot.games]


def _trial(bot: ScriptBot, game: str) -> Trial:
    bot.seconds_used = 0
    bots = [bot, *[BUILT_IN["random"]] * (_SEATS - 1)]
    played = side_by_side(
        lambda number: play_game(GAMES[game].default_rules, bots, f"trial/{number}"), range(_GAMES_OF_EACH)
    )
    own = [event for match in played for event in match.events if isinstance(event, Chose) and event.seat == 0]
    forced = sum(bool(event.forced) for event in own)
    return Trial(game, len(own), forced, round(bot.seconds_used / len(own), 6), take_faults(bot))
