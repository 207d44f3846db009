"""The link to a game's source. It is only ever shown, and never fetched."""

import re
from urllib.parse import urlsplit

# Browsers drop white space and take a backslash for a slash, so they could find another host in it than we do.
_WEB_ADDRESS = re.compile(r"https?://[^\s\\]+", re.IGNORECASE)


def is_a_link(text: str) -> bool:
    """Not one with a user's name, which can pass for the host and may come with a password."""
    if not (_WEB_ADDRESS.fullmatch(text) and text.isprintable()):
        return False
    try:
        parts = urlsplit(text)
        return bool(parts.hostname) and parts.username is None and parts.port != 0
    except ValueError:
        return False
