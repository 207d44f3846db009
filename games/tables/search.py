"""The filters of history. Every list and export takes them all, and statistics those that their tallies can answer.

Filters about one swap must fit the same swap, and those about one exit the same exit. Beside
them `player` is the one who swapped or went out; alone, anybody who took part.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, tzinfo
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import BigIntegerField, Exists, F, Max, Min, Model, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce, Greatest, Least
from django.db.models.lookups import GreaterThan

from games.players.models import Player
from games.rules.cards import CAVALIER, INN
from games.rules.one_card.base import SwappingGame
from games.rules.one_card.game import OneCard
from games.rules.registry import GAMES, SWAPPING_GAMES, game_of
from games.site.db.paging import Window
from games.site.scopes import Reader
from games.spaces.models import Space
from games.tables import texts
from games.tables.codes import CARD_CODES, CAUSE_BITS, PASSED_BITS
from games.tables.derived.models import Deal, Elimination, Swap, has_bit, has_key, is_card
from games.tables.history_keys import BEYOND_ALL, IDS_A_DAY, id_in, keys_within
from games.tables.models import Seat, Table, is_no_rerun
from games.variants.models import Ruleset, Variant


class _Span(NamedTuple):
    """The history keys that a page is looked for among, and from which end."""

    low: int
    high: int
    descending: bool

    def keys_of(self, rows: QuerySet[Any], start: object = None) -> QuerySet[Any, int]:
        """A database seeks by one bound at each end, so `start` takes the place of the span's own."""
        low, high = (self.low, start or self.high) if self.descending else (start or self.low, self.high)
        found = rows.filter(history_key__gte=low, history_key__lte=high)
        return found.order_by("-history_key" if self.descending else "history_key").values_list(
            "history_key", flat=True
        )

    def start_of_all(self, clues: Sequence[QuerySet[Any]]) -> object:
        """The first key that none of the clues rules out."""
        furthest, nowhere = (Least, 0) if self.descending else (Greatest, BEYOND_ALL)
        firsts = [Coalesce(Subquery(self.keys_of(clue)[:1]), nowhere, output_field=BigIntegerField()) for clue in clues]
        return furthest(*firsts) if len(firsts) > 1 else next(iter(firsts), None)


