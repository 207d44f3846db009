"""Starting an experiment, within its owner's daily allowance of games."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from games.accounts import permissions
from games.players.models import Entry
from games.rules.registry import game_of
from games.variants.models import Variant
from games.variants.variants import with_options
from tournaments.comparing.comparison import Comparison, has_scripts
from tournaments.comparing.of_bots import DEFAULT_MARGIN, default_max_games
from tournaments.experiments.designs import BotsDesign, Design, Pinned, RulesDesign
from tournaments.experiments.models import Experiment
from tournaments.runs import allowance, batches


def compare_bots(
    owner: User,
    *,
    a: Entry,
    b: Entry,
    variant: Variant,
    field: Sequence[Entry] = (),
    rules: Mapping[str, object] | None = None,
    table_size: int | None = None,
    margin: float = DEFAULT_MARGIN,
    max_games: int | None = None,
    games: int | None = None,
    seed: str = "",
    handed_in: bool = False,
) -> Experiment:
    """With neither `games` nor `max_games`, the limit is the usual one or else what is left of the allowance.

    `handed_in` says that `a` and `b` are entries which the owner may read as an organiser, and so may be private.
    """
    if not handed_in:
        _check_may_use(owner, a=[a], b=[b])
    _check_may_use(owner, field=field)
    design = BotsDesign(
        **_common(variant, rules, seed),
        a=Pinned.of(a),
        b=Pinned.of(b),
        field=list(map(Pinned.of, field)),
        table_size=game_of(with_options(variant.rules, rules or {})).usual_table_size
        if table_size is None
        else table_size,
        margin=margin,
        max_games=max_games,
        games=games,
    )
    is_limited = games is not None or max_games is not None
    if not is_limited and (left := allowance.games_left(owner)) is not None:
        comparison = design.comparison()
        design.max_games = min(default_max_games(comparison.bots), max(1, left // _weight(comparison)))
    return _start(owner, design, open_ended=games is None, must_fit=is_limited)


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


def _check_may_use(owner: User, **by_field: Sequence[Entry]) -> None:
    for field, entries in by_field.items():
        for entry in entries:
            permissions.check_may_use(owner, entry.player, field=field)


def _common(variant: Variant, rules: Mapping[str, object] | None, seed: str) -> dict[str, Any]:
    played_by = with_options(variant.rules, rules or {})
    return {
        "variant": variant.slug,
        "game": variant.game,
        "rules": played_by.options,
        "overrides": {name: played_by.every_option[name] for name in rules or ()},
        "seed": seed or secrets.token_hex(4),
    }


def _start(owner: User, design: Design, *, open_ended: bool = False, must_fit: bool = True) -> Experiment:
    """Unless all its games `must_fit` in what is left of the allowance, it is enough that some do."""
    comparison, stored = design.comparison(), msgspec.to_builtins(design)
    with transaction.atomic():
        allowance.claim(owner, comparison.most_games if must_fit else comparison.games_a_block, _weight(comparison))
        experiment = owner.experiments.create(
            kind=stored["kind"],
            name=design.name,
            design=stored,
            games=comparison.most_games,
            weight=_weight(comparison),
            open_ended=open_ended,
            status=Experiment.Status.RUNNING,
            started_at=timezone.now(),
        )
        batches.plan(comparison.blocks, comparison.blocks_a_batch, of=experiment)
    return experiment


def _weight(comparison: Comparison[Any, Any]) -> int:
    return allowance.weight_of(comparison.choices_a_game, has_scripts=has_scripts(comparison.bots))
