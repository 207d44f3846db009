"""The results of a schedule's runs, added up by entrant."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import msgspec
from msgspec import Struct

from tournaments.scoring.totals import Totals


class Who(NamedTuple):
    """A player's first entry in a run, or its second, wherever it stands. `version` is only one that was named."""

    player_id: int
    version: int | None
    copy: int


class Series(Struct):
    """An entrant's number is its place in `entrants`, which it keeps. `totals` is by table size."""

    runs: int = 0
    not_duplicate: int = 0
    entrants: list[Who] = []
    runs_entered: list[int] = []
    totals: dict[int, Totals] = {}

    @classmethod
    def from_json(cls, data: object) -> Self:
        return msgspec.convert(data, cls, str_keys=True)

    def to_json(self) -> Any:
        return msgspec.to_builtins(self, str_keys=True)

    def add(
        self, lineup: Sequence[Who], groups: Iterable[tuple[int, Totals]], *, duplicate: bool, sign: int = 1
    ) -> None:
        """Add a run, whose groups are each a table size and its totals."""
        self.runs += sign
        self.not_duplicate += sign * (not duplicate)
        for who in lineup:
            if who not in self.entrants:
                self.entrants.append(who)
                self.runs_entered.append(0)
            self.runs_entered[self.entrants.index(who)] += sign
        numbers = list(map(self.entrants.index, lineup))
        for size, totals in groups:
            self.totals.setdefault(size, Totals()).add(totals.renumbered(numbers), sign=sign)

    @property
    def entered(self) -> list[Who]:
        return [who for who, runs in zip(self.entrants, self.runs_entered, strict=True) if runs]
