"""A group's results, as sums over its blocks.

They are whole numbers, so they come out the same in whatever order the batches finish. They are
stored as JSON, so a field is only ever added at the end, with a default.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations
from operator import add
from typing import Any, NamedTuple, Self, TypeVar

import msgspec
from msgspec import Struct

from games.rules.events import Chose, Event, GameEnded, WentOut

CURVE_POINTS = 40
KeyT = TypeVar("KeyT")
RowT = TypeVar("RowT", bound=tuple[Any, ...])


class Own(NamedTuple):
    """One entrant's sums. The squares are of its totals for a block; nets are in counters."""

    blocks: int
    net: int
    net_squared: int
    wins: int
    wins_squared: int
    places: int
    faults: int

    def with_itself(self) -> "Pair":
        return Pair(self.blocks, self.net, self.net, self.net_squared, self.wins, self.wins, self.wins_squared, 0, 0)


class Pair(NamedTuple):
    """The sums of two entrants over the blocks that they shared. The first has the lower number."""

    blocks: int
    first_net: int
    second_net: int
    net_product: int
    first_wins: int
    second_wins: int
    wins_product: int
    first_ahead: int
    second_ahead: int
    # The squares of the first's lead in a block, and in how many blocks those were counted. Old totals lack them.
    lead_squared: int = 0
    lead_blocks: int = 0

    def turned(self) -> "Pair":
        return self._replace(
            first_net=self.second_net,
            second_net=self.first_net,
            first_wins=self.second_wins,
            second_wins=self.first_wins,
            first_ahead=self.second_ahead,
            second_ahead=self.first_ahead,
        )


class Point(NamedTuple):
    games: int
    net: int


class Totals(Struct):
    """Keyed by entrant number. `curve` has each entrant's results in each fortieth of the tournament."""

    own: dict[int, Own] = {}
    exits: dict[int, dict[str, int]] = {}
    pairs: dict[int, dict[int, Pair]] = {}
    curve: dict[int, dict[int, Point]] = {}

    @classmethod
    def from_json(cls, data: object) -> Self:
        return msgspec.convert(data, cls, str_keys=True)

    def to_json(self) -> Any:
        return msgspec.to_builtins(self, str_keys=True)

    def add_block(self, tables: Sequence[tuple[Sequence[int | None], Sequence[Event]]], *, progress: float) -> int:
        """Count a block: the seating and the events of each of its games. Gives the number of faults in it.

        `progress` is how far into the tournament it is, from 0 to 1. A seat that is None counts for nobody.
        """
        entrants = sorted({each for seating, _ in tables for each in seating if each is not None})
        net, wins, faults = Counter[int](), Counter[int](), Counter[int | None]()
        places: dict[int, list[int]] = {entrant: [] for entrant in entrants}
        for seating, events in tables:
            for event in events:
                if isinstance(event, Chose):
                    if event.forced:
                        faults[seating[event.seat]] += 1
                elif type(event) is WentOut and (entrant := seating[event.seat]) is not None:
                    exits = self.exits.setdefault(entrant, {})
                    for cause in event.causes:
                        exits[cause] = exits.get(cause, 0) + 1
                elif type(event) is GameEnded:
                    for seat, entrant in enumerate(seating):
                        if entrant is not None:
                            net[entrant] += event.net[seat]
                            wins[entrant] += seat == event.winner
                            places[entrant].append(event.places[seat])

        for each in entrants:
            add_row(
                self.own,
                each,
                Own(1, net[each], net[each] ** 2, wins[each], wins[each] ** 2, sum(places[each]), faults[each]),
            )
            point = Point(len(places[each]), net[each])
            add_row(self.curve.setdefault(each, {}), int(progress * CURVE_POINTS), point)
        for a, b in combinations(entrants, 2):
            ahead, behind = sum(map(int.__lt__, places[a], places[b])), sum(map(int.__gt__, places[a], places[b]))
            of_nets, of_wins = ((each[a], each[b], each[a] * each[b]) for each in (net, wins))
            pair = Pair(1, *of_nets, *of_wins, ahead, behind, (net[a] - net[b]) ** 2, 1)
            add_row(self.pairs.setdefault(a, {}), b, pair)
        return faults.total()

    def add(self, other: "Totals", *, sign: int = 1) -> None:
        for entrant, own in other.own.items():
            add_row(self.own, entrant, own, sign)
        for entrant, exits in other.exits.items():
            before = Counter(self.exits.get(entrant))
            self.exits[entrant] = dict(before + Counter(exits) if sign > 0 else before - Counter(exits))
        for entrant, pairs in other.pairs.items():
            for second, pair in pairs.items():
                add_row(self.pairs.setdefault(entrant, {}), second, pair, sign)
        for entrant, points in other.curve.items():
            for index, point in points.items():
                add_row(self.curve.setdefault(entrant, {}), index, point, sign)

    def renumbered(self, numbers: Sequence[int]) -> "Totals":
        """To be added to those of other tournaments, so with no curve. `numbers` has each entrant's new number."""
        totals = Totals(
            {numbers[entrant]: own for entrant, own in self.own.items()},
            {numbers[entrant]: exits for entrant, exits in self.exits.items()},
        )
        for first, pairs in self.pairs.items():
            for second in pairs:
                a, b, whole = numbers[first], numbers[second], self.with_leads(first, second)
                totals.pairs.setdefault(min(a, b), {})[max(a, b)] = whole if a < b else whole.turned()
        return totals

    def with_leads(self, first: int, second: int) -> Pair:
        """Their pair, with the squares of the leads in all its blocks if those can be known."""
        pair, a, b = self.pairs[first][second], self.own[first], self.own[second]
        if pair.lead_blocks < pair.blocks == a.blocks == b.blocks:
            squares = a.net_squared + b.net_squared - 2 * pair.net_product
            return pair._replace(lead_squared=squares, lead_blocks=pair.blocks)
        return pair


def plus(row: RowT, more: Iterable[Any]) -> RowT:
    """For named tuples of numbers."""
    return type(row)(*map(add, row, more))


def add_row(sums: dict[KeyT, RowT], key: KeyT, more: RowT, times: int = 1) -> None:
    """A row that comes to nothing is dropped."""
    terms = more if times == 1 else type(more)(*(times * term for term in more))
    sums[key] = row = plus(sums[key], terms) if key in sums else terms
    if not any(row):
        del sums[key]


def ranks_of(merits: Sequence[Any]) -> list[int]:
    """As in 1, 2, 2, 4. The greatest merit is first."""
    first: dict[Any, int] = {}
    for rank, merit in enumerate(sorted(merits, reverse=True), 1):
        first.setdefault(merit, rank)
    return [first[merit] for merit in merits]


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
