"""A stored table as one user may read it."""

from games.accounts.permissions import Caller, own_seats
from games.common.errors import ConflictError
from games.history import log
from games.models import Table
from games.rules.visibility import Transcript


def transcript_of(table: Table, user: Caller) -> Transcript:
    """The table's events up to its `seq`, so that they agree with the row that the caller has."""
    if not table.has_replay:
        raise ConflictError("Only the result of this game is known, so it has no replay.", code="no_replay")
    return log_of(table, user)


def log_of(table: Table, user: Caller) -> Transcript:
    """As `transcript_of`, also for a game that has only its first event and its last."""
    events = log.read(table.pk)[: table.seq]
    if not events:
        raise ConflictError("This table has not begun.", code="not_begun")
    return Transcript(events, live=table.is_live, own_seats=own_seats(user, table) if table.is_live else ())
