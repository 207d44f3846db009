"""What projections fill in: rows as plain tuples, and counts for the tallies."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

# What is counted is named by a tuple, such as ("turn", "7", "swap").
Counts = defaultdict[tuple[object, ...], int]

DEAL_FIELDS = ("table", "seq", "end_seq", "number", "dealer", "dealt_in", "went_out", "winner", "ending")
SWAP_FIELDS = (
    "table",
    "seq",
    "player",
    "deal",
    "seat",
    "offered",
    "met",
    "holder",
    "passed_inn",
    "passed_cavalier",
    "undone",
    "outcome",
)
EXIT_FIELDS = ("table", "seq", "player", "deal", "seat", "causes", "card")


@dataclass(slots=True)
class Rows:
    """Derived rows, each with the values of its model's fields above."""

    deals: list[Sequence[object]] = field(default_factory=list)
    swaps: list[Sequence[object]] = field(default_factory=list)
    exits: list[Sequence[object]] = field(default_factory=list)


class Target(NamedTuple):
    """Where one table's projection goes. `players` and `of_seat` are by seat."""

    table_id: int
    players: Sequence[int]
    rows: Rows
    of_table: Counts
    of_seat: Sequence[Counts]
