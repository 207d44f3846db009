"""Whether background work is being done."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from tournaments.models import Heartbeat

_EVERY = timedelta(seconds=3)


def beat() -> None:
    now = timezone.now()
    if not Heartbeat.objects.filter(at__gt=now - _EVERY).exists():
        Heartbeat.objects.bulk_create(
            [Heartbeat(pk=1, at=now)], update_conflicts=True, update_fields=["at"], unique_fields=["pk"]
        )


def is_beating() -> bool:
    return Heartbeat.objects.filter(
        at__gt=timezone.now() - timedelta(seconds=settings.KILLE_LEASE_SECONDS) - _EVERY
    ).exists()
