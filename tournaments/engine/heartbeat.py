"""Whether background work is being done."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from games.live.play import extend_deadlines
from tournaments.models import Heartbeat

_EVERY = timedelta(seconds=3)
_OUTAGE = timedelta(seconds=10)


def beat() -> None:
    """Note the time. After a long gap, players get back the time in which they may have been shut out."""
    if Heartbeat.objects.filter(at__gt=timezone.now() - _EVERY).exists():
        return
    with transaction.atomic():
        now = timezone.now()
        last, _ = Heartbeat.objects.select_for_update().get_or_create(pk=1, defaults={"at": now})
        if now - last.at > _OUTAGE:
            extend_deadlines(now - last.at)
        Heartbeat.objects.update(at=now)


def is_beating() -> bool:
    return Heartbeat.objects.filter(
        at__gt=timezone.now() - timedelta(seconds=settings.KILLE_LEASE_SECONDS) - _EVERY
    ).exists()
