"""The clocks of live tables."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from games.live import play, web_heartbeats
from games.live.thinking import WAITS_FOR_A_BOT_OF_OURS
from games.site.db.outages import for_each
from games.tables.models import Table

_OVERDUE_AT_ONCE = 200


def any_runs_out(*, within: float) -> bool:
    """In so many seconds, or has run out."""
    return Table.objects.unscoped().filter(deadline__lte=timezone.now() + timedelta(seconds=within)).exists()


def enforce_deadlines() -> None:
    """Make the passive move wherever time has run out, and cancel the tables that never filled."""
    overdue = Table.objects.unscoped().filter(web_heartbeats.is_overdue()).exclude(WAITS_FOR_A_BOT_OF_OURS)

    @transaction.atomic
    def enforce_deadline(table_id: int) -> None:
        # Asked again, since the move may have come meanwhile. Whoever holds the table now is not waited for.
        if table := overdue.select_for_update(no_key=True, skip_locked=True).filter(pk=table_id).first():
            (play.call_off if table.status == Table.Status.OPEN else play.time_out)(table)

    for_each(overdue.order_by("deadline").values_list("pk", flat=True)[:_OVERDUE_AT_ONCE], enforce_deadline)
