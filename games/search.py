"""Search across all history. Every list takes every filter.

Filters about one swap must fit the same swap, and those about one exit the same exit. Beside
them `player` is the one who swapped or went out; alone, anybody who took part.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Exists, F, Model, OuterRef, Q, QuerySet, Value
from django.db.models.lookups import GreaterThan

from games.models import Deal, Elimination, Player, Ruleset, Seat, Swap, Table, Variant
from games.models.derived import CAUSE_BITS, has_bit
from games.paging import Window
from games.rules.cards import CAVALIER, INN, Card

# For each kind of row, the count on Table that says whether a table has any.
_COUNTS: dict[type[Model], str] = {Deal: "deal_count", Swap: "swap_count", Elimination: "exit_count"}


@dataclass(frozen=True, kw_only=True)
class Search:
    table: int | None = None
    variant: Variant | None = None
    game: str | None = None
    tournament: int | None = None
    table_size: int | None = None
    status: str | None = None
    origin: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    winner: Player | None = None
    won_after_reentry: bool | None = None
    player: Player | None = None
    ending: str | None = None
    offered: Card | None = None
    met: Card | None = None
    outcome: str | None = None
    cause: str | None = None
    card: Card | None = None

    def tables(self, window: Window | None = None) -> QuerySet[Table]:
        tables = Table.objects.filter(self._of_table())
        if self._within_a_deal():
            others: list[QuerySet[Any]] = [self._deals()]
        else:
            others = self._happenings() or ([Deal.objects.filter(ending=self.ending)] if self.ending else [])
            if self.player and not others:
                others = [Seat.objects.filter(player=self.player)]
        if window and len(others) == 1 and not self._of_table():
            return tables.filter(pk__in=_next_tables(others[0], "table_id", window))
        return tables.filter(*(Exists(rows.filter(table=OuterRef("pk"))) for rows in others))

    def deals(self, window: Window | None = None) -> QuerySet[Deal]:
        return self._narrowed(self._deals(), window)

    def _deals(self) -> QuerySet[Deal]:
        deals = Deal.objects.filter(_given(ending=self.ending))
        happenings = self._happenings()
        if self.player and not happenings:
            dealt_in = GreaterThan(OuterRef("dealt_in").bitrightshift(F("number")).bitand(Value(1)), 0)
            return deals.filter(Exists(Seat.objects.filter(dealt_in, table=OuterRef("table"), player=self.player)))
        return deals.filter(
            *(Exists(rows.filter(table=OuterRef("table"), deal=OuterRef("number"))) for rows in happenings)
        )

    def swaps(self, window: Window | None = None) -> QuerySet[Swap]:
        return self._narrowed(self._in_deal(self._swaps(), self._exits() if self._of_exit() else None), window)

    def eliminations(self, window: Window | None = None) -> QuerySet[Elimination]:
        return self._narrowed(self._in_deal(self._exits(), self._swaps() if self._of_swap() else None), window)

    def _of_table(self, prefix: str = "") -> Q:
        filters = {
            "id": self.table,
            "variant": self.variant,
            "ruleset__in": self.game and Ruleset.objects.filter(game=self.game).values("pk"),
            "tournament_id": self.tournament,
            "size": self.table_size,
            "status": self.status,
            "origin": self.origin,
            "played_from__gte": self.since,
            "played_from__lte": self.until,
            "winner": self.winner,
            "won_after_reentry": self.won_after_reentry,
        }
        return _given(**{f"{prefix}{name}": value for name, value in filters.items()})

    def _of_swap(self) -> Q:
        if self.met is INN or self.met is CAVALIER:
            met = Q((f"passed_{self.met}", True))
        else:
            met = _given(met=self.met and self.met.rank)
        return met & _given(offered=self.offered and self.offered.rank, outcome=self.outcome)

    def _of_exit(self) -> Q:
        return _given(card=self.card and self.card.rank) & (
            has_bit("causes", CAUSE_BITS[self.cause]) if self.cause else Q()
        )

    def _swaps(self) -> QuerySet[Swap]:
        return Swap.objects.filter(self._of_swap(), _given(player=self.player))

    def _exits(self) -> QuerySet[Elimination]:
        return Elimination.objects.filter(self._of_exit(), _given(player=self.player))

    def _happenings(self) -> list[QuerySet[Any]]:
        return [*([self._swaps()] if self._of_swap() else []), *([self._exits()] if self._of_exit() else [])]

    def _within_a_deal(self) -> bool:
        """Whether there are filters of several kinds, which must then all fit one deal."""
        happenings = len(self._happenings())
        return happenings > 1 or bool(self.ending and (happenings or self.player))

    def _in_deal(self, rows: QuerySet[Any], also: QuerySet[Any] | None) -> QuerySet[Any]:
        """Keep the swaps or exits whose deal has the ending, and whose player also did the other thing in it."""
        if self.ending:
            rows = rows.filter(
                Exists(Deal.objects.filter(table=OuterRef("table"), number=OuterRef("deal"), ending=self.ending))
            )
        if also is not None:
            rows = rows.filter(
                Exists(also.filter(table=OuterRef("table"), deal=OuterRef("deal"), seat=OuterRef("seat")))
            )
        return rows

    def _narrowed(self, rows: QuerySet[Any], window: Window | None) -> QuerySet[Any]:
        """Apply the filters on tables, and where it can be known, name the few tables that hold the page."""
        has_rows = f"{_COUNTS[rows.model]}__gt"
        by_row = any([self.player, self.ending, self._of_swap(), self._of_exit()])
        if self._of_table():
            if window and not by_row:
                return rows.filter(
                    table__in=_next_tables(Table.objects.filter(self._of_table(), **{has_rows: 0}), "id", window)
                )
            return rows.filter(self._of_table("table__"))
        if window and rows.model is Deal and not self._within_a_deal():
            if happenings := self._happenings():
                return rows.filter(table__in=_next_tables(happenings[0], "table_id", window))
            if self.player:
                seats = Seat.objects.filter(player=self.player, **{f"table__{has_rows}": 0})
                return rows.filter(table__in=_next_tables(seats, "table_id", window))
        return rows


def _given(**filters: object) -> Q:
    return Q(**{name: value for name, value in filters.items() if value is not None})


def _next_tables(matches: QuerySet[Any], table_id: str, window: Window) -> QuerySet[Any]:
    """The ids of the next tables with a match, enough for the page since each adds a row to it.

    Left to itself a database may walk all history in order, looking for a match that is old or rare.
    """
    if window.start:
        matches = matches.filter(**{f"{table_id}__{'lte' if window.descending else 'gte'}": window.start[0]})
    # One more, since the table that the cursor is in may have nothing left.
    return (
        matches.order_by(f"-{table_id}" if window.descending else table_id)
        .values(table_id)
        .distinct()[: window.limit + 1]
    )
