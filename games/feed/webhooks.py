"""What a webhook's managers can do: staff for the site's, and its organisers too for a club's.

The caller has checked that the user is one of those.
"""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from games.common import limits
from games.common.errors import ConflictError
from games.common.language import _, translatable
from games.feed import addresses, deliveries, notices, signing
from games.feed.audience import ChangeInfo
from games.feed.models import Change, Delivery, Webhook
from games.site import versions
from games.spaces.models import Space

# An experiment is only its owner's, and a user has no webhooks.
TYPES = [kind for kind in Change.Type.values if kind != Change.Type.EXPERIMENT_ENDED]
TEST = "webhook.test"


def create(
    *, by: User, url: str, club: Space | None = None, types: Sequence[str] = (), paused: bool = False
) -> Webhook:
    """It is sent the changes from now on. With no club it is the site's."""
    addresses.check_url(url, of_a_club=club is not None)
    Change.objects.number()
    with transaction.atomic():
        if club:
            # So that it is not closed meanwhile, and two at once cannot pass the limit.
            get_object_or_404(Space.objects.unscoped().select_for_update(no_key=True), pk=club.pk, kind=club.kind)
        check_has_room(club)
        webhook = Webhook.objects.create(
            space_id=club.pk if club else Space.SITE,
            vouched_by=by,
            url=url,
            types=_in_order(types),
            paused=paused,
            secret=signing.new_secret(),
            position=Change.objects.last_position(),
        )
        notices.note(webhook, by, "add_webhook", translatable("Added a webhook to {host}.", host=webhook.host))
    return webhook


def change(
    webhook: Webhook,
    *,
    by: User,
    url: str | None = None,
    types: Sequence[str] | None = None,
    paused: bool | None = None,
) -> Webhook:
    """A new address takes the deliveries that are pending too. New types hold for the changes from now on."""
    if url is not None and url != webhook.url:
        addresses.check_url(url, of_a_club=webhook.is_of_a_club)
    Change.objects.number()
    with transaction.atomic():
        before = _locked(webhook)
        deliveries.make_deliveries(webhook.pk)
        webhook.refresh_from_db()
        webhook.url = before.url if url is None else url
        webhook.types = before.types if types is None else _in_order(types)
        webhook.paused = before.paused if paused is None else paused
        if not webhook.paused:
            webhook.paused_because = ""
        if webhook.url != before.url or (before.paused and not webhook.paused):
            webhook.vouched_by = by
            webhook.forget_failures()
        webhook.save()
        _note_changes(before, webhook, by)
    return webhook


@transaction.atomic
def rotate(webhook: Webhook, *, by: User) -> Webhook:
    """Give it a new secret. For a while the old one signs too, so that its receiver can change over with no gap."""
    signing.rotate(webhook := _locked(webhook))
    text = translatable("Gave the webhook to {host} a new secret.", host=webhook.host)
    notices.note(webhook, by, "rotate_webhook", text)
    return webhook


@transaction.atomic
def send_test(webhook: Webhook) -> Delivery:
    """One that is still waiting gives way to it, so that tests do not pile up."""
    webhook = _locked(webhook)
    if webhook.paused:
        raise ConflictError(_("This webhook is paused. Resume it first."), code="paused")
    _stop_throttling(webhook.pk)
    webhook.deliveries.filter(status=Delivery.Status.PENDING, type=TEST).delete()
    delivery = deliveries.new_delivery(webhook, ChangeInfo(TEST, [str(webhook.pk)], timezone.now()))
    delivery.save()
    return delivery


def send_again(delivery: Delivery) -> Delivery:
    """With the same id and body, and a new round of tries."""
    _queue_again(delivery.webhook_id, Delivery.objects.filter(pk=delivery.pk))
    return get_object_or_404(Delivery, pk=delivery.pk)


def send_failed_again(webhook: Webhook) -> int:
    """How many there were."""
    return _queue_again(webhook.pk, webhook.deliveries.filter(status=Delivery.Status.FAILED))


@transaction.atomic
def remove(webhook: Webhook, *, by: User) -> None:
    # Locked first, or its sender could add a delivery after the others have gone.
    if found := Webhook.objects.locked().filter(pk=webhook.pk).first():
        versions.locked(found).delete()
        notices.note(found, by, "remove_webhook", translatable("Removed the webhook to {host}.", host=found.host))


@transaction.atomic
def remove_all(space: Space) -> None:
    for webhook in Webhook.objects.locked().filter(space=space):
        webhook.delete()


def check_has_room(club: Space | None) -> None:
    most = limits.WEBHOOKS_A_CLUB if club else limits.WEBHOOKS_OF_THE_SITE
    if Webhook.objects.of(club or Space.SITE).count() >= most:
        raise ConflictError(_("There may be {most} webhooks.", most=most), code="too_many_webhooks")


def _locked(webhook: Webhook) -> Webhook:
    return versions.locked(get_object_or_404(Webhook.objects.locked(), pk=webhook.pk))


@transaction.atomic
def _queue_again(webhook_id: int, chosen: QuerySet[Delivery]) -> int:
    _stop_throttling(webhook_id)
    return chosen.update(status=Delivery.Status.PENDING, next_try_at=timezone.now(), failures=0)


def _stop_throttling(webhook_id: int) -> None:
    """Somebody who asks for a try has usually just mended the receiver, and is waiting to see."""
    Webhook.objects.unscoped().filter(pk=webhook_id).update(throttled_until=None)


def _note_changes(before: Webhook, webhook: Webhook, by: User) -> None:
    host = webhook.host
    if (webhook.url, webhook.types) != (before.url, before.types):
        notices.note(webhook, by, "change_webhook", translatable("Edited the webhook to {host}.", host=host))
    if webhook.paused and not before.paused:
        notices.note(webhook, by, "change_webhook", translatable("Paused the webhook to {host}.", host=host))
    elif before.paused and not webhook.paused:
        notices.note(webhook, by, "change_webhook", translatable("Resumed the webhook to {host}.", host=host))


def _in_order(types: Sequence[str]) -> list[str]:
    return [kind for kind in TYPES if kind in types]
