"""An experiment's batches. They are counted in order, so it stops at the same game as the command would."""

from contextlib import suppress
from typing import Any, NamedTuple

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.signals import pre_delete
from django.utils import timezone

from games.bots.faults import BotFault, has_runaways
from games.bots.supervised import take_fuel
from games.common.errors import ConflictError
from games.common.every import Every
from games.common.language import Reason, _
from games.feed.models import Change
from games.players import faults
from games.players.faults import Author, Occasion
from games.players.models import Fault, Player
from tournaments.comparing.comparison import Comparison, Point, Sums
from tournaments.experiments.designs import design_of
from tournaments.experiments.models import Experiment, Spending
from tournaments.runs import allowance, batches, result_queue
from tournaments.runs.models import Batch
from tournaments.schedules.models import Schedule

# The trace takes a point whenever the games have grown by this much, so it stays short.
_TRACE_GROWTH = 1.1


class _Played(NamedTuple):
    sums: Sums
    faults: dict[Author, list[BotFault]]


class _Result(msgspec.Struct):
    """Of one batch. It is stored, so a field is only ever added, with a default."""

    first_block: int
    sums: dict[str, Any]
    faults: list[tuple[Author, list[BotFault]]]


class ExperimentWork(batches.Work[Experiment, _Played]):
    def running(self) -> QuerySet[Experiment]:
        # Each turn lists them all, so the rest is read only for the one that is played.
        return Experiment.objects.unscoped().filter(status=Experiment.Status.RUNNING).only("owner", "worked_at")

    def play(self, run: Experiment, batch: Batch) -> _Played:
        run.refresh_from_db(fields=["design", "sums", "games_played"])
        design, report = design_of(run), Every(batches.SECONDS_BETWEEN_REPORTS, at_once=not run.games_played)
        comparison = design.comparison(Occasion(experiment_id=run.pk))
        so_far = msgspec.convert(run.sums, comparison.sums_type)

        def on_pause(begun: Sums) -> None:
            if report.is_due():
                self._report(batch, comparison, begun)

        sums, found = comparison.play(batch.span, so_far.lacks_examples, on_pause), dict[Author, list[BotFault]]()
        for pinned in design.pinned:
            found.setdefault(Author(pinned.player_id, pinned.version), []).extend(sums.causes.pop(pinned.name, ()))
        return _Played(sums, found)

    def record(self, run: Experiment, batch: Batch, result: _Played) -> bool:
        queued = _Result(batch.first_block, msgspec.to_builtins(result.sums), list(result.faults.items()))
        return result_queue.add(run, queued, urgent=has_runaways(result.faults.values()))

    @transaction.atomic
    def count(self, run_id: int) -> None:
        experiment = Experiment.objects.unscoped().select_for_update(no_key=True).filter(pk=run_id).first()
        if experiment is None or experiment.has_ended:
            return
        if _add_queued(experiment):
            result_queue.close(experiment, _drop_queued)
            _end(experiment, Experiment.Status.FINISHED)
        self._save(experiment)

    @transaction.atomic
    def _report(self, batch: Batch, comparison: Comparison[Any, Any], begun: Sums) -> None:
        """Charge for a batch that is not done. If it is the next to be counted, show its games, but decide nothing."""
        running = Experiment.objects.unscoped().filter(pk=batch.experiment_id or 0, status=Experiment.Status.RUNNING)
        if (experiment := running.select_for_update(no_key=True).first()) is None:
            return
        sums = msgspec.convert(experiment.sums, comparison.sums_type)
        if sums.games == batch.first_block * comparison.games_a_block:
            sums.add(begun)
            if sums.games > experiment.games_played:
                _show(experiment, comparison, sums)
        experiment.fuel += take_fuel(named.bot for named in comparison.bots)
        self._save(experiment)

    def _save(self, experiment: Experiment) -> None:
        experiment.worked_at = timezone.now()
        experiment.save()
        if reason := allowance.why_it_must_stop(experiment.owner, experiment):
            self.fail(experiment.pk, reason)

    @transaction.atomic
    def fail(self, run_id: int, reason: Reason) -> None:
        if not (experiment := _lock(run_id)).has_ended:
            result_queue.close(experiment, _add_queued)
            experiment.failure = reason
            _end(experiment, Experiment.Status.FAILED)
            experiment.save()


