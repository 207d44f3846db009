"""What the two kinds of comparison have in common: blocks that are played in batches, and added up in order."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from typing import Any, Generic, NamedTuple, Self, TypeVar

from msgspec import Struct

from games.bots.bot import Bot
from games.bots.faults import BotFault, FaultLog
from games.bots.fitting import check_fits
from games.bots.scripts.bot import ScriptBot
from games.bots.supervised import is_benched, take_faults, take_fuel
from games.common.errors import InvalidError
from games.common.intervals import Interval
from games.common.language import _
from games.common.parallel import in_order
from games.rules.options import Rules
from games.rules.registry import GAMES

MOST_GAMES = 100_000_000
# Scripts are slower, and a batch must stay short.
CHOICES_WITH_SCRIPTS = 4_000


class NamedBot(NamedTuple):
    name: str
    bot: Bot[Any]


class Sums(Struct):
    """What some batches came to. An experiment stores this, so a field is only ever added, with a default."""

    games: int = 0
    # By bot, one for each cause. They are for the bot's author, so an experiment takes them out before it stores this.
    causes: dict[str, list[BotFault]] = {}
    benched: list[str] = []
    fuel: int = 0

    def note_bots(self, bots: Sequence[NamedBot]) -> None:
        self.fuel = take_fuel(named.bot for named in bots)
        self.causes = take_causes(bots)
        self.benched = sorted({name for name, bot in bots if is_benched(bot)})

    def add(self, other: Self) -> None:
        self.games += other.games
        self.fuel += other.fuel
        self.benched = sorted({*self.benched, *other.benched})
        for name, faults in other.causes.items():
            self.causes[name] = list(FaultLog([*self.causes.get(name, ()), *faults]))

    @property
    def lacks_examples(self) -> bool:
        return False


class Point(NamedTuple):
    """The difference that is watched, after so many games."""

    games: int
    difference: float
    interval: Interval | None


SumsT = TypeVar("SumsT", bound=Sums)
ResultT = TypeVar("ResultT", bound=Struct)
# Given the sums of a batch's blocks so far, when a worker is about to set it aside.
OnPause = Callable[[SumsT], object]


def unwatched(_so_far: Sums) -> None:
    """For a batch that is never set aside."""


class Comparison(ABC, Generic[SumsT, ResultT]):
    """The batches follow from the settings alone, so the result is the same however they are shared out."""

    sums_type: type[SumsT]
    bots: Sequence[NamedBot]
    # At most, for one that may stop sooner.
    blocks: int
    blocks_a_batch: int
    games_a_block: int
    # Roughly how many there are in a game.
    choices_a_game: int

    @property
    def most_games(self) -> int:
        return self.blocks * self.games_a_block

    @abstractmethod
    def play(self, blocks: range, with_examples: bool = False, on_pause: OnPause[SumsT] = unwatched) -> SumsT:
        """Example games cost time, so ask for them only while the batches before these lack some."""

    @abstractmethod
    def point(self, sums: SumsT) -> Point: ...

    @abstractmethod
    def result(self, sums: SumsT) -> ResultT: ...

    def is_over(self, sums: SumsT) -> bool:
        return sums.games >= self.most_games

    def run(self, *, jobs: int) -> Generator[SumsT, None, None]:
        """The sums so far, after each batch until it is over."""
        step, sums = self.blocks_a_batch, self.sums_type()
        spans = (range(first, min(first + step, self.blocks)) for first in range(0, self.blocks, step))
        batches = ((span, sums.lacks_examples) for span in spans)
        with closing(in_order(lambda batch: self.play(*batch), batches, jobs=jobs)) as played:
            for more in played:
                # A new object each time, so that Ctrl-C never finds the caller's half added.
                sums, before = self.sums_type(), sums
                sums.add(before)
                sums.add(more)
                yield sums
                if self.is_over(sums):
                    return


def has_scripts(bots: Iterable[NamedBot]) -> bool:
    return any(isinstance(named.bot, ScriptBot) for named in bots)


def choices_a_batch(usual: int, bots: Iterable[NamedBot]) -> int:
    return CHOICES_WITH_SCRIPTS if has_scripts(bots) else usual


def take_causes(bots: Iterable[NamedBot]) -> dict[str, list[BotFault]]:
    return {name: faults for name, bot in bots if (faults := take_faults(bot))}


def benched_sentence(name: str) -> str:
    return _(
        "{name} ran out of time so often that it was no longer called, so this is mostly about the passive move.",
        name=name,
    )


def check_games(games: int, *, field: str) -> None:
    if not 1 <= games <= MOST_GAMES:
        raise InvalidError(_("A comparison has 1 to {most:,} games.", most=MOST_GAMES), code="game_count", field=field)


def check_plays(named: NamedBot, rules: Rules, size: int, *, field: str) -> None:
    if rules.game not in named.bot.games:
        raise InvalidError(
            _("The bot {name!r} does not play {game}.", name=named.name, game=GAMES[rules.game].label),
            code="wrong_game",
            field=field,
        )
    check_fits(named.bot, named.name, rules, size, field=field)
