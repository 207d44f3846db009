"""User names that say nothing of their owners. Classmates see them, and so does whoever is shown a season's table."""

import secrets
from contextlib import suppress
from itertools import count

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction

# Easy to type, and neither a common first name nor an insult.
_WORDS = (
    "acorn", "amber", "aspen", "badger", "birch", "cedar", "clover", "comet", "coral", "delta", "falcon", "fjord",
    "flint", "granite", "harbor", "heron", "juniper", "larch", "lynx", "maple", "marten", "meadow", "orbit", "osprey",
    "otter", "pebble", "pine", "plover", "puffin", "quartz", "spruce", "tundra",
)  # fmt: skip
_TRIES_AT_A_LENGTH = 10


def names_in_use() -> set[str]:
    return set(map(str.casefold, User.objects.values_list("username", flat=True)))


def new_user(reference: str, taken: set[str]) -> User:
    """Called like `otter482`, and with no password."""
    tries = count()
    while True:
        least = 100 * 10 ** (next(tries) // _TRIES_AT_A_LENGTH)
        number = str(least + secrets.randbelow(9 * least))
        name = secrets.choice(_WORDS) + number
        if name not in taken and not (reference and (number in reference or reference in number)):
            # It fails if somebody has just been given that name.
            with suppress(IntegrityError), transaction.atomic():
                return User.objects.create_user(name)