@dataclass(frozen=True, kw_only=True)
class Search:
    reader: Reader
    table: int | None = None
    table_ids: Sequence[int] | None = None
    variant: Variant | None = None
    rules_of: Variant | None = None
    stake: int | None = None
    has_replay: bool | None = None
    game: str | None = None
    tournament: int | None = None
    counted: bool | None = None
    table_size: int | None = None
    status: str | None = None
    origin: str | None = None
    owner: int | None = None
    club: Space | None = None
    search: str = ""
    # A game fits if every day that it can have been played on does. A time that has no offset is in `timezone`.
    since: date | None = None
    until: date | None = None
    timezone: tzinfo = UTC
    winner: Player | None = None
    won_after_reentry: bool | None = None
    player: Player | None = None
    any_of: Sequence[Player] | None = None
    ending: str | None = None
    offered: str | None = None
    met: str | None = None
    outcome: str | None = None
    cause: str | None = None
    card: str | None = None

    @property
    def spaces(self) -> list[int]:
        return [each for each in (self.owner, self.club.pk if self.club else None) if each is not None]

    @property
    def game_of_cards(self) -> SwappingGame[Any]:
        """Whose cards are counted. Each game has its own pack, so it is one-card Kille unless a relative is named."""
        variant = self.variant or self.rules_of
        named = game_of(variant.rules) if variant and self.game in (None, variant.game) else GAMES.get(self.game or "")
        return named if isinstance(named, SwappingGame) else SWAPPING_GAMES[OneCard.key]

    @cached_property
    def stakes(self) -> list[int]:
        return list(filter(None, (self.stake, self.variant.own_stake(self.reader) if self.variant else None)))

    @property
    def kind_of_table(self) -> Q:
        """On the columns that a table and a tally both have."""
        rules = [Q(ruleset=each.ruleset_id) for each in (self.variant, self.rules_of) if each]
        return Q(*rules, *(Q(stake=each) for each in self.stakes)) & given(size=self.table_size, origin=self.origin)

    def tables(self, window: Window | None = None) -> QuerySet[Table]:
        return self._narrowed(self._having_the_clues(), window)

    def latest_finished(self, most: int) -> list[int]:
        """The history keys of the latest finished games that are counted: `most`, and one more if there is one."""
        # Nearly every table is finished, so as one of the search's own filters it would be a poor clue to follow.
        finished = self._having_the_clues().filter(_counted(True, self.tournament), status=Table.Status.FINISHED)
        # So many tables are seldom all found early, and a person has far fewer games than any kind of table has.
        is_of_a_person = self.player is not None and self.player.kind == Player.Kind.PERSON
        window = Window(start=None, descending=True, limit=most)
        return self._keys_of_page(finished, window, self._clues() if is_of_a_person else [])

    def has_any(self) -> bool:
        return self.tables(Window(start=None, descending=True, limit=1)).exists()

    def deals(self, window: Window | None = None) -> QuerySet[Deal]:
        return self._narrowed(self._deals(), window)

    def swaps(self, window: Window | None = None) -> QuerySet[Swap]:
        swaps = self._in_deal(self._swaps(), self._exits() if self._of_exit() else None)
        return self._narrowed(swaps, window)

    def eliminations(self, window: Window | None = None) -> QuerySet[Elimination]:
        exits = self._in_deal(self._exits(), self._swaps() if self._of_swap() else None)
        return self._narrowed(exits, window)

    def _having_the_clues(self) -> QuerySet[Table]:
        clues = self._clues()
        # Filters of several kinds must all fit one deal.
        inside = [self._deals()] if len(clues) > 1 else clues
        # A table whose seats are kept for friends is listed only once it has begun.
        return Table.objects.unscoped().filter(
            *(Exists(rows.filter(_in_the_outer_table())) for rows in inside), kept=False
        )

    @cached_property
    def _keys(self) -> tuple[int, int]:
        """The first and last in the period. A time may be on another day where the game was played."""
        first, last = (
            _days_from(bound, margin) if isinstance(bound, datetime) else bound
            for bound, margin in ((self.since, -2), (self.until, 2))
        )
        return keys_within(first, last) if first or last else (0, BEYOND_ALL)

    @cached_property
    def _of_table(self) -> Q:
        return (
            given(played_from__gte=self._moment(self.since), played_from__lte=self._moment(self.until))
            & self._of_games_with_the_card()
            & _of_tournament(self.tournament)
            & _counted(self.counted, self.tournament)
            & _among(None if self.table is None else [self.table])
            & _among(self.table_ids)
            & _with_replay(self.has_replay)
            & (Q() if self.won_after_reentry is None else _with_replay(wanted=True))
            # The term that is implied is what lets SQLite use the partial index.
            & (Q(stake__gt=1) if max(self.stakes, default=1) > 1 else Q())
            & Q(*map(_of_space, self.spaces))
            & self.kind_of_table
            & given(
                winner=self.winner,
                game=self.game,
                status=self.status,
                won_after_reentry=self.won_after_reentry,
            )
        )

    @cached_property
    def _of_heading(self) -> Q:
        """No index of tables has these, so they are checked only on the tables that some clue has led to."""
        since, until = (each.date() if isinstance(each, datetime) else each for each in (self.since, self.until))
        return ~given(earliest_day__lt=since) & ~given(latest_day__gt=until) & texts.having(self.search)

    @cached_property
    def _text_clues(self) -> list[QuerySet[Any]]:
        return [texts.clue_to(self.search)] if self.search else []

    def _moment(self, bound: date | None) -> datetime | None:
        return bound.replace(tzinfo=bound.tzinfo or self.timezone) if isinstance(bound, datetime) else None

    def _of_games_with_the_card(self) -> Q:
        """What a swap met has no index, nor each cause with no code. Games that lack it must not be looked through."""
        stopped_by = None if self.outcome in ("swapped", "stock") else self.outcome
        keys = {self.met, stopped_by, None if self.cause in CAUSE_BITS else self.cause} - {None}
        if not keys:
            return Q()
        played = [game for key, game in SWAPPING_GAMES.items() if Table.objects.unscoped().filter(game=key).exists()]
        having = [
            game.key
            for game in played
            if keys <= game.pack.by_key.keys()
            and stopped_by in (None, *game.shown_when_asked - game.passed_by)
            and self.cause in (None, *CAUSE_BITS)
        ]
        own = Ruleset.objects.filter(*(has_key("own_cards", key) for key in keys if key)).exclude(game__in=having)
        if own_ids := list(own.values_list("pk", flat=True)):
            return Q(ruleset__in=[*own_ids, *Ruleset.objects.filter(game__in=having).values_list("pk", flat=True)])
        return Q() if len(having) == len(played) else Q(game__in=having)

    def _of_swap(self) -> Q:
        met = is_card("met", self.met) | (has_key("passed_keys", self.met) if self.met else Q())
        if self.met in (INN, CAVALIER):
            met |= Q((f"passed_{self.met}", True))
        elif self.met in PASSED_BITS:
            met |= has_bit("passed", PASSED_BITS[self.met])
        has_a_code = self.outcome in ("swapped", "stock", *CARD_CODES)
        outcome = given(outcome=self.outcome) if has_a_code else Q(outcome="", met_key=self.outcome)
        return met & outcome & is_card("offered", self.offered)

    def _of_exit(self) -> Q:
        card = is_card("card", self.card)
        if self.cause in CAUSE_BITS:
            return card & has_bit("causes", CAUSE_BITS[self.cause])
        return card & has_key("cause_keys", self.cause) if self.cause else card

    def _swaps(self) -> QuerySet[Swap]:
        return Swap.objects.unscoped().filter(self._of_swap(), given(player=self.player))

    def _exits(self) -> QuerySet[Elimination]:
        return Elimination.objects.unscoped().filter(self._of_exit(), given(player=self.player))

    def _happenings(self) -> list[QuerySet[Any]]:
        return [*([self._swaps()] if self._of_swap() else []), *([self._exits()] if self._of_exit() else [])]

    def _deals(self) -> QuerySet[Deal]:
        deals = Deal.objects.unscoped().filter(given(ending=self.ending))
        happenings = self._happenings()
        if self.player and not happenings:
            dealt_in = GreaterThan(OuterRef("dealt_in").bitrightshift(F("number")).bitand(Value(1)), 0)
            return deals.filter(
                Exists(Seat.objects.unscoped().filter(dealt_in, _in_the_outer_table(), player=self.player))
            )
        return deals.filter(
            *(Exists(rows.filter(_in_the_outer_table(), deal=OuterRef("number"))) for rows in happenings)
        )

    def _in_deal(self, rows: QuerySet[Any], also: QuerySet[Any] | None) -> QuerySet[Any]:
        """Keep the swaps or exits whose deal has the ending, and whose player also did the other thing in it."""
        if self.ending:
            rows = rows.filter(
                Exists(
                    Deal.objects.unscoped().filter(_in_the_outer_table(), number=OuterRef("deal"), ending=self.ending)
                )
            )
        if also is not None:
            rows = rows.filter(Exists(also.filter(_in_the_outer_table(), deal=OuterRef("deal"), seat=OuterRef("seat"))))
        return rows

    def _clues(self) -> list[QuerySet[Any]]:
        """Rows that a table with a match must have, with what is likely to be the rarest first."""
        rows = self._happenings()[::-1]
        if self.player and not rows:
            rows.append(Seat.objects.unscoped().filter(player=self.player))
        if self.any_of is not None:
            rows.append(Seat.objects.unscoped().filter(player__in=self.any_of))
        if self.ending:
            rows.append(Deal.objects.unscoped().filter(ending=self.ending))
        return rows

    def _narrowed(self, rows: QuerySet[Any], window: Window | None) -> QuerySet[Any]:
        """Keep the rows of the tables that fit and that the reader may see. For a page, name the few that hold it."""
        if window is None:
            period = Q(history_key__range=self._keys) if self.since or self.until else Q()
            tables = Table.objects.visible_to(self.reader).filter(self._of_table, self._of_heading, period)
            tables = tables.filter(*(Q(id__in=clue.values("table")) for clue in self._text_clues))
            return rows & tables if rows.model is Table else rows.filter(table_id__in=tables.values("id"))
        found = self._keys_of_page(rows, window)
        return rows.filter(Q((f"{_table_id(rows.model)}__in", list(map(id_in, found)))), history_key__in=found)

    def _keys_of_page(self, rows: QuerySet[Any], window: Window, first: Sequence[QuerySet[Any]] = ()) -> list[int]:
        found: list[int] = []
        span = _Span(*self._keys, window.descending)
        if window.start:
            start = window.start[0]
            span = (
                span._replace(high=min(span.high, start))
                if span.descending
                else span._replace(low=max(span.low, start))
            )
        for of_table, more in self._sources():
            # What lies beyond a full page cannot be on it, which spares a walk through other people's history.
            if len(found) > window.limit:
                span = span._replace(low=found[-1]) if span.descending else span._replace(high=found[-1])
            keys = {*found, *self._holding_a_page(rows, window, of_table, [*more, *first], span)}
            found = sorted(keys, reverse=window.descending)[: window.limit + 1]
        return found

    def _sources(self) -> Iterator[tuple[Q, list[QuerySet[Any]]]]:
        """`Table.seen_by` in parts, since no index gives all that a reader sees in order."""
        reader = self.reader
        if reader.sees_everything or any(map(reader.is_inside, self.spaces)):
            yield self._of_table, []
            return
        # For `public=True` Django writes the bare column, which SQLite cannot look up. Any filter has a better index.
        yield self._of_table & Q(public=True) if self._of_table else Q(public__in=[True]), []
        if reader.user_id:
            if of_their_spaces := _private_in(reader.spaces):
                yield self._of_table & of_their_spaces, []
            yield self._of_table, [Seat.objects.unscoped().filter(mover=reader.user_id)]

    def _holding_a_page(
        self, rows: QuerySet[Any], window: Window, of_table: Q, more: list[QuerySet[Any]], span: _Span
    ) -> list[int]:
        """The history keys of the next tables that have a match.

        Left to itself a database may walk all history in order, looking for a match that is old or
        rare. So it is made to follow one clue's index, from the first table that no other rules out.
        """
        tables = Table.objects.unscoped().filter(of_table)
        # What a swap met has no index, but is common.
        below = [clue for clue in self._clues() if clue.model is not Swap or self.player or self.offered]
        # Being public is no clue to follow, but a filter on tables is.
        clues = [tables, *below] if self._of_table or not below else [*below, tables]
        lead, *others = more + self._text_clues + clues
        matches = lead.filter(Exists(rows.filter(_in_the_outer_table(rows.model))))
        if lead is tables:
            matches = matches.filter(self._of_heading)
        else:
            matches = matches.filter(Exists(tables.filter(self._of_heading, _in_the_outer_table(Table))))
        # Each table adds a row to the page, except perhaps the one that the cursor is in.
        return list(span.keys_of(matches, span.start_of_all(others)).distinct()[: window.limit + 1])


