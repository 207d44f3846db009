"""What projections fill in: the rows that search reads, and counts for the tallies."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from games.db.bulk import Row
from games.history.counters import Counts


class SeatRow(Row, kw_only=True):
    table_id: int
    number: int
    player_id: int
    copy: int
    bot_version: int | None
    net: int | None
    place: int | None


class DealRow(Row, kw_only=True):
    table_id: int
    seq: int
    end_seq: int
    number: int
    dealer: int
    dealt_in: int
    went_out: int
    winner: int | None
    ending: str


class PlayerRow(Row, kw_only=True):
    table_id: int
    seq: int
    player_id: int
    deal: int
    seat: int


class SwapRow(PlayerRow, kw_only=True):
    offered: int | None
    met: int | None = None
    holder: int | None = None
    passed_inn: bool = False
    passed_cavalier: bool = False
    undone: bool = False
    outcome: str = ""


class ExitRow(PlayerRow, kw_only=True):
    causes: int
    card: int | None


@dataclass(slots=True)
class Rows:
    deals: list[DealRow] = field(default_factory=list)
    swaps: list[SwapRow] = field(default_factory=list)
    exits: list[ExitRow] = field(default_factory=list)


class Target(NamedTuple):
    """Where one table's projection goes. `players` and `of_seat` are by seat."""

    table_id: int
    players: Sequence[int]
    rows: Rows
    of_table: Counts
    of_seat: Sequence[Counts]
