"""Starting an experiment, within its owner's daily allowance of games."""

import secrets
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from math import ceil
from typing import Any

import msgspec
from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import BigIntegerField, Case, F, Sum, When
from django.db.models.functions import Cast
from django.utils import timezone

from games.accounts import permissions
from games.catalog.variants import with_options
from games.common.errors import BusyError
from games.models import Entry, Variant
from tournaments.comparing.comparison import Comparison, has_scripts
from tournaments.comparing.of_bots import DEFAULT_MARGIN, DEFAULT_MAX_GAMES, DEFAULT_TABLE_SIZE
from tournaments.engine import batches
from tournaments.experiments.designs import BotsDesign, Design, Pinned, RulesDesign
from tournaments.models import Experiment

# Running experiments and tournaments take turns at the workers, so this bounds one user's share.
MOST_RUNNING = 10
# No preset has longer games than this. One that an option makes longer counts as several.
_CHOICES_A_GAME = 256
_SCRIPT_WEIGHT = 5


def compare_bots(
    owner: User,
    *,
    a: Entry,
    b: Entry,
    variant: Variant,
    field: Sequence[Entry] = (),
    rules: Mapping[str, object] | None = None,
    table_size: int = DEFAULT_TABLE_SIZE,
    margin: float = DEFAULT_MARGIN,
    max_games: int | None = None,
    games: int | None = None,
    seed: str = "",
) -> Experiment:
    """With neither `games` nor `max_games`, the limit is the usual one or else what is left of the allowance."""
    _check_may_use(owner, a=[a], b=[b], field=field)
    design = BotsDesign(
        **_common(variant, rules, seed),
        a=Pinned.of(a),
        b=Pinned.of(b),
        field=list(map(Pinned.of, field)),
        table_size=table_size,
        margin=margin,
        max_games=max_games,
        games=games,
    )
    if games is None and max_games is None and (left := games_left(owner)) is not None:
        design.max_games = min(DEFAULT_MAX_GAMES, max(1, left // _weight(design.comparison())))
    return _start(owner, design)


def compare_rules(
    owner: User,
    *,
    change: Mapping[str, object],
    bots: Sequence[Entry],
    games: int,
    variant: Variant,
    rules: Mapping[str, object] | None = None,
    seed: str = "",
) -> Experiment:
    _check_may_use(owner, bots=bots)
    pinned = list(map(Pinned.of, bots))
    return _start(owner, RulesDesign(**_common(variant, rules, seed), change=dict(change), bots=pinned, games=games))


def games_left(user: User) -> int | None:
    """Of today's allowance, or None if the user has no limit. One that is running counts in full."""
    if not permissions.has_an_allowance(user):
        return None
    midnight = _midnight_before(timezone.now())
    cost = Case(When(status=Experiment.Status.RUNNING, then=F("games")), default=F("games_played"))
    used = user.experiments.filter(created_at__gte=midnight).aggregate(
        used=Sum(Cast(cost, BigIntegerField()) * F("weight"), default=0)
    )["used"]
    return max(0, settings.KILLE_EXPERIMENT_GAMES_A_DAY - int(used))


def _check_may_use(owner: User, **by_field: Sequence[Entry]) -> None:
    for field, entries in by_field.items():
        for entry in entries:
            permissions.check_may_use(owner, entry.player, field=field)


def _common(variant: Variant, rules: Mapping[str, object] | None, seed: str) -> dict[str, Any]:
    options = with_options(variant.rules, rules or {}).options
    return {
        "variant": variant.slug,
        "game": variant.game,
        "rules": options,
        "overrides": {name: options[name] for name in rules or ()},
        "seed": seed or secrets.token_hex(4),
    }


def _start(owner: User, design: Design) -> Experiment:
    comparison, stored = design.comparison(), msgspec.to_builtins(design)
    with transaction.atomic():
        # One at a time for each user, or two could both find room.
        User.objects.select_for_update(no_key=True).get(pk=owner.pk)
        _check_room(owner, comparison.most_games, _weight(comparison))
        experiment = owner.experiments.create(
            kind=stored["kind"],
            name=design.name,
            design=stored,
            games=comparison.most_games,
            weight=_weight(comparison),
            status=Experiment.Status.RUNNING,
            started_at=timezone.now(),
        )
        batches.plan(comparison.blocks, comparison.blocks_a_batch, of=experiment)
    return experiment


def _weight(comparison: Comparison[Any, Any]) -> int:
    length = ceil(comparison.choices_a_game / _CHOICES_A_GAME)
    return length * _SCRIPT_WEIGHT if has_scripts(comparison.bots) else length


def _check_room(owner: User, games: int, weight: int) -> None:
    if (left := games_left(owner)) is None:
        return
    if games * weight > left:
        now, allowance = timezone.now(), settings.KILLE_EXPERIMENT_GAMES_A_DAY
        counted = f", so slow that each counts as {weight}" if weight > 1 else ""
        waiting = "" if games * weight > allowance else ", or wait for midnight UTC or for a running one to end"
        raise BusyError(
            f"This experiment may play {games:,} games{counted}, and you have {left:,} left of your {allowance:,} "
            f"a day. Ask for fewer{waiting}.",
            code="daily_allowance",
            seconds=int((_midnight_before(now) + timedelta(days=1) - now).total_seconds()) + 1,
        )
    if owner.experiments.filter(status=Experiment.Status.RUNNING).count() >= MOST_RUNNING:
        raise BusyError(f"You may have {MOST_RUNNING} experiments running. Wait for one, or cancel it.", seconds=10)


def _midnight_before(moment: datetime) -> datetime:
    return moment.replace(hour=0, minute=0, second=0, microsecond=0)
