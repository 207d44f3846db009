"""A stored table as one user may read it."""

from django.contrib.auth.models import AnonymousUser, User

from games.common.errors import ConflictError
from games.history import log
from games.models import Player, Seat, Table
from games.rules.visibility import Transcript

Reader = User | AnonymousUser


def own_seats(table: Table, user: Reader) -> list[int]:
    """The seats that the user moves for. Staff have no more than anybody else."""
    if not user.is_authenticated:
        return []
    seats = Seat.objects.filter(
        table=table, player__owner=user, player__kind__in=[Player.Kind.PERSON, Player.Kind.REMOTE]
    )
    return list(seats.order_by("number").values_list("number", flat=True))


def is_live(table: Table) -> bool:
    return table.status in (Table.Status.OPEN, Table.Status.PLAYING)


def transcript_of(table: Table, user: Reader) -> Transcript:
    """The table's events up to its `seq`, so that they agree with the row that the caller has."""
    events = log.read(table.pk)[: table.seq]
    if not events:
        raise ConflictError("This table has not begun.", code="not_begun")
    live = is_live(table)
    return Transcript(events, live=live, own_seats=own_seats(table, user) if live else ())
