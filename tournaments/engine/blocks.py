"""From a block's number to its games."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from games.history.new_tables import new_table
from games.history.store import Sitter
from games.models import Table
from games.rules.shuffle import derive_seed
from tournaments.models import Entrant, Group, Tournament
from tournaments.scoring.pairing import rotations, seat_block


class Fixture(NamedTuple):
    """A game to be played: its number in the tournament, its entrants by seat, and its seeds."""

    number: int
    seating: Sequence[int]
    seed: str
    # Shared by the block, for when it is dealt in duplicate.
    shuffle_seed: str


def fixtures(tournament: Tournament, group: Group, block: int) -> Iterator[Fixture]:
    seed = derive_seed(tournament.seed, "stage", group.stage, "group", group.number)
    first = group.first_game + block * group.table_size
    for shift, seating in enumerate(rotations(seat_block(group.members, group.table_size, block, seed))):
        yield Fixture(
            first + shift, seating, derive_seed(seed, "game", block, shift), derive_seed(seed, "block", block)
        )


def table_for(tournament: Tournament, fixture: Fixture, status: str) -> Table:
    return new_table(
        tournament.variant,
        len(fixture.seating),
        status=status,
        origin=Table.Origin.TOURNAMENT,
        tournament_id=tournament.pk,
        tournament_game=fixture.number,
    )


def sitter_of(entrant: Entrant) -> Sitter:
    return Sitter(entrant.player_id, entrant.copy, entrant.version)


def progress_at(tournament: Tournament, group: Group, block: int) -> float:
    """How far into the tournament a block begins, from 0 to 1."""
    return (group.first_game - 1 + block * group.table_size) / tournament.games
