"""One try to post a delivery to its receiver.

It connects to the very address that was checked, so a name cannot lead somewhere else in between.
"""

import asyncio
import re
import socket
import ssl
import time
from contextlib import suppress
from functools import cache
from ipaddress import ip_address
from typing import TYPE_CHECKING

from django.utils import timezone
from django.utils.http import parse_http_date_safe
from msgspec import Struct

from games.common.language import Reason, translatable
from games.common.text import as_printable
from games.common.times import Instant
from games.feed import addresses, signing
from games.feed.models import Delivery

if TYPE_CHECKING:
    import httpx

# For the whole exchange, so that a receiver cannot keep it going by answering a byte at a time.
SECONDS_TO_ANSWER = 15
# For each of a name's addresses but the last, so that one which is silent leaves time for the next.
_SECONDS_TO_CONNECT = 4
LONGEST_RETRY_AFTER = 24 * 3600


class Try(Struct):
    """`status` is the receiver's HTTP status, or else `error` says why there was none."""

    at: Instant
    seconds: float
    status: int | None = None
    error: Reason | None = None
    # The seconds that the receiver asked us to wait.
    retry_after: float = 0

    @property
    def succeeded(self) -> bool:
        return self.status is not None and 200 <= self.status < 300

    def __str__(self) -> str:
        return str(self.error or f"HTTP {self.status}")


def try_to_send(delivery: Delivery) -> Try:
    """A redirect is not followed, and the reply's body is not read."""
    tried, started = Try(timezone.now(), 0), time.monotonic()
    try:
        response = asyncio.run(_post(delivery))
        tried.status, tried.retry_after = response.status_code, _seconds_in(response.headers.get("retry-after", ""))
    except TimeoutError:
        tried.error = translatable("No answer within {seconds} seconds.", seconds=SECONDS_TO_ANSWER)
    except _NotPublicError:
        tried.error = addresses.not_public(delivery.webhook.host)
    except Exception as failure:  # Whatever is wrong with an address or a receiver belongs in the log.
        tried.error = as_printable(f"{type(failure).__name__}: {failure}"[:300])
    tried.seconds = round(time.monotonic() - started, 3)
    return tried


class _NotPublicError(Exception):
    """A name has no address that a club may connect to."""


async def _post(delivery: Delivery) -> "httpx.Response":
    import httpx  # noqa: PLC0415 - slow to load

    url = httpx.URL(delivery.webhook.url)
    name = url.raw_host.decode()
    headers = {"host": url.netloc.decode(), "content-type": "application/json", "user-agent": "Kille"}

    async def post_to(host: str, *, seconds_to_connect: float | None) -> httpx.Response:
        async with client.stream(
            "POST",
            url.copy_with(host=host),
            headers=headers | signing.headers_for(delivery),
            content=delivery.body,
            timeout=httpx.Timeout(None, connect=seconds_to_connect),
            # The certificate is checked against this name, and not against the address that was found for it.
            extensions={"sni_hostname": name},
        ) as response:
            return response

    async with httpx.AsyncClient(verify=certificates(), trust_env=False) as client, asyncio.timeout(SECONDS_TO_ANSWER):
        # A club's request goes to the very address that was checked. A second look-up could give another.
        *others, last = await _open_to_clubs(name) if delivery.webhook.is_of_a_club else [name]
        for host in others:
            with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return await post_to(host, seconds_to_connect=_SECONDS_TO_CONNECT)
        return await post_to(last, seconds_to_connect=None)


async def _open_to_clubs(name: str) -> list[str]:
    with suppress(socket.gaierror):
        found = await asyncio.get_running_loop().getaddrinfo(name, None, type=socket.SOCK_STREAM)
        if hosts := [str(host) for *_, (host, *_) in found if addresses.is_open_to_clubs(ip_address(host))]:
            return hosts
    raise _NotPublicError


def _seconds_in(retry_after: str) -> float:
    """The header has a number of seconds, or a date."""
    if re.fullmatch("[0-9]+", retry_after):
        return min(float(retry_after), LONGEST_RETRY_AFTER)
    return min(max((parse_http_date_safe(retry_after) or 0) - time.time(), 0), LONGEST_RETRY_AFTER)


@cache
def certificates() -> ssl.SSLContext:
    import httpx  # noqa: PLC0415

    return httpx.create_ssl_context()
