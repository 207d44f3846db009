"""Writing history: a table's events go into the log, and what is derived from them follows in the same transaction."""

import uuid
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, tzinfo
from itertools import chain
from typing import NamedTuple

from django.db import transaction
from django.db.models import Model, QuerySet
from django.utils import timezone
from msgspec import structs

from games.common import times
from games.feed import changes
from games.feed.models import Change
from games.rules.registry import GAMES
from games.rules.shuffle import SHUFFLE_VERSION
from games.site.db import bulk
from games.spaces.models import Space
from games.tables import log, texts
from games.tables.derived.deriving import Played, derive
from games.tables.derived.models import Deal, Elimination, Swap
from games.tables.derived.rows import Rows, SeatRow
from games.tables.derived.tallies import Tallies
from games.tables.history_keys import key_of
from games.tables.models import Seat, Table, Trigram
from games.tables.rereading import read_again, whole_blocks
from games.variants.models import Variant


def new_table(variant: Variant, size: int, *, space: Space, **fields: object) -> Table:
    """An unsaved table, to be played here and now with our own shuffle."""
    now = timezone.now()
    table = Table(
        created_at=now,
        space_id=space.pk,
        game=variant.game,
        ruleset_id=variant.ruleset_id,
        variant=variant,
        variant_label=variant.slug,
        stake=variant.options["stake"],
        size=size,
        rules_version=GAMES[variant.game].version,
        shuffle_version=SHUFFLE_VERSION,
        **fields,
    )
    return stamp(table, now, space.zone)


def stamp(table: Table, now: datetime, zone: tzinfo) -> Table:
    """Give a table that is played here its own record id, and its time in its space's zone."""
    table.record_id = table.record_id or uuid.uuid4().hex
    table.played_from = now.replace(microsecond=0)
    table.played_at = times.written(now, zone)
    return table


@transaction.atomic(savepoint=False)
def add_open(table: Table, seats: Sequence[Seat]) -> None:
    """Save a new table that is to be played move by move."""
    (table.pk,) = bulk.reserve_ids(Table, 1)
    table.history_key = key_of(table.day, table.pk)
    texts.set_words([table])
    table.save(force_insert=True)
    texts.index([table])
    for seat in seats:
        seat.table, seat.history_key = table, table.history_key
    Seat.objects.bulk_create(seats)


def stamp_the_start(table: Table) -> None:
    """For a locked table that was open, perhaps since yesterday. The caller saves it."""
    stamp(table, timezone.now(), table.space.zone)
    if (key := key_of(table.day, table.pk)) != table.history_key:
        table.history_key = key
        for model in (Seat, Trigram):
            model.objects.unscoped().filter(table=table).update(history_key=key)


class Prepared(NamedTuple):
    """New tables, ready to be written. Until they are, a table's id is its place in `tables`."""

    tables: list[Table]
    commits: list[log.Commit]
    rows: Rows
    tallies: Tallies


def prepare(games: Sequence[Played], tallies: Tallies | None = None, *, encoded: Iterable[str] = ()) -> Prepared:
    """The part of storing that needs no database, so that it can be done before the lock or in another process.

    A caller who has the games' events `encoded` already spares that work.
    """
    for index, game in enumerate(games):
        game.table.pk = index
    commits = [log.Commit(table_id=index, first_seq=1, events=text) for index, text in enumerate(encoded)]
    commits = commits or [log.commit(game.table.pk, game.events, after=0) for game in games]
    prepared = Prepared([game.table for game in games], commits, Rows(), tallies or Tallies())
    derive(games, prepared.rows, prepared.tallies)
    return prepared


@transaction.atomic(savepoint=False)
def add(prepared: Prepared) -> None:
    """Save new tables of one space, whole. The caller queues their tallies, or saves them last, in this transaction."""
    insert(prepared)
    first, ids = prepared.tables[0], [table.pk for table in prepared.tables]
    Change.objects.note(Change.Type.TABLE_STORED, ids, space_id=first.space_id, was_public=first.public)


def insert(prepared: Prepared) -> None:
    """As `add`, for the tables of a hidden changeset, of which the feed is not told yet."""
    tables, commits, rows, _ = prepared
    ids = bulk.reserve_ids(Table, len(tables))
    for table in tables:
        table.pk = ids[table.pk]
        table.history_key = key_of(table.day, table.pk)
    for row in chain(commits, rows.seats, rows.deals, rows.swaps, rows.exits):
        row.table_id = ids[row.table_id]
    texts.set_words(tables)
    bulk.insert_objects(tables)
    texts.index(tables)
    _insert_rows(Seat, rows.seats, tables)
    log.append(commits)
    insert_derived(rows, tables)