@transaction.atomic
def cancel(experiment_id: int) -> Experiment:
    """Stop an experiment. What it knows so far stays as its result."""
    experiment = _lock(experiment_id)
    if not experiment.has_ended:
        result_queue.close(experiment, _add_queued)
        _end(experiment, Experiment.Status.CANCELLED)
        experiment.save()
    elif experiment.status != Experiment.Status.CANCELLED:
        has_failed = experiment.status == Experiment.Status.FAILED
        reason = _("This experiment has failed.") if has_failed else _("This experiment has finished.")
        raise ConflictError(reason, code="experiment_over")
    return experiment


def remove(experiment: Experiment) -> None:
    """One that is running is stopped first, in a transaction of its own, since a worker may hold one of its batches."""
    with suppress(ConflictError, Experiment.DoesNotExist):
        cancel(experiment.pk)
    Batch.objects.filter(experiment=experiment).delete()
    with transaction.atomic():
        for ended in Experiment.objects.unscoped().select_for_update().filter(pk=experiment.pk):
            Spending.keep(ended.owner_id, ended)
            Fault.objects.filter(experiment_id=ended.pk).delete()
            ended.delete()


def _lock(experiment_id: int) -> Experiment:
    return Experiment.objects.unscoped().select_for_update(no_key=True).get(pk=experiment_id)


def _show(experiment: Experiment, comparison: Comparison[Any, Any], sums: Sums) -> None:
    # The example games stay in the sums alone, so that a list of experiments need not read them.
    experiment.result = {**msgspec.to_builtins(comparison.result(sums)), "examples": []}
    experiment.games_played = sums.games


def _add_queued(experiment: Experiment) -> bool:
    """Says whether the experiment has its answer. The caller has locked it, and saves it."""
    if not (results := result_queue.take(experiment, _Result)):
        return False
    comparison: Comparison[Any, Any] = design_of(experiment).comparison()
    sums, over = msgspec.convert(experiment.sums, comparison.sums_type), False
    for result in results:
        faults.record(dict(result.faults), Occasion(experiment_id=experiment.pk, experimenter_id=experiment.owner_id))
        experiment.fuel += result.sums["fuel"]
        experiment.waiting[str(result.first_block)] = result.sums
        while not over and (more := experiment.waiting.pop(str(sums.games // comparison.games_a_block), None)):
            sums.add(msgspec.convert(more, comparison.sums_type))
            over = comparison.is_over(sums)
            if over or not experiment.trace or sums.games >= _TRACE_GROWTH * Point(*experiment.trace[-1]).games:
                experiment.trace.append(comparison.point(sums))
        if over:
            break
    experiment.sums = msgspec.to_builtins(sums)
    if over or sums.games > experiment.games_played:
        _show(experiment, comparison, sums)
    return over


def _drop_queued(experiment: Experiment) -> None:
    result_queue.take(experiment, _Result)


def _end(experiment: Experiment, status: Experiment.Status) -> None:
    experiment.status, experiment.ended_at, experiment.waiting = status, timezone.now(), {}
    Change.objects.note(Change.Type.EXPERIMENT_ENDED, [experiment.pk], space_id=experiment.owner.space.pk)


def register() -> None:
    pre_delete.connect(_refuse_if_awaited, Player)


def _refuse_if_awaited(instance: Player, **_signal: object) -> None:
    """Schedules and experiments name their bots in JSON, where no foreign key keeps a bot from being removed."""
    for schedule in Schedule.objects.unscoped().only("lineup"):
        if instance.pk in schedule.player_ids:
            raise ConflictError(
                _("{name} is entered in schedule {number}.", name=instance.name, number=schedule.pk),
                code="player_in_use",
            )
    running = Experiment.objects.unscoped().filter(status=Experiment.Status.RUNNING).only("design")
    if any(bot.player_id == instance.pk for each in running for bot in design_of(each).pinned):
        raise ConflictError(
            _("{name} is playing in an experiment. Try again later.", name=instance.name), code="player_in_use"
        )
