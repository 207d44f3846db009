"""Correcting an imported game. It keeps its address, and what it said before can be read and brought back."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db import connection
from django.shortcuts import get_object_or_404
from django.utils import timezone

from games.accounts import permissions
from games.activity import actions
from games.common.errors import ConflictError, NotFoundError
from games.common.language import _, translatable
from games.feed import changes
from games.feed.models import Change
from games.imports import differences
from games.imports.contents import Content, TableMaker
from games.imports.models import Revision, RevisionSeat
from games.players.players import person_called
from games.records.record import Heading
from games.records.writing import as_json
from games.site import versions
from games.site.db import bulk
from games.site.scopes import OPERATOR, Reader
from games.spaces import spaces
from games.spaces.models import Space
from games.tables import codec, log, store
from games.tables.derived.deriving import Played
from games.tables.derived.tallies import Tallies
from games.tables.models import Table
from games.tables.rereading import CHUNK
from games.tables.seating import players_at


class _RevisionRow(bulk.TableRow, kw_only=True):
    id: int = 0
    replaced_at: str = ""
    replaced_by_id: int | None = None
    number: int
    first_seq: int
    heading: str
    record_id: str
    exported_id: str
    unplayed: str
    content_hash: str
    reread_as: str = ""


class Corrections(NamedTuple):
    """Games that are ready to take old tables' places. `seats` has each old table's player ids."""

    games: store.Prepared
    revisions: list[_RevisionRow]
    seats: list[list[int | None]]


def prepare(pairs: Sequence[tuple[Table, Played]], tallies: Tallies, uncounted: Tallies | None = None) -> Corrections:
    """From each old table and its game. The old counts go out of `uncounted`, if that is given. It writes nothing."""
    olds = [old for old, _ in pairs]
    starts, seated = log.last_starts([old.pk for old in olds]), players_at([old.pk for old in olds])
    revisions = []
    for old, game in pairs:
        revision = _RevisionRow(
            table_id=old.pk,
            number=old.revision or 1,
            first_seq=starts[old.pk].first_seq,
            heading=json.dumps(asdict(replace(old.heading, id=""))),
            record_id=old.record_id,
            exported_id=old.exported_id,
            unplayed=old.unplayed or "",
            content_hash=old.content_hash,
        )
        revisions.append(revision)
        game.table.pk, game.table.created_at, game.table.revision = old.pk, old.created_at, revision.number + 1
    store.uncount(olds, uncounted or tallies)
    games = store.prepare_replacing([game for _, game in pairs], starts, tallies)
    return Corrections(games, revisions, [[each.pk if each else None for each in seated[old.pk]] for old in olds])


def save(corrections: Corrections, *, by: User | None) -> None:
    """The caller is changing the space, and saves the tallies."""
    games, revisions, seats = corrections
    now = str(connection.ops.adapt_datetimefield_value(timezone.now()))
    for revision, key in zip(revisions, bulk.reserve_ids(Revision, len(revisions)), strict=True):
        revision.id, revision.replaced_at, revision.replaced_by_id = key, now, by.pk if by else None
    bulk.insert(Revision, revisions)
    rows = [
        (revision.id, number, player_id, "")
        for revision, players in zip(revisions, seats, strict=True)
        for number, player_id in enumerate(players)
    ]
    bulk.insert_values(RevisionSeat, ["revision_id", "number", "player_id", "removed_name"], rows)
    store.replace(games)
    changes.note_tables(
        Change.Type.TABLE_REPLACED, Table.objects.unscoped().filter(pk__in=[each.pk for each in games.tables])
    )


class Told(NamedTuple):
    """A revision, and the correction that replaced it. Only the game's owner and its club are told who made that."""

    revision: int
    replaced_at: datetime
    replaced_by: str | None
    changes: list[str]
    record: dict[str, Any]


def told(table: Table, rows: Iterable[Revision], reader: Reader) -> list[Told]:
    """For consecutive revisions, the last first."""
    infos, later = [], None
    for row in rows:
        later = later or _version_after(table, row)
        version = version_of(table, row)
        user = row.replaced_by.username if row.replaced_by and reader.is_inside(table.space_id) else None
        infos.append(
            Told(row.number, row.replaced_at, user, differences.changes(version, later), as_json(version.record))
        )
        later = version
    return infos


