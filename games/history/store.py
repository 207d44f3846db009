"""Writing history: a table's events go into the log, and what is derived from them follows in the same transaction."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from django.db import connection, transaction
from django.db.models import QuerySet

from games.db import bulk
from games.history import counters, log
from games.history.projections.rows import Rows, SeatRow, Target
from games.history.projections.table import project
from games.history.tallies import WHOLE_TABLE, Tallies
from games.models import Deal, Elimination, Seat, Swap, Table, Tally
from games.rules.events import Event
from games.rules.match import fold
from games.rules.state import State

CHUNK = 200
SUMMARY_FIELDS = ("seq", "deal_count", "pot", "winner", "winner_seat", "won_after_reentry")


class Sitter(NamedTuple):
    player_id: int
    copy: int = 1
    bot_version: int | None = None


class Played(NamedTuple):
    """A table with its events, their fold, and who sat there."""

    table: Table
    sitters: Sequence[Sitter]
    events: Sequence[Event]
    state: State[Any]


@transaction.atomic(savepoint=False)
def add(games: Sequence[Played], tallies: Tallies | None = None) -> None:
    """Save new tables, whole. With `tallies`, saving those is left to the caller, in this transaction."""
    pending = tallies or Tallies()
    rows = Rows()
    for game, table_id in zip(games, bulk.reserve_ids(Table, len(games)), strict=True):
        game.table.pk, game.table.tally_version = table_id, counters.VERSION
        _derive(game, rows, pending)
    bulk.insert_objects([game.table for game in games])
    bulk.insert(Seat, [row for game in games for row in _seat_rows(game)])
    log.append(log.commit(game.table.pk, game.events, after=0) for game in games)
    _insert(rows)
    if tallies is None:
        pending.save()


@transaction.atomic(savepoint=False)
def extend(game: Played) -> None:
    """Save a table that the caller has locked, with the events that are new since its `seq`."""
    table, rows, tallies = game.table, Rows(), Tallies()
    if not table.seq:
        table.tally_version = counters.VERSION
    log.append([log.commit(table.pk, game.events, after=table.seq)])
    _derive(game, rows, tallies)
    table.save()
    if game.state.result:
        _save_results(game)
    _insert(rows)
    tallies.save()


@transaction.atomic(savepoint=False)
def remove(tables: QuerySet[Table], tallies: Tallies | None = None) -> int:
    """Remove whole tables, with their logs and all that they added to the statistics.

    With `tallies`, saving those is left to the caller, in this transaction.
    """
    pending, added, count = tallies or Tallies(), Tallies(), 0
    for chunk in chunks(tables.select_for_update()):
        for game in read_again(chunk):
            _derive(game, Rows(), added)
        Table.objects.filter(pk__in=[table.pk for table in chunk]).delete()
        count += len(chunk)
    pending.subtract(added)
    if tallies is None:
        pending.save()
    return count


def rebuild() -> Iterator[int]:
    """Derive everything again from the log, in one transaction. Yields the number of tables in each step."""
    with transaction.atomic():
        if connection.vendor == "postgresql":
            # Every writer of history touches a Table first, so this holds them all off. Readers go on.
            with connection.cursor() as cursor:
                cursor.execute(f"LOCK TABLE {Table._meta.db_table} IN EXCLUSIVE MODE")
        for model in (Deal, Swap, Elimination, Tally):
            model._default_manager.all().delete()
        Table.objects.exclude(tally_version=counters.VERSION).update(tally_version=counters.VERSION)
        for chunk in chunks(Table.objects.all()):
            _rebuild(chunk)
            yield len(chunk)


def chunks(tables: QuerySet[Table]) -> Iterator[list[Table]]:
    """The tables in the order stored, a few at a time, so that memory stays flat."""
    last = 0
    while chunk := list(tables.filter(pk__gt=last).order_by("pk")[:CHUNK]):
        last = chunk[-1].pk
        yield chunk


def read_again(tables: Sequence[Table]) -> Iterator[Played]:
    """Those of the tables that have begun, with their summaries cleared to be derived afresh."""
    ids = [table.pk for table in tables]
    logs = log.read_many(ids)
    sitters: dict[int, list[Sitter]] = {table_id: [] for table_id in ids}
    seats = Seat.objects.filter(table__in=ids).order_by("table_id", "number")
    for table_id, player_id, copy, version in seats.values_list("table_id", "player_id", "copy", "bot_version"):
        sitters[table_id].append(Sitter(player_id or 0, copy, version))
    for table in tables:
        if events := logs[table.pk]:
            table.seq = table.deal_count = 0
            yield Played(table, sitters[table.pk], events, fold(events))


def _rebuild(tables: Sequence[Table]) -> None:
    rows, tallies = Rows(), Tallies()
    summaries = {table.pk: _summary(table) for table in tables}
    results = set(Seat.objects.filter(table__in=tables).values_list("table_id", "number", "net", "place"))
    for game in read_again(tables):
        _derive(game, rows, tallies)
        if _summary(game.table) != summaries[game.table.pk]:
            game.table.save(update_fields=SUMMARY_FIELDS)
        if any((row.table_id, row.number, row.net, row.place) not in results for row in _seat_rows(game)):
            _save_results(game)
    _insert(rows)
    tallies.save()


def _summary(table: Table) -> list[object]:
    return [table.serializable_value(field) for field in SUMMARY_FIELDS]


def _derive(game: Played, rows: Rows, tallies: Tallies) -> None:
    """Project the events after the table's `seq`, and bring its summary up to date."""
    table, state = game.table, game.state
    players = [sitter.player_id for sitter in game.sitters]
    counts = tallies.of(table)
    deals = len(rows.deals)
    target = Target(table.pk, players, rows, counts[WHOLE_TABLE], [counts[player] for player in players])
    project(game.events, state, target, after=table.seq)

    table.seq = len(game.events)
    table.deal_count += len(rows.deals) - deals
    table.pot = state.result.pot if state.result else state.pot
    table.winner_seat = winner = state.result.winner if state.result else None
    table.winner_id = None if winner is None else players[winner]
    table.won_after_reentry = winner is not None and state.reentries[winner] > 0


def _seat_rows(game: Played) -> Iterator[SeatRow]:
    table_id, end = game.table.pk, game.state.result
    for seat, (player_id, copy, version) in enumerate(game.sitters):
        yield SeatRow(
            table_id=table_id,
            number=seat,
            player_id=player_id,
            copy=copy,
            bot_version=version,
            net=end.net[seat] if end else None,
            place=end.places[seat] if end else None,
        )


def _save_results(game: Played) -> None:
    for row in _seat_rows(game):
        Seat.objects.filter(table=row.table_id, number=row.number).update(net=row.net, place=row.place)


def _insert(rows: Rows) -> None:
    bulk.insert(Deal, rows.deals)
    bulk.insert(Swap, rows.swaps)
    bulk.insert(Elimination, rows.exits)
