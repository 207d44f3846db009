"""The bots that play under a bare slug: our own, and those that installed packages plug in."""

import logging
import re
from collections.abc import Iterable
from functools import cache
from importlib.metadata import entry_points
from typing import Any

from games.bots.bot import Bot
from games.bots.counter import Counter
from games.bots.expert.bot import Expert, FirstExpert
from games.bots.reckoner import Reckoner
from games.bots.sampler.bot import Sampler
from games.bots.simple import AlwaysStand, AlwaysSwap, Creeper, Knocker, RandomBot, Threshold
from games.rules.cards import Card
from games.rules.registry import RELATIVES

logger = logging.getLogger(__name__)

ENTRY_POINT_GROUP = "kille.bots"
_BARE_SLUG = re.compile(r"[a-z0-9][a-z0-9-]{0,59}")
_VERSIONED = re.compile(r"(.+)@([0-9]{1,9})")

BUILT_IN: dict[str, Bot[Any]] = {
    "random": RandomBot(),
    "always-stand": AlwaysStand(),
    "always-swap": AlwaysSwap(),
    **{f"threshold-{card}": Threshold(card) for card in Card if card.isdigit()},
    "counter": Counter(),
    "expert": Expert(),
    "knocker": Knocker(),
    "creeper": Creeper(),
    "reckoner": Reckoner(),
    "sampler": Sampler(),
}

# Kept so that their games can be played again, and those in play at an upgrade can go on.
EARLIER: dict[tuple[str, int | None], Bot[Any]] = {("expert", 1): FirstExpert()}

# For each game, the bot that plays it best.
STRONGEST = {
    "one_card": "expert",
    "five_card": "sampler",
    "krypkille": "sampler",
    **dict.fromkeys(RELATIVES, "reckoner"),
}


def slowness_of(bots: Iterable[Bot[Any] | None]) -> int:
    """How many times as long a game with these may take as one between quick bots. Work is measured out by it."""
    return max((bot.slowness for bot in bots if isinstance(bot, Sampler)), default=1)


def split_version(name: str) -> tuple[str, int | None]:
    """From `slug@2` to the slug and the version. A slug may have an @ of its own, in its owner's name."""
    found = _VERSIONED.fullmatch(name)
    return (found[1], int(found[2])) if found else (name, None)


def installed_bot(slug: str, version: int | None) -> Bot[Any] | None:
    """This version of a bot, or for None the latest."""
    latest = installed_bots().get(slug)
    return latest if latest is None or version in (None, latest.version) else EARLIER.get((slug, version))


@cache
def installed_bots() -> dict[str, Bot[Any]]:
    """Every bot by slug. A plug-in that is broken is logged and left out, so that the service still starts."""
    bots = dict(BUILT_IN)
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        try:
            bots[entry.name] = _checked(entry.name, entry.load()(), taken=entry.name in bots)
        except Exception as error:
            logger.warning("The bot %r (%s) is left out: %s", entry.name, entry.value, error)
    return bots


def _checked(slug: str, bot: object, *, taken: bool) -> Bot[Any]:
    if taken or not _BARE_SLUG.fullmatch(slug):
        raise ValueError("its name must be free, and made of lower-case letters, digits and hyphens")
    if not isinstance(bot, Bot):
        raise TypeError("it is no subclass of games.bots.bot.Bot")
    return bot
