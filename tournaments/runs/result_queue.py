"""Batches' results on their way to their run.

Workers only add rows here, so none waits for another. Whoever has the run locked takes all its rows at once.

Beat does that every second. So does a worker after the run's last batch, after a bot's time-out, when beat is not
running, and always on SQLite, which has one writer anyway. So does whoever cancels the run.
"""

import logging
from collections.abc import Callable
from datetime import timedelta
from typing import TypeVar

import msgspec
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from games.site.db import locks
from games.site.db.outages import is_outage
from tournaments.runs.models import Batch, QueuedResult, Run

logger = logging.getLogger(__name__)

RunT = TypeVar("RunT", bound=Run)
ResultT = TypeVar("ResultT", bound=msgspec.Struct)

# Beat counts every second, so only where none runs does a result get this old.
LEFT_FOR_BEAT = timedelta(seconds=5)


def add(run: Run, result: msgspec.Struct, *, urgent: bool) -> bool:
    """In the transaction that deletes the batch's row. Gives False if the run has stopped."""
    locks.share(run)
    if not type(run)._base_manager.filter(pk=run.pk, status=Run.Status.RUNNING).exists():
        return False
    due_at = timezone.now() + (timedelta() if urgent else patience())
    QueuedResult.objects.create(**_naming(run), result=msgspec.json.encode(result).decode(), due_at=due_at)
    return True


def is_due(run: Run) -> bool:
    """Whether a worker should count now. Ask after the commit, so that of two last batches one sees that it is."""
    return _of(run).filter(due_at__lte=timezone.now()).exists() or not Batch.objects.filter(**_naming(run)).exists()


def take(run: Run, kind: type[ResultT]) -> list[ResultT]:
    """In the order that they came. The caller has locked the run, and counts them in this transaction."""
    results = dict(_of(run).order_by("pk").values_list("pk", "result"))
    # By id, since a row with a lower one may commit meanwhile.
    QueuedResult.objects.filter(pk__in=list(results)).delete()
    return [msgspec.json.decode(each, type=kind) for each in results.values()]


def close(run: RunT, count: Callable[[RunT], object]) -> None:
    """For a locked run that this transaction stops: count all that is committed, and let nothing more in."""
    locks.wait_for_sharers(run)
    try:
        with transaction.atomic():
            count(run)
    except Exception as error:
        if is_outage(error):
            raise
        # It may be why the run is being stopped.
        logger.exception("The last results of %s %s could not be counted", run._meta.model_name, run.pk)
        run.refresh_from_db()
        _of(run).delete()


def patience() -> timedelta:
    """SQLite has one writer, so there nothing is gained by waiting."""
    return timedelta() if connection.vendor == "sqlite" else LEFT_FOR_BEAT


def _of(run: Run) -> QuerySet[QueuedResult]:
    return QueuedResult.objects.filter(**_naming(run))


def _naming(run: Run) -> dict[str, int]:
    return {f"{run.BATCH_FIELD}_id": run.pk}
