"""Correcting an imported game. It keeps its address, and what it said before can be read and brought back."""

from dataclasses import asdict, replace
from typing import Any

from django.contrib.auth.models import User

from games.accounts import permissions
from games.catalog.players import changing_people_of, person_called
from games.common.errors import ConflictError, NotFoundError
from games.history import codec, log, store
from games.history.deriving import Played
from games.history.tallies import Tallies
from games.models import Revision, RevisionSeat, Table
from games.queries.seating import OPEN_SEAT, distinct_names
from games.records.record import Heading
from games.transfer.contents import Content, TableMaker
from games.transfer.exports import whole_record


def correct(old: Table, game: Played, tallies: Tallies) -> None:
    """Put the game in the old table's place. The caller holds its owner's lock, and saves the tallies."""
    revision = Revision.objects.create(
        table=old,
        number=old.revision or 1,
        first_seq=log.last_start(old.pk),
        heading=asdict(replace(old.heading, id="")),
        unplayed=old.unplayed or "",
        content_hash=old.content_hash,
    )
    RevisionSeat.objects.bulk_create(
        RevisionSeat(revision=revision, number=number, player_id=player_id)
        for number, player_id in old.seats.values_list("number", "player_id")
    )
    game.table.pk, game.table.created_at, game.table.revision = old.pk, old.created_at, revision.number + 1
    store.replace(game, tallies)


def record_of_revision(table: Table, revision: Revision) -> dict[str, Any]:
    names = distinct_names(
        (seat.player.name if seat.player else seat.removed_name or OPEN_SEAT, 1) for seat in _seats(revision)
    )
    heading = Heading(**{**revision.heading, "id": table.heading.id})
    return whole_record(log.read_from(table.pk, revision.first_seq), names, heading, revision.unplayed)


def restore(table: Table, number: int, *, by: User) -> None:
    """Make an earlier revision the game again. What the table says now becomes a revision too."""
    permissions.check_may_correct(by, table)
    owner = table.owner or by
    with changing_people_of(owner):
        revision = Revision.objects.filter(table=table, number=number).select_related("table").first()
        if revision is None:
            raise NotFoundError(f"This table has no earlier revision {number}.", code="not_found")
        old, tallies = revision.table, Tallies()
        if old.content_hash == revision.content_hash:  # Or a second click would make another revision.
            return
        players = [
            seat.player_id or (person_called(owner, seat.removed_name)[0].pk if seat.removed_name else 0)
            for seat in _seats(revision)
        ]
        if len(seated := list(filter(None, players))) > len(set(seated)):
            raise ConflictError("Two of its players have since been merged into one.", code="duplicate_player")
        events = codec.encode(log.read_from(old.pk, revision.first_seq))
        content = Content(Heading(**revision.heading), revision.content_hash, events, revision.unplayed)
        game = TableMaker(owner).played(content, players)
        game.table.record_id, game.table.exported_id = old.record_id, old.exported_id
        correct(old, game, tallies)
        tallies.save()


def _seats(revision: Revision) -> list[RevisionSeat]:
    return list(revision.seats.select_related("player").order_by("number"))
