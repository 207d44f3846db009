"""Removing the games of a schedule's older runs. Their standings stay, and go on counting in the ratings."""

from games.site.db.outages import for_each
from tournaments.runs import lifecycle
from tournaments.runs.models import Setup, Tournament
from tournaments.schedules.models import Schedule

_RUNS_AT_ONCE = 100


def remove_old_games() -> None:
    def thin(schedule_id: int) -> None:
        for run_id in _past_keeping(schedule_id, keeping[schedule_id]):
            lifecycle.remove_games(run_id)
            lifecycle.note_games_removed(run_id)

    keeping = {
        key: runs or 0
        for key, runs in Schedule.objects.unscoped().exclude(keep_runs=None).values_list("pk", "keep_runs")
    }
    for_each(keeping, thin)


def _past_keeping(schedule_id: int, kept: int) -> list[int]:
    """A run that has played no game, or has not ended, takes no other's place."""
    with_games = Tournament.objects.unscoped().filter(schedule=schedule_id, keep=Setup.Keep.GAMES, games_removed=False)
    ended = with_games.filter(summed=True, games_played__gt=0).order_by("-pk")
    return list(ended.values_list("pk", flat=True)[kept : kept + _RUNS_AT_ONCE])
