"""The queue of batches. A worker claims one with a lease, plays it in memory, and commits it with its results.

The lease only spares double work. That a batch counts once rests on its row, which one commit deletes.
"""

import logging
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Generic, NamedTuple, TypeVar

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from games.common.errors import RefusalError
from games.common.language import Reason, translatable
from games.site.db import bulk, leases
from games.site.db.outages import OUTAGES, for_each, is_disk_full, is_outage
from games.upkeep import disk
from tournaments.experiments.models import Experiment
from tournaments.runs import result_queue
from tournaments.runs.models import Batch, Group, QueuedResult, Run

logger = logging.getLogger(__name__)

RunT = TypeVar("RunT", bound=Run)
ResultT = TypeVar("ResultT")

MOST_ATTEMPTS = 5
BATCHES_AHEAD = 256
# A batch that is set aside tells how far it has got, at most this often.
SECONDS_BETWEEN_REPORTS = 1


class Work(ABC, Generic[RunT, ResultT]):
    """One kind of run, and what to do with its batches."""

    @abstractmethod
    def running(self) -> QuerySet[RunT]:
        """The runs that have batches to play."""

    def for_workers(self) -> QuerySet[RunT]:
        """Those of them that any worker can play."""
        return self.running()

    @abstractmethod
    def play(self, run: RunT, batch: Batch) -> ResultT: ...

    @abstractmethod
    def record(self, run: RunT, batch: Batch, result: ResultT) -> bool:
        """Store and queue a result, in the transaction that deletes its batch. Gives False if its run has stopped.

        A result with a runaway bot is urgent, since the next batch should not call that bot again.
        """

    @abstractmethod
    def count(self, run_id: int) -> None:
        """Add the run's queued results to it, in a transaction of their own."""

    @abstractmethod
    def fail(self, run_id: int, reason: Reason) -> None: ...

    def catch_up(self, run_id: int) -> None:
        """As `count`. An error would come again at every try, so it fails the run."""
        for_each([run_id], self.count, on_error=lambda run_id, error: self.fail(run_id, reason_for(error)))


class Claim(NamedTuple):
    kind: Work[Any, Any]
    run: Run
    batch: Batch


class Demand(NamedTuple):
    """A run that workers can play, with how many of its batches are leased and whether any is not."""

    kind: Work[Any, Any]
    run: Run
    leased: int
    has_free: bool


_KINDS: dict[str, Work[Any, Any]] = {}
# The batches whose last attempt met an outage, until the database can be told that it does not count.
_blameless: set[int] = set()


def register(kind: Work[Any, Any]) -> None:
    _KINDS[kind.running().model.BATCH_FIELD] = kind


class _Row(bulk.Row, kw_only=True):
    first_block: int
    blocks: int
    stride: int
    stop: int
    tournament_id: int | None
    group_id: int | None
    experiment_id: int | None
    attempts: int = 0
    error: str = ""


def plan(blocks: int, blocks_a_batch: int, *, of: Group | Experiment) -> None:
    """Add the first batches of so many blocks."""
    stride = BATCHES_AHEAD * blocks_a_batch
    rows = [
        _Row(
            first_block=first,
            blocks=min(blocks_a_batch, blocks - first),
            stride=stride,
            stop=blocks,
            tournament_id=of.tournament_id if isinstance(of, Group) else None,
            group_id=of.pk if isinstance(of, Group) else None,
            experiment_id=None if isinstance(of, Group) else of.pk,
        )
        for first in range(0, min(blocks, stride), blocks_a_batch)
    ]
    bulk.insert(Batch, rows)


def demands() -> list[Demand]:
    found = []
    for field, kind in _KINDS.items():
        has_free = Exists(_free().filter(**{field: OuterRef("pk")}))
        if runs := list(kind.for_workers().annotate(has_free=has_free)):
            counts = leased_by_run(field)
            found += [Demand(kind, run, counts[run.pk], run.has_free) for run in runs]
    return found


