"""What follows from a try: when the delivery is tried again, and whether its receiver is given a rest or given up."""

import random
from datetime import datetime, timedelta
from http import HTTPStatus

import msgspec
from django.db import transaction
from django.utils import timezone

from games.common.language import Message, translatable
from games.feed import notices
from games.feed.models import Delivery, Webhook
from games.feed.posting import Try

# Seconds after each failure. When they are used up, about three days on, the delivery has failed.
DELAYS = (2, 10, 60, 300, 1800, 7200, 18_000, 36_000, 72_000, 86_400)
# For a whole receiver. They end sooner, so that new messages do not wait for hours after it is back.
THROTTLES = DELAYS[:4]
# Each wait is up to so much longer, by chance, so that tries which failed together do not come back together.
JITTER = 0.2
# More tries than one delivery has, so that one message which the receiver cannot take does not count as its death.
DEAD_AFTER_TRIES = 20
DEAD_AFTER = timedelta(days=3)
# None is no answer at all.
_OVERLOADED = (
    None,
    HTTPStatus.TOO_MANY_REQUESTS,
    HTTPStatus.BAD_GATEWAY,
    HTTPStatus.SERVICE_UNAVAILABLE,
    HTTPStatus.GATEWAY_TIMEOUT,
)
_TRIES_KEPT = 20


@transaction.atomic
def record(sent: Delivery, tried: Try) -> None:
    # What an address has answered says nothing of another that has replaced it meanwhile.
    if webhook := Webhook.objects.locked().filter(pk=sent.webhook_id, url=sent.webhook.url).first():
        _judge_receiver(webhook, tried)
    if (delivery := Delivery.objects.select_for_update().filter(pk=sent.pk).first()) is None:
        return
    delivery.tries = [*delivery.tries, msgspec.to_builtins(tried)][-_TRIES_KEPT:]
    if delivery.next_try_at != sent.next_try_at:
        pass  # Somebody has asked meanwhile for it to be sent again.
    elif tried.succeeded:
        delivery.status, delivery.next_try_at = Delivery.Status.DELIVERED, None
    elif delivery.failures < len(DELAYS):
        delivery.next_try_at, delivery.failures = _after(DELAYS[delivery.failures], tried), delivery.failures + 1
    else:
        delivery.status, delivery.next_try_at = Delivery.Status.FAILED, None
    delivery.save()


@transaction.atomic
def switch_off(webhook: Webhook, reason: Message) -> None:
    """Pause it, and tell its managers why."""
    as_it_was = Webhook.objects.unscoped().filter(pk=webhook.pk, paused=False, vouched_by=webhook.vouched_by_id)
    if as_it_was.update(paused=True, paused_because=reason):
        notices.tell_that_it_is_off(webhook, reason)


def tries_of(delivery: Delivery) -> list[Try]:
    return msgspec.convert(delivery.tries, list[Try])


def _judge_receiver(webhook: Webhook, tried: Try) -> None:
    if tried.succeeded:
        if webhook.failures:
            webhook.forget_failures()
            webhook.save()
        return
    if tried.status in _OVERLOADED or tried.retry_after:
        webhook.throttled_until = _after(THROTTLES[min(webhook.failures, len(THROTTLES) - 1)], tried)
    webhook.failures += 1
    webhook.failing_since = since = webhook.failing_since or tried.at
    webhook.save()
    if tried.status == HTTPStatus.GONE:
        switch_off(webhook, translatable("Its receiver answered 410, which means that it wants no more."))
    elif webhook.failures >= DEAD_AFTER_TRIES and tried.at - since >= DEAD_AFTER:
        switch_off(webhook, translatable("Every try has failed for {days} days.", days=(tried.at - since).days))


def _after(seconds: float, tried: Try) -> datetime:
    wait = max(seconds, tried.retry_after) * random.uniform(1, 1 + JITTER)
    return timezone.now() + timedelta(seconds=wait)
