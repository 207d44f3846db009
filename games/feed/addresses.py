"""Which addresses a webhook may have, and which of them a club's may connect to."""

from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from django.conf import settings

from games.common.errors import InvalidError
from games.common.language import Message, _, translatable

_LAST_PORT = 65535
_GLOBAL_IPV6 = ip_network("2000::/3")
# These stand for the IPv4 address in their last four bytes: the mapped form, and NAT64's.
_IPV4_IN_IPV6 = tuple(map(ip_network, ("::ffff:0:0/96", "64:ff9b::/96")))
# Some or all versions of Python call these global.
_NOT_PUBLIC = tuple(
    map(
        ip_network,
        (
            "168.63.129.16/32",  # Azure's services to its own machines
            "192.0.0.0/24",  # assigned to protocols
            "192.88.99.0/24",  # relays of 6to4
            "224.0.0.0/4",  # multicast
            "2001::/23",  # assigned to protocols, such as the tunnels of Teredo
            "2002::/16",  # the tunnels of 6to4
            "3fff::/20",  # for documentation
        ),
    )
)


def is_open_to_clubs(address: IPv4Address | IPv6Address) -> bool:
    """Whether it is on the public internet, or in a network that the operator allows."""
    if any(address in network for network in _IPV4_IN_IPV6):
        address = IPv4Address(address.packed[-4:])
    if any(address in network for network in settings.KILLE_WEBHOOK_NETWORKS):
        return True
    if isinstance(address, IPv6Address) and address not in _GLOBAL_IPV6:
        return False
    return address.is_global and not any(address in network for network in _NOT_PUBLIC)


def not_public(host: str) -> Message:
    """The same for a name that is unknown, or the refusal would tell which names there are inside."""
    return translatable("{host} is not found on the public internet, and a club’s webhook must be.", host=host)


def check_url(url: str, *, of_a_club: bool) -> None:
    """A name is not looked up here. It may lead somewhere else by the time of each try, which checks for itself."""
    if not (host := _host_of(url)):
        raise InvalidError(_("Give a whole address that begins with https:// or http://."), code="invalid", field="url")
    with suppress(ValueError):
        if of_a_club and not is_open_to_clubs(ip_address("127.0.0.1" if host == "localhost" else host)):
            raise InvalidError(not_public(host), code="private_address", field="url")


def _host_of(url: str) -> str | None:
    import httpx  # noqa: PLC0415 - slow to load

    with suppress(httpx.InvalidURL, ValueError):
        parsed = httpx.URL(url)
        if parsed.scheme in ("http", "https") and parsed.host and " " not in url and (parsed.port or 0) <= _LAST_PORT:
            return urlsplit(url).hostname
    return None
