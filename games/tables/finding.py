"""One table, as one user may read it. What they may not see is not there."""

from collections.abc import Sequence

from django.http import Http404
from django.utils.crypto import constant_time_compare

from games.accounts.permissions import own_seats
from games.common.errors import ConflictError
from games.rules.events import Event
from games.rules.visibility import Transcript
from games.site.roles import Caller
from games.site.scopes import Reader
from games.spaces.models import opens
from games.tables import log
from games.tables.models import Table


def table_or_404(table_id: int | str, reader: Reader, *, key: str = "") -> Table:
    """`key` is that of its shared link, or while it is open its invitation."""
    table = Table.objects.visible_to(reader).filter(pk=table_id).first()
    if table is None and key:
        table = Table.objects.unscoped().filter(pk=table_id).select_related("link").first()
        is_invited = table and table.status == Table.Status.OPEN and is_invitation(table, key)
        table = table if is_invited or opens(key, getattr(table, "link", None)) else None
    if table is None:
        raise Http404
    return table


def is_invitation(table: Table, invite: str) -> bool:
    return bool(table.invite) and constant_time_compare(invite, table.invite or "")


def transcript_of(table: Table, user: Caller, events: Sequence[Event] | None = None) -> Transcript:
    """The table's events up to its `seq`, so that they agree with the row that the caller has.

    A caller who has read those `events` already passes them.
    """
    if not table.has_replay:
        raise ConflictError("Only the result of this game is known, so it has no replay.", code="no_replay")
    return log_of(table, user, events)


def log_of(table: Table, user: Caller, events: Sequence[Event] | None = None) -> Transcript:
    """As `transcript_of`, also for a game that has only its first event and its last."""
    events = log.read(table.pk)[: table.seq] if events is None else events
    if not events:
        raise ConflictError("This table has not begun.", code="not_begun")
    return Transcript(events, live=table.is_live, own_seats=own_seats(user, table) if table.is_live else ())
