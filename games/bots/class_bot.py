"""A `Bot` subclass that is not our own: a plug-in, or one from a local file. It runs in this process."""

import traceback
from itertools import dropwhile
from random import Random
from typing import Any

from games.bots.bot import Bot
from games.bots.faults import FaultError, error_fault, illegal_fault, stopped_at
from games.bots.supervised import Supervised, slow_move_fault
from games.bots.time_limit import OvertimeError, call_within
from games.rules.match import Match
from games.rules.moves import Choice
from games.rules.views import View

_MOST_FRAMES = 30
# A bot may load a model when it is first asked in a process, so that move has so many times as long.
_FIRST_MOVE = 5
_called: dict[int, Bot[Any]] = {}


class ClassBot(Supervised):
    def __init__(self, bot: Bot[Any]) -> None:
        super().__init__()
        self.bot, self.description, self.version, self.games = bot, bot.description, bot.version, bot.games
        if isinstance(bot.games, str):  # A tuple of one whose comma was forgotten.
            self.games = (bot.games,)

    def attempt(self, view: View, rng: Random, match: Match | None) -> Choice:
        bot, seconds = self.bot, self.bot.move_seconds
        if seconds and id(bot) not in _called:
            _called[id(bot)], seconds = bot, _FIRST_MOVE * seconds

        def ask_the_bot() -> object:
            return bot.choose(view, rng)

        try:
            answer = call_within(seconds, ask_the_bot) if seconds else ask_the_bot()
        except OvertimeError as error:
            lines, frames = _place(error.stack)
            line = lines[-1] if lines else None
            raise FaultError(slow_move_fault(seconds or 0, line=line, traceback=stopped_at(frames))) from None
        except (Exception, SystemExit) as error:
            lines, frames = _place(traceback.extract_tb(error.__traceback__))
            raise FaultError(error_fault(type(error).__name__, str(error), lines=lines, frames=frames)) from None
        if not isinstance(answer, str) or answer not in view.legal:
            raise FaultError(illegal_fault(answer, view.legal))
        return view.legal[view.legal.index(answer)]


def supervised(bot: Bot[Any]) -> Bot[Any]:
    """The bot, ready for a run. Our own need no watching, and play at full speed."""
    return bot if type(bot).__module__.startswith("games.bots.") else ClassBot(bot)


def _place(stack: traceback.StackSummary) -> tuple[list[int], str]:
    """The lines that were reached in the bot's own file, and the frames from its `choose` on."""
    frames = list(dropwhile(lambda frame: frame.name != "ask_the_bot", stack))[1:]
    own = [frame.lineno or 0 for frame in frames if frame.filename == frames[0].filename]
    return own, "".join(traceback.format_list(frames[-_MOST_FRAMES:]))