def _table_id(model: type[Model]) -> str:
    return "id" if model is Table else "table_id"


def _in_the_outer_table(model: type[Model] = Seat) -> Q:
    """Said in two ways, so that any index will do. The id is worked out, so the outer query keeps to its index."""
    key = OuterRef("history_key")
    return Q((_table_id(model), key % IDS_A_DAY), history_key=key)


def _days_from(moment: datetime, days: int) -> date:
    with suppress(OverflowError):
        return moment.date() + timedelta(days)
    return moment.date()


def _among(ids: Sequence[int] | None) -> Q:
    if ids is None:
        return Q()
    return Q(id__in=ids, history_key__in=Table.objects.unscoped().filter(pk__in=ids).values("history_key"))


def _with_replay(wanted: bool | None) -> Q:
    only_a_result = Q(origin=Table.Origin.IMPORT, status=Table.Status.FINISHED, deal_count=0)
    return Q() if wanted is None else ~only_a_result if wanted else only_a_result


def _counted(wanted: bool | None, tournament: int | None) -> Q:
    """As in the statistics, which have a rerun's games only if they are asked for that tournament."""
    counted = Q(tournament_id=tournament) if tournament else is_no_rerun()
    return Q() if wanted is None else counted if wanted else ~counted


def _of_tournament(tournament: int | None) -> Q:
    """A tournament's tables lie together, which PostgreSQL cannot know, so it is told where they begin and end."""
    if tournament is None:
        return Q()
    keys = Table.objects.unscoped().values("history_key")
    first = keys.filter(tournament_id__gte=tournament).order_by("tournament_id", "history_key")[:1]
    last = keys.filter(tournament_id__lte=tournament).order_by("-tournament_id", "-history_key")[:1]
    return Q(tournament_id=tournament, history_key__gte=Subquery(first), history_key__lte=Subquery(last))


def _ends_of(space: int | OuterRef) -> tuple[Subquery, Subquery]:
    """Where a space's tables begin and end, as for a tournament, since a club may not have played for years."""
    # As a range, so that PostgreSQL has only the index of spaces to take the order from.
    its_own = Q(space__gte=space, space__lte=space, space__gt=Space.SITE)
    keys = Table.objects.unscoped().filter(its_own).values("history_key")
    first, last = (Subquery(keys.order_by(f"{sign}space_id", f"{sign}history_key")[:1]) for sign in ("", "-"))
    return first, last


def _of_space(space: int) -> Q:
    return Table.in_space(space) & (Q() if space == Space.SITE else Q(history_key__range=_ends_of(space)))


def _private_in(spaces: list[int]) -> Q | None:
    first, last = _ends_of(OuterRef("pk"))
    found = Space.objects.unscoped().filter(pk__in=spaces)
    ends = found.aggregate(history_key__gte=Min(first), history_key__lte=Max(last))
    return Q(space__in=spaces, space__gt=Space.SITE, public=False, **ends) if ends["history_key__gte"] else None


def given(**filters: object) -> Q:
    return Q(**{name: value for name, value in filters.items() if value is not None})
