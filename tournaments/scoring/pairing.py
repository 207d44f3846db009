"""Who plays whom. All of it follows from the settings and the seed, so any worker can find any block."""

import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from math import ceil, gcd
from typing import Any, NamedTuple

import numpy as np

from games.bots.bot import Bot
from games.bots.runner import play_game
from games.rules.events import Chose, Event, GameEnded
from games.rules.match import Match
from games.rules.options import Rules
from games.rules.registry import game_of
from games.rules.shuffle import derive_seed, draw_field, shuffled_order

# Raised whenever the same settings and seed would seat or deal a game differently.
PAIRING_VERSION = 1
# A knockout's tables are made no smaller than this, unless smaller ones were asked for.
_SMALLEST_TABLE = 3
# A league's pattern of meetings is worked out for about this many blocks, and then drawn again.
_CYCLE_BLOCKS = 2000
CHECKSUM_DIGITS = 4


class Stage(NamedTuple):
    """A league for each group. A knockout's group is one table; a league has one stage and one group."""

    group_sizes: tuple[int, ...]
    table_sizes: tuple[int, ...]
    # How many go on from each group; none from the last stage.
    advancing: int


class Plan(NamedTuple):
    stages: tuple[Stage, ...]
    blocks_a_group: int

    def games_through(self, stage: int) -> int:
        """The number of games in the first so many stages."""
        return self.blocks_a_group * sum(sum(each.table_sizes) for each in self.stages[:stage])

    @property
    def games(self) -> int:
        return self.games_through(len(self.stages))


def default_table_size(rules: Rules, entrants: int) -> int:
    """One table for all, if the game allows it."""
    game = game_of(rules)
    return entrants if entrants in game.table_sizes else game.usual_table_size


def plan(pairing: str, *, entrants: int, table_size: int, games: int) -> Plan:
    """The stages, with enough whole blocks in each group to make at least this many games."""
    stages = _knockout(entrants, table_size) if pairing == "knockout" else (Stage((entrants,), (table_size,), 0),)
    blocks = ceil(games / sum(sum(stage.table_sizes) for stage in stages))
    return Plan(stages, entrants * ceil(blocks / entrants) if pairing == "benchmark" else blocks)


def draw_groups(entrants: Sequence[int], stage: Stage, seed: str) -> list[list[int]]:
    drawn = iter([entrants[index] for index in shuffled_order(seed, len(entrants))])
    return [sorted(next(drawn) for _ in range(size)) for size in stage.group_sizes]


def seat_block(entrants: Sequence[int], table_size: int, block: int, seed: str) -> list[int]:
    """The entrants of a group's block, from 0, in their order round the table."""
    if len(entrants) > table_size:
        pattern = _pattern(len(entrants), table_size)
        cycle, step = divmod(block, len(pattern))
        labels = _labels(derive_seed(seed, "cycle", cycle), len(entrants))
        entrants = [entrants[labels[member]] for member in pattern[step]]
    return [entrants[index] for index in shuffled_order(derive_seed(seed, "order", block), table_size)]


def rotations(order: Sequence[int]) -> list[list[int]]:
    """The seatings of a block's tables: the same order, with everybody once in every seat."""
    return [[*order[shift:], *order[:shift]] for shift in range(len(order))]


