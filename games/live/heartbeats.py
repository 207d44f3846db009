"""Signs of life from beat and the workers. Each is a write, so they are no more frequent than they must be."""

import os
import socket
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from games.live.models import Heartbeat, WorkerHeartbeat
from games.site.db import locks

SECONDS_BETWEEN: float = settings.KILLE_PERIODIC_TASKS["games.tasks.give_heartbeat"]
_LONGEST_SILENCE = timedelta(seconds=settings.KILLE_LEASE_SECONDS + 3)
_WORKERS_KEPT = timedelta(hours=1)


def note_beat() -> None:
    locks.end_stalled()
    if not Heartbeat.objects.update(at=(now := timezone.now())):
        Heartbeat.objects.get_or_create(pk=1, defaults={"at": now})


def note_worker(*, batches: int) -> None:
    """For this process, which holds so many."""
    name, now = f"{socket.gethostname()}:{os.getpid()}", timezone.now()
    if not WorkerHeartbeat.objects.filter(name=name).update(seen_at=now, batches=batches):
        WorkerHeartbeat.objects.filter(seen_at__lt=now - _WORKERS_KEPT).delete()
        WorkerHeartbeat.objects.get_or_create(name=name, defaults={"seen_at": now, "batches": batches})


def all_is_well() -> bool:
    """An idle worker gives a heartbeat when beat's task reaches it, so this also shows that the broker works."""
    return Heartbeat.objects.filter(at__gt=_lately()).exists() and living_workers().exists()


def living_workers() -> QuerySet[WorkerHeartbeat]:
    """All that are busy, and the idle ones that beat's task has reached lately."""
    return WorkerHeartbeat.objects.filter(seen_at__gt=_lately())


def _lately() -> datetime:
    return timezone.now() - _LONGEST_SILENCE
