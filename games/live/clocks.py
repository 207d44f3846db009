"""The clocks of live tables."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet, Window
from django.db.models.functions import RowNumber
from django.utils import timezone

from games.live import play, web_heartbeats
from games.live.thinking import WAITS_FOR_A_BOT_OF_OURS
from games.site.db.outages import for_each
from games.tables.models import Table

_MOST_AT_ONCE = 200
_OF_A_SPACE_AT_ONCE = 3


def any_runs_out(*, within: float) -> bool:
    """In so many seconds, or has run out."""
    return Table.objects.unscoped().filter(deadline__lte=timezone.now() + timedelta(seconds=within)).exists()


def enforce_deadlines() -> None:
    """Make the passive move wherever time has run out, and cancel the tables that never filled.

    It takes a few tables of each space and then looks again, so that nobody's clock waits for another's hundreds.
    """
    tried: set[int] = set()
    while len(tried) < _MOST_AT_ONCE and (some := _next_overdue(but=tried)):
        for_each(some, _enforce_deadline)
        tried.update(some)


def _overdue() -> QuerySet[Table]:
    return Table.objects.unscoped().filter(web_heartbeats.is_overdue()).exclude(WAITS_FOR_A_BOT_OF_OURS)


def _next_overdue(*, but: set[int]) -> list[int]:
    place = Window(RowNumber(), partition_by="space", order_by="deadline")
    first_few = _overdue().exclude(pk__in=but).annotate(place=place).filter(place__lte=_OF_A_SPACE_AT_ONCE)
    return list(first_few.order_by("place", "deadline").values_list("pk", flat=True)[:_MOST_AT_ONCE])


@transaction.atomic
def _enforce_deadline(table_id: int) -> None:
    # Asked again, since the move may have come meanwhile. Whoever holds the table now is not waited for.
    if table := _overdue().select_for_update(no_key=True, skip_locked=True).filter(pk=table_id).first():
        (play.call_off if table.status == Table.Status.OPEN else play.time_out)(table)