def _knockout(entrants: int, table_size: int) -> tuple[Stage, ...]:
    stages, smallest = [], min(table_size, _SMALLEST_TABLE)
    # Tables are made smaller to seat everybody, or larger where smaller ones could not play.
    while (tables := min(ceil(entrants / table_size), entrants // smallest)) > 1:
        sizes = tuple(entrants // tables + (table < entrants % tables) for table in range(tables))
        advancing = max(sizes[-1] // 2, ceil(smallest / tables))
        stages.append(Stage(sizes, sizes, advancing))
        entrants = tables * advancing
    return (*stages, Stage((entrants,), (entrants,), 0))


@lru_cache(maxsize=8)
def _labels(seed: str, count: int) -> list[int]:
    return shuffled_order(seed, count)


@lru_cache(maxsize=8)
def _pattern(entrants: int, table_size: int) -> list[list[int]]:
    """Blocks in which everybody plays equally often, and no more than one block apart on the way.

    Each seat goes to one of those who have played least: the one who has met the others there least.
    """
    even_after = entrants // gcd(entrants, table_size)
    played = np.zeros(entrants, np.int64)
    met = np.zeros((entrants, entrants), np.int64)
    # Weights that put one consideration wholly before the next.
    a_block, seated = 1 << 40, 1 << 60
    pattern = []
    for _ in range(even_after * ceil(_CYCLE_BLOCKS / even_after)):
        cost = played * a_block
        members = [_least_met(cost, met)]
        while len(members) < table_size:
            cost = cost + met[members[-1]] ** 2
            cost[members[-1]] = seated
            members.append(int(cost.argmin()))
        played[members] += 1
        met[np.ix_(members, members)] += 1
        pattern.append(members)
    return pattern


def _least_met(cost: np.ndarray, met: np.ndarray) -> int:
    """Of those who are due to play, the one who is furthest behind with another of them."""
    due = np.flatnonzero(cost == cost.min())
    return int(due[met[np.ix_(due, due)].min(axis=1).argmin()])


class Fixture(NamedTuple):
    """A game to be played: its number in the tournament, its entrants by seat, and its seeds."""

    number: int
    seating: Sequence[int]
    seed: str
    # Shared by the block, for when it is dealt in duplicate.
    shuffle_seed: str
    # In a benchmark: the seat of the entrant that is being measured.
    measured: int | None = None

    @property
    def counted(self) -> Sequence[int | None]:
        """The seating, with None where the result counts for nobody."""
        return [each if self.measured in (None, seat) else None for seat, each in enumerate(self.seating)]

    def play(self, rules: Rules, bots: Mapping[int, Bot[Any]]) -> Match:
        """`bots` are by entrant."""
        seated = [bots[each] for each in self.seating]
        return play_game(rules, seated, self.seed, shuffle_seed=self.shuffle_seed, number=self.number)


class League(NamedTuple):
    """One group of a tournament, with the seed that is its own.

    With a `field` it is a benchmark: each member in turn plays a block alone among those entrants. The blocks of one
    turn have the same cards, opponents and random numbers, so members that play alike get the same result.
    """

    members: Sequence[int]
    table_size: int
    first_game: int
    seed: str
    field: Sequence[int] = ()

    @property
    def blocks_alike(self) -> int:
        """How many blocks in a row share their cards. They are counted as one, and so belong in one batch."""
        return len(self.members) if self.field else 1

    def first_game_of(self, block: int) -> int:
        return self.first_game + block * self.table_size

    def block_of(self, game: int) -> int:
        return (game - self.first_game) // self.table_size

    def fixtures(self, block: int) -> Iterator[Fixture]:
        return self._of_a_benchmark(block) if self.field else self._of_a_league(block)

    def _of_a_benchmark(self, block: int) -> Iterator[Fixture]:
        """Even the bots' numbers go by seat, so the games differ only by what the member does in each."""
        turn, member = divmod(block, len(self.members))
        seed, size = derive_seed(self.seed, "block", turn), self.table_size
        order = [self.members[member], *draw_field(self.field, size - 1, seed)]
        for shift, seating in enumerate(rotations(order)):
            yield Fixture(self.first_game_of(block) + shift, seating, seed, seed, -shift % size)

    def _of_a_league(self, block: int) -> Iterator[Fixture]:
        first, shuffle_seed = self.first_game_of(block), derive_seed(self.seed, "block", block)
        for shift, seating in enumerate(rotations(seat_block(self.members, self.table_size, block, self.seed))):
            yield Fixture(first + shift, seating, derive_seed(self.seed, "game", block, shift), shuffle_seed)


def has_fault(events: Iterable[Event]) -> bool:
    return any(isinstance(event, Chose) and event.forced for event in events)


def checksum(games: Iterable[Sequence[Event]]) -> str:
    """Of a block's choices and nets. It is stored, so it takes in nothing that a later version may add to an event."""
    words: list[str] = []
    for events in games:
        words += [event.choice for event in events if isinstance(event, Chose)]
        if isinstance(end := events[-1], GameEnded):
            words += map(str, end.net)
    return f"{zlib.crc32(' '.join(words).encode()):08x}"[:CHECKSUM_DIGITS]