@transaction.atomic(savepoint=False)
def extend(game: Played) -> None:
    """Save a table that the caller has locked, with the events that are new since its `seq`."""
    table, rows, tallies = game.table, Rows(), Tallies()
    log.append([log.commit(table.pk, game.events, after=table.seq)])
    derive([game], rows, tallies)
    table.save()
    if game.state.result:
        save_results(rows.seats)
    insert_derived(rows, [table])
    tallies.save()


def prepare_replacing(games: Sequence[Played], starts: Mapping[int, log.Start], tallies: Tallies) -> Prepared:
    """For games that have the ids of imported tables. The caller takes those out of the tallies, with `uncount`."""
    commits = [log.anew(game.table.pk, game.events, starts[game.table.pk]) for game in games]
    prepared = Prepared([game.table for game in games], commits, Rows(), tallies)
    derive(games, prepared.rows, tallies)
    return prepared


@transaction.atomic(savepoint=False)
def replace(prepared: Prepared) -> None:
    """Store the games in place of the tables that have their ids. The caller saves the tallies, and tells the feed."""
    tables, commits, rows, _ = prepared
    ids = [table.pk for table in tables]
    for table in tables:
        table.history_key = key_of(table.day, table.pk)
    texts.set_words(tables)
    bulk.update_objects(tables)
    for model in (Seat, Trigram, Deal, Swap, Elimination):
        model.objects.unscoped().filter(table__in=ids).delete()
    texts.index(tables)
    log.append(commits)
    _insert_rows(Seat, rows.seats, tables)
    insert_derived(rows, tables)


@transaction.atomic(savepoint=False)
def rewrite(old: Table, game: Played) -> None:
    """Store a scorecard's game as it is now, with no revision. The caller is changing its space."""
    before, start, tallies = log.read(old.pk), log.last_starts([old.pk])[old.pk], Tallies()
    append = log.going_on if list(game.events[: len(before)]) == before else log.anew
    uncount([old], tallies)
    prepared = Prepared([game.table], [append(old.pk, game.events, start)], Rows(), tallies)
    derive([game], prepared.rows, tallies)
    replace(prepared)
    changes.note_tables(Change.Type.TABLE_REPLACED, Table.objects.unscoped().filter(pk=old.pk))
    tallies.save()


@transaction.atomic(savepoint=False)
def remove(tables: QuerySet[Table]) -> int:
    """Remove whole tables, with their logs and all that they added to the statistics. A block goes as one."""
    tallies, count = Tallies(), 0
    for chunk in whole_blocks(tables.select_for_update()):
        uncount(chunk, tallies)
        delete([table.pk for table in chunk])
        count += len(chunk)
    tallies.save()
    return count


def uncount(tables: Sequence[Table], tallies: Tallies) -> None:
    """Take away what these tables added. It writes nothing."""
    derive(read_again(tables), Rows(), added := Tallies())
    tallies.add(added, sign=-1)


def delete(table_ids: Sequence[int]) -> None:
    """For tables that are uncounted in the same transaction."""
    tables = Table.objects.with_hidden().filter(pk__in=table_ids)
    changes.note_tables(Change.Type.TABLE_REMOVED, tables)
    tables.delete()


def save_results(seats: Iterable[SeatRow]) -> None:
    for seat in seats:
        Seat.objects.unscoped().filter(table=seat.table_id, number=seat.number).update(net=seat.net, place=seat.place)


def insert_derived(rows: Rows, tables: Sequence[Table]) -> None:
    _insert_rows(Deal, rows.deals, tables)
    _insert_rows(Swap, rows.swaps, tables)
    _insert_rows(Elimination, rows.exits, tables)


def _insert_rows(model: type[Model], rows: Sequence[bulk.TableRow], tables: Sequence[Table]) -> None:
    if rows:
        keys = {table.pk: (table.history_key,) for table in tables}
        values = [structs.astuple(row) + keys[row.table_id] for row in rows]
        bulk.insert_values(model, [*rows[0].__struct_fields__, "history_key"], values)
