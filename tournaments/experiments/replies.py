"""An experiment, for the API and the pages."""

from collections.abc import Sequence

import msgspec
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from msgspec import Struct

from games.common import language
from games.common.times import Instant
from games.site.replies import reply
from games.site.roles import caller
from tournaments.comparing import of_bots
from tournaments.comparing.of_bots import BotsResult
from tournaments.comparing.of_rules import RulesResult
from tournaments.experiments.designs import design_of
from tournaments.experiments.models import Experiment
from tournaments.runs import delays


class ExperimentInfo(Struct):
    """`games` is the most that it will play. `result` is what the command prints, for the games so far.

    `versions` has the version that each bot plays in, by the name that it was given. `fuel` is what its
    scripts have used. `held_up` says why one that has not ended must wait.
    """

    id: str
    kind: str
    name: str
    status: str
    variant: str
    seed: str
    versions: dict[str, int | None]
    games: int
    games_played: int
    fuel: int
    created_at: Instant
    started_at: Instant | None
    ended_at: Instant | None
    failure: str | None
    held_up: str | None
    result: BotsResult | RulesResult | None


def own_experiment(request: HttpRequest, experiment_id: int) -> Experiment:
    return get_object_or_404(caller(request).experiments, pk=experiment_id)


def experiment_info(experiment: Experiment) -> ExperimentInfo:
    return _info(experiment, delays.held_up(experiment), with_examples=True)


def without_examples(experiments: Sequence[Experiment]) -> list[ExperimentInfo]:
    held_up = delays.of_each(experiments)
    return [_info(each, held_up.get(each.pk), with_examples=False) for each in experiments]


def _info(experiment: Experiment, held_up: str | None, *, with_examples: bool) -> ExperimentInfo:
    design, result = design_of(experiment), experiment.result
    if result and with_examples:
        result = {**result, "examples": experiment.sums.get("examples", [])}
    told: BotsResult | RulesResult | None = msgspec.convert(result, BotsResult | RulesResult | None)
    if isinstance(told, BotsResult) and language.current() != language.ENGLISH:
        told.text = of_bots.text_of(told)
    return reply(
        ExperimentInfo,
        experiment,
        status=str(experiment.status),
        variant=design.variant,
        seed=design.seed,
        versions={bot.name: bot.version for bot in design.pinned},
        failure=str(experiment.failure) or None,
        held_up=held_up,
        result=told,
    )
