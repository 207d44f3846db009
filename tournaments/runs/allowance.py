"""How many games a day a user may have the workers play, in experiments and seasons' rounds together."""

from datetime import UTC, datetime, timedelta
from math import ceil
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import BigIntegerField, Case, F, Q, QuerySet, Sum, When
from django.db.models.functions import Cast, Greatest
from django.utils import timezone

from games.accounts import permissions
from games.common.errors import BusyError
from games.common.language import Reason, gettext_noop, together, translatable
from tournaments.experiments.models import Experiment, Spending
from tournaments.runs.models import FUEL_A_GAME, Run, Tournament

MOST_RUNNING = 10
# No preset has longer games than this. One that an option makes longer counts as several.
_CHOICES_A_GAME = 256
_SCRIPT_WEIGHT = 5
# By whether it is a round, and whether its games count as several.
_TOO_MANY = {
    (False, False): gettext_noop(
        "This experiment may play {games:,} games, and {user} has {left:,} left of the {allowance:,} a day."
    ),
    (False, True): gettext_noop(
        "This experiment may play {games:,} games, so slow that each counts as {weight}, and {user} has {left:,} left "
        "of the {allowance:,} a day."
    ),
    (True, False): gettext_noop(
        "This round may play {games:,} games, and {user} has {left:,} left of the {allowance:,} a day."
    ),
    (True, True): gettext_noop(
        "This round may play {games:,} games, so slow that each counts as {weight}, and {user} has {left:,} left of "
        "the {allowance:,} a day."
    ),
}


def weight_of(choices_a_game: int, *, has_scripts: bool) -> int:
    """How many games of the allowance one game takes."""
    return ceil(choices_a_game / _CHOICES_A_GAME) * (_SCRIPT_WEIGHT if has_scripts else 1)


def games_left(user: User) -> int | None:
    """Of today's allowance, or None if the user has no limit. Games that are sure to be played count already."""
    return max(0, _balance(user)) if permissions.has_an_allowance(user) else None


def why_it_must_stop(user: User | None, run: Experiment | Tournament) -> Reason:
    """Empty unless the run has used more than was set aside for it, and than its user has left."""
    is_open_ended = isinstance(run, Experiment) and run.open_ended
    is_over = is_open_ended or 0 < run.games * run.weight * FUEL_A_GAME < run.fuel
    if is_over and user and permissions.has_an_allowance(user) and _balance(user, run.created_at) < 0:
        return translatable("The daily allowance of {user} is used up.", user=user.username)
    return ""


def _balance(user: User, since: datetime | None = None) -> int:
    """A run counts on the day that it was made."""
    midnight, is_unended = _midnight_before(since or timezone.now()), Q(status__in=Run.UNENDED)
    experiments, rounds = (runs.filter(created_at__gte=midnight) for runs in _runs_of(user))
    used = _cost(experiments, in_full=is_unended & Q(open_ended=False)) + _cost(rounds, in_full=is_unended)
    used += Spending.objects.filter(user=user, at__gte=midnight).aggregate(games=Sum("games", default=0))["games"]
    return settings.KILLE_EXPERIMENT_GAMES_A_DAY - int(used)


def _cost(runs: QuerySet[Any], *, in_full: Q) -> int:
    """Each counts as its games or as its fuel, whichever is more."""
    games = Case(When(in_full, then=F("games")), default=F("games_played"))
    by_games, by_fuel = Cast(games, BigIntegerField()) * F("weight"), F("fuel") / FUEL_A_GAME
    cost = Sum(Greatest(by_games, by_fuel, output_field=BigIntegerField()), default=0)
    return int(runs.aggregate(cost=cost)["cost"])


def claim(user: User, games: int, weight: int, *, is_a_round: bool = False) -> None:
    """Refuse a run that there is no room for. The caller makes it in this transaction."""
    # One at a time for each user, or two could both find room.
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    if (left := games_left(user)) is None:
        return
    if games * weight > left:
        now, allowance = timezone.now(), settings.KILLE_EXPERIMENT_GAMES_A_DAY
        sentence = _TOO_MANY[is_a_round, weight > 1]
        refused = translatable(sentence, games=games, weight=weight, user=user.username, left=left, allowance=allowance)
        advice = (
            translatable("Ask for fewer.")
            if games * weight > allowance
            else translatable("Ask for fewer, or wait for midnight UTC or for a running one to end.")
        )
        raise BusyError(
            together(refused, advice),
            code="daily_allowance",
            seconds=int((_midnight_before(now) + timedelta(days=1) - now).total_seconds()) + 1,
        )
    if sum(runs.filter(status__in=Run.UNENDED).count() for runs in _runs_of(user)) >= MOST_RUNNING:
        reason = translatable(
            "{user} may have {most} experiments and rounds running. Wait for one, or cancel it.",
            user=user.username,
            most=MOST_RUNNING,
        )
        raise BusyError(reason, seconds=10)


def _runs_of(user: User) -> list[QuerySet[Any]]:
    return [user.experiments.all(), Tournament.objects.unscoped().filter(created_by=user, weight__gt=0)]


def _midnight_before(moment: datetime) -> datetime:
    return moment.astimezone(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
