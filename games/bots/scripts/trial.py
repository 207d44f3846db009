"""A script's trial: a few games from which its author learns at once how it does."""

from msgspec import Struct

from games.bots.faults import BotFault
from games.bots.registry import BUILT_IN
from games.bots.runner import generators, take_turn
from games.bots.scripts import limits
from games.bots.scripts.bot import ScriptBot
from games.bots.supervised import take_faults
from games.rules.match import Match
from games.rules.registry import GAMES
from games.rules.shuffle import Shuffle

_GAMES_OF_EACH = 3
_SEATS = 6
# Somebody is waiting, so the games of each kind stop when they have used their share of this.
_FUEL = 2 * limits.MOVE_FUEL


class Trial(Struct, kw_only=True):
    """How a script did in a few games of one kind, at a table of six, among bots that play at random.

    It used `fuel_a_move` on average, which takes about `seconds_a_move`, and `most_fuel` in its costliest move.
    A trial from before fuel was counted has null for those two.
    """

    game: str
    moves: int
    forced_moves: int
    seconds_a_move: float
    fuel_a_move: int | None = None
    most_fuel: int | None = None
    faults: list[BotFault]

    @property
    def ran_away(self) -> bool:
        return any(fault.is_runaway for fault in self.faults)


def try_out(bot: ScriptBot) -> list[Trial]:
    """Raises ScriptError if it does not load. A fault in play is only reported.

    The last games are not tried if the first have used up all the fuel.
    """
    bot.check_loads()
    trials, spent = [], 0
    for game in bot.games:
        if spent < 1.5 * _FUEL:
            trials.append(_trial(bot, game, _FUEL // len(bot.games)))
            spent += bot.fuel_used
    return trials


def _trial(bot: ScriptBot, game: str, fuel: int) -> Trial:
    bot.begin_batch()
    bot.most_fuel = moves = forced = 0
    rules = GAMES[game].default_rules
    for seed in (f"trial/{number}" for number in range(_GAMES_OF_EACH)):
        match, rngs = Match.start(rules, _SEATS, Shuffle(seed, rules.pack)), generators(seed, _SEATS)
        while (turn := match.turn) and bot.fuel_used < fuel:
            fault = take_turn(match, BUILT_IN["random"] if turn.seat else bot, rngs[turn.seat])
            moves, forced = moves + (turn.seat == 0), forced + bool(fault)
    mean = min(bot.fuel_used // moves, bot.most_fuel)
    return Trial(
        game=game,
        moves=moves,
        forced_moves=forced,
        seconds_a_move=round(mean / limits.FUEL_A_SECOND, 6),
        fuel_a_move=mean,
        most_fuel=bot.most_fuel,
        faults=take_faults(bot),
    )
