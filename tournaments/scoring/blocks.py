"""From a block's number to its games."""

import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from games.bots.bot import Bot
from games.bots.runner import play_game
from games.rules.events import Chose, Event, GameEnded
from games.rules.match import Match
from games.rules.options import Rules
from games.rules.shuffle import derive_seed
from tournaments.scoring.pairing import rotations, seat_block

CHECKSUM_DIGITS = 4


class Fixture(NamedTuple):
    """A game to be played: its number in the tournament, its entrants by seat, and its seeds."""

    number: int
    seating: Sequence[int]
    seed: str
    # Shared by the block, for when it is dealt in duplicate.
    shuffle_seed: str

    def play(self, rules: Rules, bots: Mapping[int, Bot[Any]]) -> Match:
        """`bots` are by entrant."""
        seated = [bots[each] for each in self.seating]
        return play_game(rules, seated, self.seed, shuffle_seed=self.shuffle_seed, number=self.number)


class League(NamedTuple):
    """One group of a tournament, with the seed that is its own."""

    members: Sequence[int]
    table_size: int
    first_game: int
    seed: str

    def first_game_of(self, block: int) -> int:
        return self.first_game + block * self.table_size

    def block_of(self, game: int) -> int:
        return (game - self.first_game) // self.table_size

    def fixtures(self, block: int) -> Iterator[Fixture]:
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
