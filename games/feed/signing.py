"""A webhook's secrets, and the headers that Standard Webhooks has a message signed with."""

import base64
import hmac
import secrets
from datetime import datetime, timedelta

import msgspec
from django.utils import timezone
from msgspec import Struct

from games.feed.models import Delivery, Webhook

OLD_SECRET_LIFE = timedelta(hours=24)
_MOST_OLD_SECRETS = 5
_PREFIX = "whsec_"


class _OldSecret(Struct):
    secret: str
    until: datetime


def new_secret() -> str:
    return _PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def rotate(webhook: Webhook) -> None:
    """Several old ones may sign, since somebody who loses a new secret rotates again before the receiver has it."""
    old = [*_still_signing(webhook), _OldSecret(webhook.secret, timezone.now() + OLD_SECRET_LIFE)]
    webhook.secret, webhook.old_secrets = new_secret(), msgspec.to_builtins(old[-_MOST_OLD_SECRETS:])
    webhook.save(update_fields=["secret", "old_secrets"])


def old_secret_until(webhook: Webhook) -> datetime | None:
    return max((each.until for each in _still_signing(webhook)), default=None)


def headers_for(delivery: Delivery) -> dict[str, str]:
    webhook, timestamp = delivery.webhook, str(int(timezone.now().timestamp()))
    signed = f"{delivery.message_id}.{timestamp}.{delivery.body}".encode()
    in_use = [webhook.secret, *(each.secret for each in _still_signing(webhook))]
    digests = (hmac.digest(base64.b64decode(each.removeprefix(_PREFIX)), signed, "sha256") for each in in_use)
    return {
        "webhook-id": delivery.message_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": " ".join(f"v1,{base64.b64encode(each).decode()}" for each in digests),
    }


def _still_signing(webhook: Webhook) -> list[_OldSecret]:
    return [each for each in msgspec.convert(webhook.old_secrets, list[_OldSecret]) if each.until > timezone.now()]