def claim(run: Run) -> Claim | None:
    """Lease its first free batch."""
    _give_back_attempts()
    kind = _KINDS[run.BATCH_FIELD]
    with transaction.atomic():
        of_run = _free().filter(Exists(kind.running().filter(pk=run.pk)), **{run.BATCH_FIELD: run})
        if (batch := of_run.select_for_update(skip_locked=True).order_by("pk").first()) is None:
            return None
        batch.attempts, batch.leased_until = batch.attempts + 1, leases.expiry()
        batch.save(update_fields=["attempts", "leased_until"])
        # Skipped while another worker is committing, which sets it too.
        runs = type(run)._base_manager
        unlocked = runs.select_for_update(skip_locked=True, no_key=True).filter(pk=run.pk)
        runs.filter(pk__in=unlocked.values("pk")).update(worked_at=timezone.now())
    if batch.attempts <= MOST_ATTEMPTS:
        return Claim(kind, run, batch)
    why = batch.error or translatable("its worker died or ran out of time")
    kind.fail(run.pk, translatable("A batch failed {count} times: {why}", count=MOST_ATTEMPTS, why=why))
    return None


def renew(batch_ids: Collection[int]) -> None:
    Batch.objects.filter(pk__in=list(batch_ids), leased_until__isnull=False).update(leased_until=leases.expiry())


def give_up(batch: Batch) -> None:
    """Let another worker have a batch that nothing is wrong with."""
    Batch.objects.filter(pk=batch.pk).update(leased_until=None, attempts=batch.attempts - 1)


def count_attempt(batch: Batch, *, counts: bool) -> None:
    """Say whether it is to blame if its worker dies now."""
    Batch.objects.filter(pk=batch.pk).update(attempts=batch.attempts - (not counts))


def commit(claimed: Claim, result: object) -> bool:
    """Keep a batch's result, unless another worker has or its run has stopped."""
    if not _store(claimed, result):
        return False
    if result_queue.is_due(claimed.run):
        claimed.kind.catch_up(claimed.run.pk)
    return True


def count_queued() -> None:
    """Beat's job. It also ends a run whose worker died between committing the last batch and counting it."""
    queued = list(QueuedResult.objects.values(*_KINDS).distinct())
    for field, kind in _KINDS.items():
        for_each((ids[field] for ids in queued if ids[field]), kind.catch_up)


@transaction.atomic
def _store(claimed: Claim, result: object) -> bool:
    batch = claimed.batch
    deleted, _by_model = Batch.objects.filter(pk=batch.pk).delete()
    if not deleted:
        return False
    if not claimed.kind.record(claimed.run, batch, result):
        transaction.set_rollback(True)
        return False
    add_successor(batch)
    return True


def add_successor(done: Batch) -> None:
    if done.stride and (first := done.first_block + done.stride) < done.stop:
        Batch.objects.create(
            tournament_id=done.tournament_id,
            group_id=done.group_id,
            experiment_id=done.experiment_id,
            first_block=first,
            blocks=min(done.blocks, done.stop - first),
            stride=done.stride,
            stop=done.stop,
        )


def sweep() -> None:
    """Drop the batches of runs that have ended.

    Ending cannot do this: it holds the run, while a worker that holds a batch may be waiting for that.
    """
    for field, kind in _KINDS.items():
        ended = kind.running().model._base_manager.exclude(status=Run.Status.RUNNING)
        for run_id in list(ended.filter(pk__in=Batch.objects.values(field)).values_list("pk", flat=True)):
            Batch.objects.filter(**{field: run_id}).delete()


def leased_by_run(field: str) -> Counter[int]:
    return Counter(Batch.objects.filter(leased_until__gt=timezone.now()).values_list(field, flat=True))


def any_are_free() -> bool:
    # The first is enough when the service is idle, and takes less time.
    return _free().exists() and any(demand.has_free for demand in demands())


def reason_for(error: Exception) -> Reason:
    """An error in words for whoever can see the run. The caller logs it, for the operator."""
    if isinstance(error, RefusalError):
        return error.reason
    return translatable("Something went wrong on the server. Its log has the details, for the site’s admin.")


@contextmanager
def noting_failure(batch: Batch) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if is_outage(error):
            # The lease runs out, and the batch is tried again.
            _blameless.add(batch.pk)
            if is_disk_full(error):
                disk.note_full()
            with suppress(*OUTAGES):
                _give_back_attempts()
            raise
        logger.exception("Batch %s failed", batch.pk)
        Batch.objects.filter(pk=batch.pk).update(error=reason_for(error), leased_until=None)


def _give_back_attempts() -> None:
    if _blameless:
        Batch.objects.filter(pk__in=_blameless, attempts__gt=0).update(attempts=F("attempts") - 1)
        _blameless.clear()


def _free() -> QuerySet[Batch]:
    return Batch.objects.filter(Q(leased_until=None) | Q(leased_until__lte=timezone.now()))
