"""Limits on how often something may be done."""

import logging
import re
import time
from functools import cache
from math import ceil
from typing import Literal

from django.conf import settings
from django.core.cache import caches
from django.db import DatabaseError, transaction
from django.http import HttpRequest
from django.utils.crypto import salted_hmac
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage, RedisStorage, Storage
from limits.strategies import FixedWindowRateLimiter
from rest_framework.throttling import BaseThrottle

from games.common.errors import BusyError
from games.common.language import _, gettext_noop, ngettext
from games.common.limits import REQUESTS_FOR_A_HEAVY_ONE
from games.site.db import locks

logger = logging.getLogger(__name__)

_LEFT_ALONE_SECONDS = 5

Limited = Literal[
    "requests",
    "imports, exports and analyses",
    "sign-ups",
    "failed logins",
    "failed logins from one address",
    "mails",
]

_LIMITS: dict[Limited, str] = {
    "requests": gettext_noop("The limit is {most:,} requests a minute."),
    "imports, exports and analyses": gettext_noop("The limit is {most:,} imports, exports and analyses a minute."),
    "mails": gettext_noop("The limit is {most:,} mails a minute."),
    "sign-ups": gettext_noop("The limit is {most:,} sign-ups a minute."),
    "failed logins": gettext_noop("The limit is {most:,} failed logins a minute."),
    "failed logins from one address": gettext_noop("The limit is {most:,} failed logins from one address a minute."),
}


class _DatabaseStorage(Storage):
    """The library has none for a database. Guesses at a password must add up across processes even without Redis."""

    base_exceptions = DatabaseError

    @transaction.atomic
    def incr(self, key: str, expiry: int, amount: int = 1) -> int:
        locks.hold(locks.Lock.RATE_LIMITS)
        used, ends = caches["shared"].get(key, (0, time.time() + expiry))
        caches["shared"].set(key, (used + amount, ends), ends - time.time())
        return int(used + amount)

    def get(self, key: str) -> int:
        return int(caches["shared"].get(key, (0, 0))[0])

    def get_expiry(self, key: str) -> float:
        return float(caches["shared"].get(key, (0, time.time()))[1])

    def clear(self, key: str) -> None:
        caches["shared"].delete(key)

    def reset(self) -> None:
        caches["shared"].clear()

    def check(self) -> bool:
        return True


in_this_process = FixedWindowRateLimiter(MemoryStorage())
_in_the_database = FixedWindowRateLimiter(_DatabaseStorage())


class RateLimit:
    """So many of something in a minute, counted from the first of them. It is kept in the database."""

    limiter = _in_the_database

    def __init__(self, what: Limited, who: str, most: int) -> None:
        self.what, self._item = what, RateLimitItemPerMinute(most, namespace="kille")
        # Salted, since several services may share one Redis.
        self._key = salted_hmac("rate", f"{what}/{who}".encode(errors="replace")).hexdigest()

    def check(self) -> None:
        if not self.limiter.test(self._item, self._key):
            raise self._refusal()

    def spend(self) -> None:
        if not self.limiter.hit(self._item, self._key):
            raise self._refusal()

    def clear(self) -> None:
        self.limiter.clear(self._item, self._key)

    def _refusal(self) -> BusyError:
        seconds = max(1, ceil(self.limiter.get_window_stats(self._item, self._key).reset_time - time.time()))
        limit = _(_LIMITS[self.what], most=self._item.amount)
        advice = ngettext("Try again in {count} second.", "Try again in {count} seconds.", seconds)
        return BusyError(f"{limit} {advice}", seconds=seconds)


class RequestLimit(RateLimit):
    """Kept in the broker's Redis, or else by each process. No request may fail or wait long because Redis is down."""

    _redis_failed_at = float("-inf")

    def spend(self) -> None:
        url = settings.CELERY_BROKER_URL
        if url.startswith(("redis://", "rediss://")) and time.monotonic() - self._redis_failed_at > _LEFT_ALONE_SECONDS:
            try:
                self.limiter = _in_redis(url)
                return super().spend()
            except BusyError:
                raise
            except Exception as error:  # Celery takes some options in an address that this client does not.
                RequestLimit._redis_failed_at = time.monotonic()
                logger.warning("Redis does not answer (%s); each process counts for itself", type(error).__name__)
        self.limiter = in_this_process
        return super().spend()


@cache
def _in_redis(url: str) -> FixedWindowRateLimiter:
    url = re.sub(r"(?<=ssl_cert_reqs=)CERT_(\w+)", lambda found: found[1].lower(), url)
    return FixedWindowRateLimiter(RedisStorage(url, socket_timeout=0.25, socket_connect_timeout=0.25))


def address_of(request: HttpRequest) -> str:
    return str(BaseThrottle().get_ident(request))  # type: ignore[arg-type]


def caller_of(request: HttpRequest) -> str:
    return f"user {request.user.pk}" if request.user.is_authenticated else address_of(request)


def spend_heavy_request(request: HttpRequest) -> None:
    """Count an import, an export, an analysis or the trial of a script, of which far fewer are allowed."""
    if most := settings.KILLE_REQUESTS_A_MINUTE:
        RequestLimit(
            "imports, exports and analyses", caller_of(request), max(1, most // REQUESTS_FOR_A_HEAVY_ONE)
        ).spend()
