"""Delivering changes to webhooks, at least once.

A webhook that has something to do gets a turn: a thread of its own, under a lease. Whoever starts the thread goes
straight back to their other work.
"""

import secrets
import threading
import time
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial

import msgspec
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from games.common.language import translatable
from games.feed import outcomes, posting
from games.feed.audience import ChangeInfo, told_to, told_to_members
from games.feed.models import Change, Delivery, Webhook
from games.site.db.leases import in_a_thread
from games.site.db.outages import run_jobs
from games.site.scopes import VISITOR, Reader
from games.spaces.models import Space

LOG_KEPT = timedelta(days=30)
# Anybody can found clubs, so their webhooks share a few threads, each of which has a database connection. Those whose
# last try failed cannot take them all, and nor can one club or one user. The site's own are few, and need no share.
MOST_THREADS = {"all": 12, "failing": 6, "club": 2, "user": 2}
_SECONDS_A_TURN = 10
_LEASE = timedelta(seconds=3 * posting.SECONDS_TO_ANSWER)
_MADE_AT_ONCE = 500


def wake_senders() -> list[threading.Thread]:
    """Start a thread for each webhook whose turn it is."""
    Change.objects.number()
    return [
        in_a_thread(partial(_serve_in_a_thread, webhook.pk, lease))
        for webhook in next_in_turn()
        if (lease := _take_lease(_unleased().filter(pk=webhook.pk)))
    ]


def next_in_turn() -> Iterator[Webhook]:
    """Those that have something to do and room to do it, first the one whose last turn was longest ago."""
    newer = Change.objects.unscoped().filter(position__gt=OuterRef("position"))
    has_news = Q(Exists(newer), space=Space.SITE) | Q(Exists(newer.filter(space_id=OuterRef("space"))))
    has_due = _may_send() & Q(Exists(Delivery.objects.filter(webhook=OuterRef("pk"), next_try_at__lte=timezone.now())))
    if not (waiting := list(_unleased().filter(has_news | has_due).order_by(F("leased_until").asc(nulls_first=True)))):
        return
    busy = Webhook.objects.unscoped().filter(leased_until__gt=timezone.now())
    taken = Counter(share for webhook in busy for share in _shares(webhook))
    for webhook in waiting:
        if all(taken[kind, whose] < MOST_THREADS[kind] for kind, whose in _shares(webhook)):
            taken.update(_shares(webhook))
            yield webhook


def serve(webhook_id: int, lease: datetime | None) -> None:
    """Send what is due, the oldest first. A failure ends the turn, so a receiver that fails gets one try a second."""
    make_deliveries(webhook_id)
    itself, ends = Webhook.objects.unscoped().filter(pk=webhook_id), time.monotonic() + _SECONDS_A_TURN
    while time.monotonic() < ends and (delivery := _next_due(webhook_id)):
        if not _is_vouched_for(delivery.webhook):
            reason = translatable("Whoever gave it its address, or last resumed it, is no longer an organiser.")
            outcomes.switch_off(delivery.webhook, reason)
            break
        # Looking up a name has no time limit, so the lease may have passed to another thread.
        if not (lease := _take_lease(itself.filter(leased_until=lease))):
            return
        outcomes.record(delivery, tried := posting.try_to_send(delivery))
        if not tried.succeeded:
            break
    _forget_old(webhook_id)
    itself.filter(leased_until=lease).update(leased_until=timezone.now())


def make_deliveries(webhook_id: int) -> None:
    """One for each numbered change since the last time."""
    while _make_some(webhook_id):
        pass


def new_delivery(webhook: Webhook, change: ChangeInfo) -> Delivery:
    """It is not saved yet."""
    return Delivery(
        webhook=webhook,
        message_id=f"msg_{secrets.token_hex(16)}",
        type=change.type,
        body=msgspec.json.encode({"type": change.type, "timestamp": change.at, "data": change}).decode(),
        next_try_at=timezone.now(),
    )


def _shares(webhook: Webhook) -> list[tuple[str, int | None]]:
    """The counts in `MOST_THREADS` that its thread would add to."""
    if not webhook.is_of_a_club:
        return []
    shares = [("all", None), ("club", webhook.space_id), ("user", webhook.vouched_by_id)]
    return [*shares, ("failing", None)] if webhook.failures else shares


def _is_vouched_for(webhook: Webhook) -> bool:
    """Or somebody who is sent away from a club would go on hearing from it."""
    if not webhook.is_of_a_club:
        return True
    user = webhook.vouched_by
    return user is not None and user.is_active and Webhook.objects.visible_to(Reader.of(user)).contains(webhook)


@transaction.atomic
def _take_lease(webhook: QuerySet[Webhook]) -> datetime | None:
    """When it ends. The other webhooks must not wait for a row that somebody holds."""
    until = timezone.now() + _LEASE
    free = list(webhook.select_for_update(no_key=True, skip_locked=True).values_list("pk", flat=True))
    return until if Webhook.objects.unscoped().filter(pk__in=free).update(leased_until=until) else None


def _serve_in_a_thread(webhook_id: int, lease: datetime) -> None:
    def serve_the_webhook() -> None:
        serve(webhook_id, lease)

    run_jobs(serve_the_webhook)


@transaction.atomic
def _make_some(webhook_id: int) -> bool:
    """Whether there may be more."""
    webhook, last = Webhook.objects.locked().filter(pk=webhook_id).first(), Change.objects.last_position()
    if webhook is None or webhook.position >= last:
        return False
    newer = Change.objects.unscoped().filter(position__gt=webhook.position, position__lte=last).order_by("position")
    changes = list((newer.filter(space_id=webhook.space_id) if webhook.is_of_a_club else newer)[:_MADE_AT_ONCE])
    wanted = [each for each in changes if each.is_among(webhook.types)]
    told = told_to_members(wanted) if webhook.is_of_a_club else told_to(VISITOR, wanted)
    Delivery.objects.bulk_create(new_delivery(webhook, change) for change in told)
    has_more = len(changes) == _MADE_AT_ONCE
    Webhook.objects.unscoped().filter(pk=webhook_id).update(position=changes[-1].position if has_more else last)
    return has_more


def _forget_old(webhook_id: int) -> None:
    """A club's deliveries go even if they are waiting, or a webhook that nobody resumes would grow for ever."""
    long_ago = timezone.now() - LOG_KEPT
    is_the_sites = Webhook.objects.of(Space.SITE).filter(pk=webhook_id).exists()
    for status in set(Delivery.Status) - ({Delivery.Status.PENDING} if is_the_sites else set()):
        oldest = Delivery.objects.filter(webhook=webhook_id, status=status).order_by("pk")[:_MADE_AT_ONCE]
        if old := [key for key, made in oldest.values_list("pk", "created_at") if made < long_ago]:
            Delivery.objects.filter(pk__in=old, status=status).delete()


def _may_send() -> Q:
    return Q(paused=False) & ~Q(throttled_until__gt=timezone.now())


def _next_due(webhook_id: int) -> Delivery | None:
    if webhook := Webhook.objects.unscoped().filter(_may_send(), pk=webhook_id).first():
        return webhook.deliveries.filter(next_try_at__lte=timezone.now()).order_by("next_try_at", "pk").first()
    return None


def _unleased() -> QuerySet[Webhook]:
    return Webhook.objects.unscoped().exclude(leased_until__gt=timezone.now())
