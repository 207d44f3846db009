"""Counts by the minute, in the broker's Redis. No request may fail or wait long because that is down."""

import logging
import re
import time
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from django.conf import settings
from django.utils.crypto import salted_hmac

if TYPE_CHECKING:
    from redis import Redis

logger = logging.getLogger(__name__)

_SECONDS_TO_ANSWER = 0.25
_LEFT_ALONE_SECONDS = 5

# When Redis last failed.
_failures = [float("-inf")]


class Counted(NamedTuple):
    used: int
    ends: float


def count(key: str) -> Counted | None:
    """Add one. None if there is no Redis, or it does not answer."""
    url = settings.CELERY_BROKER_URL
    if not url.startswith(("redis://", "rediss://")) or time.monotonic() - _failures[0] < _LEFT_ALONE_SECONDS:
        return None
    # Salted, since several services may share one Redis.
    key = f"kille:rate:{salted_hmac('rate', key).hexdigest()}"
    try:
        together = _client(url).pipeline()
        together.set(key, 0, ex=60, nx=True)
        together.incr(key)
        together.pttl(key)
        _, used, milliseconds = together.execute()
    except Exception as error:  # Celery takes some options in an address that this client does not.
        _failures[0] = time.monotonic()
        logger.warning(
            "Redis does not answer (%s); meanwhile each process counts requests for itself", type(error).__name__
        )
        return None
    return Counted(used, time.time() + milliseconds / 1000)


@cache
def _client(url: str) -> "Redis":
    from redis import Redis  # noqa: PLC0415 - slow to load

    url = re.sub(r"(?<=ssl_cert_reqs=)CERT_(\w+)", lambda found: found[1].lower(), url)
    return Redis.from_url(url, socket_timeout=_SECONDS_TO_ANSWER, socket_connect_timeout=_SECONDS_TO_ANSWER, retry=None)