def version_of(table: Table, revision: Revision) -> differences.Version:
    names = [seat.player.name if seat.player else seat.removed_name for seat in seats_of(revision)]
    return differences.Version.of(content_of(revision, id=table.heading.id), names)


def restore(table: Table, number: int, *, by: User) -> None:
    """Make an earlier revision the game again. What the table says now becomes a revision too."""
    permissions.check_may_correct(by, table)
    with spaces.changing(table.space):
        old = versions.locked(get_object_or_404(Table.objects.of(table.space), pk=table.pk))
        if (revision := old.revisions.filter(number=number).first()) is None:
            raise NotFoundError(_("This table has no earlier revision {number}.", number=number), code="not_found")
        # Or a second click would make another revision.
        if old.content_hash != revision.content_hash or players_at([old.pk])[old.pk] != [
            each.player for each in seats_of(revision)
        ]:
            undo = {
                "corrected": go_back(table.space, [(old.pk, number, old.content_hash)], by=by, keeps_ids=True),
                "by_alias": {},
            }
            text = translatable("Brought back revision {number} of {game}.", number=number)
            actions.note(table.space, by, "correct", text, table_id=table.pk, undo=undo)


def go_back(space: Space, corrected: Sequence[Any], *, by: User, keeps_ids: bool = False) -> list[tuple[int, int, str]]:
    """Each is a table, the revision to go back to, and the hash that it must have now. Gives the way forward again."""
    forward, tallies, maker, remaining = [], Tallies(), TableMaker(space, OPERATOR), iter(corrected)
    while some := list(islice(remaining, CHUNK)):
        pairs, tables = [], Table.objects.of(space).in_bulk([each[0] for each in some])
        for table_id, number, content_hash in some:
            if (old := tables.get(table_id)) is None or old.content_hash != content_hash:
                raise actions.in_the_way(_("Table {table} has been changed since. Undo that first.", table=table_id))
            pairs.append((old, game := _played(maker, old, old.revisions.get(number=number), changeset=old.changeset)))
            if keeps_ids:
                game.table.record_id, game.table.exported_id = old.record_id, old.exported_id
            elif game.table.record_id != old.record_id and Table.objects.of(space).filter(
                record_id=game.table.record_id
            ):
                raise actions.in_the_way(_("Another game has its id {id!r} by now.", id=game.table.record_id))
            forward.append((table_id, old.revision or 1, game.table.content_hash))
        maker.hold_variants()
        save(prepare(pairs, tallies), by=by)
    tallies.save()
    return forward


def take_back(tables: Sequence[Table]) -> None:
    """For hidden tables that an import has corrected, and then given up. It leaves no revision."""
    maker, games, starts = TableMaker(tables[0].space, OPERATOR), [], log.last_starts([each.pk for each in tables])
    for table in tables:
        last = table.revisions.latest("number")
        number = last.number if last.number > 1 else None
        games.append(_played(maker, table, last, pk=table.pk, created_at=table.created_at, revision=number))
        last.delete()
    store.replace(store.prepare_replacing(games, starts, tallies := Tallies()))
    # A follower may have asked for one of them while it was hidden.
    changes.note_tables(Change.Type.TABLE_CHANGED, Table.objects.unscoped().filter(pk__in=list(starts)))
    tallies.save()


def _played(maker: TableMaker, table: Table, revision: Revision, /, **fields: object) -> Played:
    players = [
        seat.player_id or (person_called(maker.space, seat.removed_name)[0].pk if seat.removed_name else 0)
        for seat in seats_of(revision)
    ]
    if len(seated := list(filter(None, players))) > len(set(seated)):
        raise ConflictError(_("Two of its players have since been merged into one."), code="duplicate_player")
    game = maker.played(content_of(revision), players, record_id=revision.record_id, exported_id=revision.exported_id)
    for name, value in fields.items():
        setattr(game.table, name, value)
    return game


def _version_after(table: Table, revision: Revision) -> differences.Version:
    following = table.revisions.filter(number=revision.number + 1).first()
    return version_of(table, following) if following else differences.Version.stored(table)


def content_of(revision: Revision, **heading: str) -> Content:
    events = codec.encode(log.read_from(revision.table_id, revision.first_seq))
    return Content(Heading(**revision.heading | heading), revision.content_hash, events, revision.unplayed)


def seats_of(revision: Revision) -> list[RevisionSeat]:
    return list(revision.seats.select_related("player").order_by("number"))
