"""The metrics that are read from the database at each scrape. Every read covers only work that is under way."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any

from django.db import Error
from django.db.models import Max, Q, QuerySet
from django.utils import timezone
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from games.feed.models import Delivery
from games.imports.models import ImportJob
from games.live import heartbeats
from games.live.models import Heartbeat, WorkerHeartbeat
from games.tables.models import Table
from games.upkeep import disk
from tournaments.experiments.models import Experiment
from tournaments.runs.models import Batch, Run, Tournament

# So that a scrape stays cheap when a queue has run away.
_MOST_COUNTED = 100_000


class QueueCollector(Collector):
    def collect(self) -> Iterable[Metric]:
        now = timezone.now()
        try:
            found = [*_runs(now), *_imports(), *_webhooks(now), *_live_tables(now), *_workers(now)]
        except Error:
            found = []
        return [_gauge("database_up", "1 if the database answers.", bool(found)), *found]


def _runs(now: datetime) -> Iterator[Metric]:
    for name, runs in (("tournaments", Tournament.objects.unscoped()), ("experiments", Experiment.objects.unscoped())):
        yield _counts(name, f"The {name} that have not ended.", _by_status(runs, Run.UNENDED))
    leased = Q(leased_until__gt=now)
    batches = {"waiting": Batch.objects.exclude(leased), "leased": Batch.objects.filter(leased)}
    yield _counts("batches", "Batches of games that wait for a worker, or that one has.", batches)


def _imports() -> Iterator[Metric]:
    busy = ImportJob.objects.unscoped().filter(leased_until__isnull=False)
    statuses = ImportJob.Status.CHECKING, ImportJob.Status.SAVING
    yield _counts("import_jobs", "Files from the import page that are being worked on.", _by_status(busy, statuses))


def _webhooks(now: datetime) -> Iterator[Metric]:
    due = Delivery.objects.filter(next_try_at__lte=now, webhook__paused=False)
    yield _gauge("webhook_deliveries_due", "Deliveries whose time to be sent has come.", _count(due))


def _live_tables(now: datetime) -> Iterator[Metric]:
    tables = Table.objects.unscoped()
    yield _counts("live_tables", "Tables that wait for players, or are in play.", _by_status(tables, Table.LIVE))
    # Where a bot of ours is to move, the deadline only says when it may begin to think.
    timed = tables.filter(Q(waiting_for__isnull=False) | Q(status=Table.Status.OPEN), deadline__lt=now)
    earliest = timed.order_by("deadline").values_list("deadline", flat=True).first() or now
    late = (now - earliest).total_seconds()
    yield _gauge("clock_lateness_seconds", "How long the oldest time limit that is not yet enforced is overdue.", late)


def _workers(now: datetime) -> Iterator[Metric]:
    yield _gauge("background_up", "1 if background work goes on, as /readyz judges it.", heartbeats.all_is_well())
    yield _gauge("disk_full", "1 if work waits for room on the disk.", disk.is_full())
    busy = heartbeats.living_workers().exclude(batches=0)
    yield _gauge("workers_busy", "Worker processes that hold a batch, or a live table's slow bots.", _count(busy))
    ages = GaugeMetricFamily("kille_heartbeat_age_seconds", "The time since the last sign of life.", labels=["of"])
    for name, rows, field in (("beat", Heartbeat.objects, "at"), ("worker", WorkerHeartbeat.objects, "seen_at")):
        if last := rows.aggregate(last=Max(field))["last"]:
            ages.add_metric([name], max(0, (now - last).total_seconds()))
    yield ages


def _by_status(rows: QuerySet[Any], statuses: Iterable[str]) -> dict[str, QuerySet[Any]]:
    return {str(status): rows.filter(status=status) for status in statuses}


def _count(rows: QuerySet[Any]) -> int:
    return rows.order_by()[:_MOST_COUNTED].count()


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"kille_{name}", meaning, value)


def _counts(name: str, meaning: str, by_status: Mapping[str, QuerySet[Any]]) -> Metric:
    family = GaugeMetricFamily(f"kille_{name}", meaning, labels=["status"])
    for status, rows in by_status.items():
        family.add_metric([status], _count(rows))
    return family
