"""What projections fill in: the rows that search reads, and counts for the tallies."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec import Struct, msgpack

from games.rules.game import Game
from games.site.db.bulk import TableRow
from games.tables.derived.counters import Counts


class SeatRow(TableRow, kw_only=True):
    number: int
    player_id: int | None
    copy: int
    bot_version: int | None
    version_named: bool | None
    net: int | None
    place: int | None


class DealRow(TableRow, kw_only=True):
    seq: int
    end_seq: int
    number: int
    dealer: int
    dealt_in: int
    went_out: int
    winner: int | None
    ending: str


class PlayerRow(TableRow, kw_only=True):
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
    passed: int | None = None
    offered_key: str | None = None
    met_key: str | None = None
    passed_keys: str | None = None


class ExitRow(PlayerRow, kw_only=True):
    causes: int
    card: int | None
    card_key: str | None
    cause_keys: str | None


class Rows(Struct):
    seats: list[SeatRow] = []
    deals: list[DealRow] = []
    swaps: list[SwapRow] = []
    exits: list[ExitRow] = []

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickling each row would cost more than making it."""
        return _unpack, (msgpack.encode(self),)


def _unpack(packed: bytes) -> Rows:
    return msgpack.decode(packed, type=Rows)


class Target(NamedTuple):
    """Where one table's projection goes. `players` and `of_seat` are by seat."""

    game: Game[Any]
    table_id: int
    players: Sequence[int]
    rows: Rows
    of_table: Counts
    of_seat: Sequence[Counts]
