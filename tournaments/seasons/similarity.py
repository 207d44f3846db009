"""Which of a season's entries are most alike, in their code and in their choices."""

import time
from collections.abc import Sequence
from datetime import timedelta
from hashlib import sha256
from itertools import combinations
from typing import NamedTuple

import numpy as np
from django.core.cache import caches
from msgspec import Struct

from games.bots.fitting import check_fits
from games.bots.scripts.bot import ScriptBot
from games.common.errors import InvalidError
from games.players.bots import bot_of, version_of
from games.players.models import BotVersion
from tournaments.seasons import hand_ins, organising, shared_choices, shared_code
from tournaments.seasons.hand_in_files import files_in
from tournaments.seasons.hand_ins import HandIn, Version
from tournaments.seasons.models import Season
from tournaments.seasons.shared_code import Prints, Stretch

MOST_PAIRS = 500
# After this long a request begins on no more entries, and leaves them to the next.
SECONDS = 15.0
_KEPT = timedelta(days=7)


class AlikePair(Struct):
    """`score` is from 0 to 1: how much of their own code they share, whatever its names, comments and layout.

    `same_choices` is the share of `views` in which they chose alike. It is null if they answered none in common.
    """

    a: str
    b: str
    score: float
    a_version: int
    b_version: int
    same_choices: float | None
    views: int


class AlikePairs(Struct):
    """`pending` counts the entries that there was no time for. They are in no pair yet, so ask again."""

    results: list[AlikePair]
    pending: int


class ShownFile(NamedTuple):
    """One that is not compared as text has no `stretches`, and `is_shared` if the other bot has the very same."""

    path: str
    size: int
    stretches: list[Stretch]
    is_shared: bool


class _Profile(NamedTuple):
    prints: Prints
    choices: list[str]


def most_alike(season: Season, handed_in: Sequence[HandIn]) -> AlikePairs:
    versions, until = [each.shown for each in handed_in if each.shown], time.monotonic() + SECONDS
    size, known, is_first = hand_ins.table_size_of(season), [], True
    for version in versions:
        profile = _kept(key := _key(season, version, size))
        if profile is None and (is_first or time.monotonic() < until):
            profile, is_first = _measured(season, version, size, key), False
        if profile:
            known.append((version, profile))
    return AlikePairs(_pairs(known), len(versions) - len(known))


def side_by_side(season: Season, a: Version, b: Version) -> tuple[AlikePair, list[list[ShownFile]]]:
    size = hand_ins.table_size_of(season)
    keys = [(each, _key(season, each, size)) for each in (a, b)]
    known = [(each, _kept(key) or _measured(season, each, size, key)) for each, key in keys]
    shared = set(np.intersect1d(known[0][1].prints, known[1][1].prints).tolist())
    one, other = (files_in(version_of(each.player, each.number)) for each in (a, b))
    return _pairs(known)[0], [shown(one, shared, list(other.values())), shown(other, shared, list(one.values()))]


def shown(files: dict[str, bytes], shared: set[int], others: Sequence[bytes]) -> list[ShownFile]:
    code = shared_code.code_in(files)
    return [
        *(ShownFile(path, len(files[path]), list(shared_code.marked(code[path], shared)), False) for path in code),
        *(ShownFile(path, len(data), [], data in others) for path, data in files.items() if path not in code),
    ]


def _pairs(known: Sequence[tuple[Version, _Profile]]) -> list[AlikePair]:
    shared, ranked = shared_code.in_common([profile.prints for _version, profile in known]), []
    for (row, (a, of_a)), (column, (b, of_b)) in combinations(enumerate(known), 2):
        score = shared_code.score(shared[row, column], of_a.prints, of_b.prints)
        same, views = shared_choices.agreement(of_a.choices, of_b.choices)
        pair = AlikePair(a.player.slug, b.player.slug, score, a.number, b.number, same, views)
        ranked.append(((score, shared[row, column], same or 0), pair))
    return [pair for _order, pair in sorted(ranked, key=lambda each: each[0], reverse=True)[:MOST_PAIRS]]


def _key(season: Season, version: Version, size: int) -> str:
    """It has all that a profile depends on. A version never changes, but its id may be used again after a restore."""
    saved = BotVersion.objects.filter(player=version.player, version=version.number).values_list("pk", "created_at")
    rules = organising.variant_of(season).rules
    about = (list(saved), rules.game, rules.options, size, season.move_fuel, shared_code.RUN, shared_choices.VIEWS)
    return f"alike:{sha256(repr(about).encode()).hexdigest()}"


def _kept(key: str) -> _Profile | None:
    found = caches["shared"].get(key)
    return _Profile(np.frombuffer(found[0], np.int64), found[1]) if found else None


def _measured(season: Season, version: Version, size: int, key: str) -> _Profile:
    prints = shared_code.prints_of(files_in(version_of(version.player, version.number)))
    profile = _Profile(prints, _choices(season, version, size))
    caches["shared"].set(key, (prints.tobytes(), profile.choices), _KEPT.total_seconds())
    return profile


def _choices(season: Season, version: Version, size: int) -> list[str]:
    """None for a policy or a network that is not for the season's tables."""
    bot, rules = bot_of(version.player, version.number), organising.variant_of(season).rules
    if isinstance(bot, ScriptBot):
        bot.budget = season.move_fuel
    elif rules.game not in bot.games:
        return []
    try:
        check_fits(bot, version.player.slug, rules, size)
    except InvalidError:
        return []
    return shared_choices.choices_of(bot, rules, size)
