"""Comparisons of built-in bots, played in this process."""

from collections import deque

from games.bots.registry import BUILT_IN
from games.rules.registry import PRESETS
from tournaments.comparing.comparison import NamedBot
from tournaments.comparing.of_bots import BotComparison


def named(bot):
    return NamedBot(bot, BUILT_IN[bot]) if isinstance(bot, str) else NamedBot(type(bot).__name__, bot)


def bots(a, b, *, variant="no-reentry", field=(), seed="seed", **settings):
    rules = PRESETS[variant].rules
    return BotComparison(named(a), named(b), field=list(map(named, field)), rules=rules, seed=seed, **settings)


def finish(comparison, *, jobs=1):
    return comparison.result(deque(comparison.run(jobs=jobs), maxlen=1)[0])
