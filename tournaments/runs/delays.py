"""Why runs that have not ended are making no progress."""

from collections.abc import Iterable
from datetime import timedelta

from django.utils import timezone

from games.common.language import _
from games.live import heartbeats
from games.site.db.outages import DISK_IS_FULL
from games.upkeep import disk
from tournaments.runs import batches
from tournaments.runs.models import Run, Tournament

# An idle worker begins sooner than this.
_WORTH_TELLING = timedelta(seconds=3)


def held_up(run: Run) -> str | None:
    return of_each([run]).get(run.pk)


def of_each(runs: Iterable[Run]) -> dict[int, str]:
    """By id, for runs of one kind."""
    if not (unended := [run for run in runs if not run.has_ended]):
        return {}
    if disk.is_full():
        return {run.pk: " ".join([_(DISK_IS_FULL), _("It goes on when there is room.")]) for run in unended}
    if not (idle := [run for run in unended if _has_had_no_turn_lately(run)]):
        return {}
    if heartbeats.living_workers().exists():
        reason = _("It is waiting for its turn. The workers are shared between everybody who has games to play.")
    else:
        reason = _("It is waiting, since no worker is running. It goes on when one is back.")
    being_played = batches.leased_by_run(idle[0].BATCH_FIELD)
    return {run.pk: reason for run in idle if not being_played[run.pk]}


def _has_had_no_turn_lately(run: Run) -> bool:
    is_at_live_tables = isinstance(run, Tournament) and not run.duplicate
    since = run.worked_at or run.started_at
    return not is_at_live_tables and since is not None and timezone.now() - since > _WORTH_TELLING
