"""The base of every bot whose code is somebody else's."""

import time
from abc import abstractmethod
from collections.abc import Iterable
from random import Random
from typing import Any

import msgspec

from games.bots.bot import Bot
from games.bots.faults import BotFault, FaultError, FaultLog
from games.common.language import together, translatable
from games.rules.match import Match
from games.rules.moves import Choice
from games.rules.views import View

MOST_TIMEOUTS = 3


class Supervised(Bot[View]):
    """One is made for each run. It keeps the run's faults, and stops calling a bot that keeps running out of time."""

    def __init__(self) -> None:
        self.timeouts = 0
        self.faults = FaultLog()
        # In this batch. Only a script has any.
        self.fuel_used = 0
        # For a request that cannot wait: when, by `time.monotonic`, it is no longer called.
        self.called_until: float | None = None

    @abstractmethod
    def attempt(self, view: View, rng: Random, match: Match | None) -> Choice:
        """A legal choice, or else FaultError."""

    def begin_batch(self) -> None:
        """Called before each batch of a tournament or comparison."""

    def choose(self, view: View, rng: Random) -> Choice:
        return self.choose_in(None, view, rng)

    def choose_in(self, match: Match | None, view: View, rng: Random) -> Choice:
        try:
            self.check_not_benched()
            return self.attempt(view, rng, match)
        except BenchedError:
            raise
        except FaultError as error:
            fault = error.fault
            fault.view = fault.view or msgspec.to_builtins(view.as_dict())
            self.timeouts += fault.is_runaway
            self.faults.add(fault)
            raise

    @property
    def is_benched(self) -> bool:
        return self.timeouts >= MOST_TIMEOUTS or (
            self.called_until is not None and time.monotonic() > self.called_until
        )

    def check_not_benched(self) -> None:
        if self.is_benched:
            raise BenchedError


class BenchedError(FaultError):
    """It tells the bot's author nothing new, so it is not kept."""

    def __init__(self) -> None:
        super().__init__(BotFault(kind="timeout", cause="benched", message=translatable("It is not called any more.")))


def slow_move_fault(seconds: float, **details: Any) -> BotFault:
    reason = translatable("It took more than {seconds:g} s over one move.", seconds=seconds)
    warning = translatable("After {most} time-outs a bot is not called again in that run.", most=MOST_TIMEOUTS)
    return BotFault(kind="timeout", cause="one move", message=together(reason, warning), **details)


def begin_batch(bots: Iterable[Bot[Any]]) -> None:
    for bot in bots:
        if isinstance(bot, Supervised):
            bot.begin_batch()


def take_fuel(bots: Iterable[Bot[Any]]) -> int:
    """What the bots have used in this batch since the last call."""
    used = 0
    for bot in bots:
        if isinstance(bot, Supervised):
            used, bot.fuel_used = used + bot.fuel_used, 0
    return used


def take_faults(bot: Bot[Any]) -> list[BotFault]:
    """The bot's faults since the last call, one for each cause. A built-in bot has none."""
    if not isinstance(bot, Supervised):
        return []
    taken, bot.faults = bot.faults, FaultLog()
    return list(taken)


def is_benched(bot: Bot[Any]) -> bool:
    return isinstance(bot, Supervised) and bot.is_benched
