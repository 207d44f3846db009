"""History as it is listed: the rows of tables, deals, swaps and eliminations, for the API and the pages."""

from collections.abc import Callable, Sequence
from datetime import date
from operator import attrgetter
from typing import Any, TypeVar

from django.db.models import QuerySet
from msgspec import UNSET, Struct, UnsetType

from games.common.edtf import day_of, span_of
from games.common.times import Instant
from games.live.models import Absence
from games.rules.cards import PackCard, Seen
from games.rules.options import Options
from games.rules.packs import Pack
from games.rules.registry import stored_pack
from games.site.db.paging import Cursor, Page, Window, page_of
from games.spaces.models import Space
from games.tables.codes import CAUSE_BITS, key_of
from games.tables.derived.models import cards_passed, keys_in
from games.tables.models import Table
from games.tables.search import Search
from games.tables.seating import Seated, seated_at
from games.variants.models import Ruleset

RowT = TypeVar("RowT")


class TableInfo(Struct):
    """A game. `winner` is a seat's name, `variant` null if no variant has its rules, `seq` that of its last event.

    `played_at` is in EDTF. The game was played from `earliest_day` to `latest_day`, of which an open one is null, and
    is listed under `day`. `has_replay` is false if only its result is known, and then `pot` and `won_after_reentry`
    are null.

    `revision` is 1 until it is corrected. The `owner` of a `club`'s game is `club.SLUG`.
    Its `visibility` is `public` if anybody may see it, or else `private`.

    At a live table, `away` lists the seats that are not waited for. The `invite` of an open table comes
    only to those who may pass it on.
    """

    id: str
    status: str
    origin: str
    title: str
    game: str
    variant: str | None
    rules: Options
    tournament: str | None
    seats: list[Seated]
    winner: str | None
    winner_seat: int | None
    won_after_reentry: bool | None
    pot: int | None
    deals: int
    seq: int
    played_at: str | None
    day: date | None
    created_at: Instant
    owner: str | None
    move_seconds: int | None
    deadline: Instant | None
    rules_version: int
    shuffle_version: int | None
    has_replay: bool
    revision: int
    club: str | None
    visibility: str
    source: str
    source_url: str | None
    notes: str
    earliest_day: date | None
    latest_day: date | None
    away: list[int] = []
    invite: str | UnsetType = UNSET


class HistoryRow(Struct):
    """`seq` is the row's step in its table's replay, and `url` the address of the state there.

    `game`, `title`, `played_at` and `day` are the table's.
    """

    table: str
    seq: int
    url: str
    deal: int
    game: str
    title: str
    played_at: str | None
    day: date | None


class DealInfo(HistoryRow):
    """A deal that has ended, from event `seq` to `end_seq`. Players are given by their names at the table."""

    number: int
    end_seq: int
    dealer: str
    players: list[str]
    ending: str
    out: list[str]
    winner: str | None


class SwapInfo(HistoryRow):
    """A choice to swap. `met` is the card got, or the one that stopped it; a null `holder` is the stock."""

    seat: int
    player: str | None
    name: str
    offered: Seen
    passed: list[PackCard]
    met: Seen
    holder: int | None
    outcome: str
    undone: bool


class EliminationInfo(HistoryRow):
    """A player's exit, with the card that they held."""

    seat: int
    player: str | None
    name: str
    causes: list[str]
    card: Seen


_TABLE_FIELDS = (
    "id", "status", "origin", "title", "ruleset_id", "stake", "variant__slug", "tournament_id",
    "winner_seat", "won_after_reentry", "pot", "deal_count", "seq", "played_at", "created_at", "space__handle",
    "move_seconds", "deadline", "rules_version", "shuffle_version", "revision", "space__slug", "space__user", "public",
    "history_key", "source", "source_url", "notes",
)  # fmt: skip
_ROW_KEY = ("history_key", "seq")

# From a table's id and a `seq` to the address of that step.
StepUrl = Callable[[int, int], str]


def table_info(table: Table) -> TableInfo | None:
    """As it is now, for a table that the reader has found."""
    return next(iter(table_infos(Table.objects.unscoped().filter(pk=table.pk))), None)


def table_infos(tables: QuerySet[Table]) -> list[TableInfo]:
    return _table_infos(tables.values_list(*_TABLE_FIELDS, named=True))


def tables(search: Search, *, cursor: Cursor | None, size: int) -> Page[TableInfo]:
    page = page_of(
        lambda window: search.tables(window).values_list(*_TABLE_FIELDS, named=True),
        cursor=cursor,
        size=size,
        key=_ROW_KEY[:1],
    )
    return Page(_table_infos(page.rows), page.next, page.previous)


def deals(
    search: Search,
    *,
    cursor: Cursor | None,
    size: int,
    url: StepUrl,
    name: Callable[[Seated], str] = attrgetter("name"),
) -> Page[DealInfo]:
    def info(row: Any, seats: Sequence[Seated], table: dict[str, Any], pack: Pack) -> DealInfo:
        return DealInfo(
            table=str(row.table_id),
            seq=row.seq,
            url=url(row.table_id, row.seq),
            deal=row.number,
            **table,
            number=row.number,
            end_seq=row.end_seq,
            dealer=name(seats[row.dealer]),
            players=[name(each) for each in seats if row.dealt_in >> each.seat & 1],
            ending=row.ending,
            out=[name(each) for each in seats if row.went_out >> each.seat & 1],
            winner=None if row.winner is None else name(seats[row.winner]),
        )

    return _rows(search.deals, info, cursor, size)


def swaps(search: Search, *, cursor: Cursor | None, size: int, url: StepUrl) -> Page[SwapInfo]:
    def info(row: Any, seats: Sequence[Seated], table: dict[str, Any], pack: Pack) -> SwapInfo:
        return SwapInfo(
            **_whose(row, seats, url),
            **table,
            offered=_card(pack, row.offered, row.offered_key),
            passed=[pack.by_key[key] for key in cards_passed(row)],
            met=_card(pack, row.met, row.met_key),
            holder=row.holder,
            outcome=pack.by_key.get(outcome := row.outcome or row.met_key or "", outcome),
            undone=row.undone,
        )

    return _rows(search.swaps, info, cursor, size)


def eliminations(search: Search, *, cursor: Cursor | None, size: int, url: StepUrl) -> Page[EliminationInfo]:
    def info(row: Any, seats: Sequence[Seated], table: dict[str, Any], pack: Pack) -> EliminationInfo:
        return EliminationInfo(
            **_whose(row, seats, url),
            **table,
            causes=[pack.by_key.get(key, key) for key in sorted(keys_in(row.causes, row.cause_keys, CAUSE_BITS))],
            card=_card(pack, row.card, row.card_key),
        )

    return _rows(search.eliminations, info, cursor, size)


def _rows(
    find: Callable[[Window], QuerySet[Any]],
    info: Callable[[Any, Sequence[Seated], dict[str, Any], Pack], RowT],
    cursor: Cursor | None,
    size: int,
) -> Page[RowT]:
    page = page_of(lambda window: find(window).values_list(named=True), cursor=cursor, size=size, key=_ROW_KEY)
    found = Table.objects.unscoped().filter(pk__in={row.table_id for row in page.rows})
    facts = list(found.values_list("pk", "game", "title", "played_at", "ruleset__options"))
    packs = {pk: stored_pack(game, options) for pk, game, *_, options in facts}
    tables = {
        pk: {"game": game, "title": title, "played_at": played_at or None, "day": day_of(played_at)}
        for pk, game, title, played_at, _ in facts
    }
    seats = seated_at(tables)
    # A table with no seats was removed between the queries.
    rows = [
        info(row, seats[row.table_id], tables[row.table_id], packs[row.table_id])
        for row in page.rows
        if seats.get(row.table_id)
    ]
    return Page(rows, page.next, page.previous)


def _card(pack: Pack, code: int | None, key: str | None) -> Seen:
    return pack.by_key.get(key_of(code, key) or "")


def _whose(row: Any, seats: Sequence[Seated], url: StepUrl) -> dict[str, Any]:
    place = {"table": str(row.table_id), "seq": row.seq, "url": url(row.table_id, row.seq), "deal": row.deal}
    return {**place, "seat": row.seat, "player": seats[row.seat].player, "name": seats[row.seat].name}


def _table_infos(found: Sequence[Any] | QuerySet[Any, Any]) -> list[TableInfo]:
    rows = list(found)
    seats = seated_at([row.id for row in rows])
    rulesets = Ruleset.objects.in_bulk({row.ruleset_id for row in rows})
    playing = [row.id for row in rows if row.status == Table.Status.PLAYING]
    absences = Absence.objects.filter(table__in=playing) if playing else ()
    away = {(each.table_id, str(each.player_id)) for each in absences if each.is_away}
    options = {pk: ruleset.rules().options for pk, ruleset in rulesets.items()}

    def info(row: Any) -> TableInfo:
        has_replay = row.status != Table.Status.FINISHED or row.deal_count > 0
        span = span_of(row.played_at)
        return TableInfo(
            id=str(row.id),
            status=row.status,
            origin=row.origin,
            title=row.title,
            game=rulesets[row.ruleset_id].game,
            variant=row.variant__slug,
            rules={**options[row.ruleset_id], "stake": row.stake},
            tournament=row.tournament_id and str(row.tournament_id),
            seats=seats[row.id],
            winner=None if row.winner_seat is None else seats[row.id][row.winner_seat].name,
            winner_seat=row.winner_seat,
            won_after_reentry=row.won_after_reentry if has_replay else None,
            pot=row.pot if has_replay else None,
            deals=row.deal_count,
            seq=row.seq,
            played_at=row.played_at or None,
            day=day_of(row.played_at),
            created_at=row.created_at,
            owner=row.space__handle if row.space__user or row.space__slug else None,
            move_seconds=row.move_seconds,
            deadline=row.deadline,
            rules_version=row.rules_version,
            shuffle_version=row.shuffle_version,
            has_replay=has_replay,
            revision=row.revision or 1,
            club=row.space__slug,
            visibility=Space.Visibility.PUBLIC.value if row.public else Space.Visibility.PRIVATE.value,
            source=row.source,
            source_url=row.source_url,
            notes=row.notes,
            earliest_day=span.earliest,
            latest_day=span.latest,
            away=[each.seat for each in seats[row.id] if (row.id, each.player_id) in away] if away else [],
        )

    return [info(row) for row in rows if seats[row.id]]
