"""A tournament's way from scheduled to ended. Every step is taken with its row locked."""

from collections.abc import Sequence
from fractions import Fraction

from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.utils import timezone

from games.common.errors import ConflictError, RefusalError
from games.db import bulk
from games.db.outages import for_each
from games.history import store
from games.live import play
from games.models import Player, Table
from games.rules.registry import GAMES
from games.rules.shuffle import derive_seed, shuffled_order
from tournaments.models import Batch, Group, Tournament
from tournaments.scoring.evidence import Evidence
from tournaments.scoring.pairing import draw_groups
from tournaments.scoring.totals import Totals

# This makes a batch a fraction of a second's work.
CHOICES_A_BATCH = 12_000


class _BatchRow(bulk.Row, kw_only=True):
    tournament_id: int
    group_id: int
    first_block: int
    blocks: int
    attempts: int = 0
    error: str = ""


def lock(tournament_id: int) -> Tournament:
    return Tournament.objects.select_for_update(no_key=True).get(pk=tournament_id)


def start_due() -> None:
    due = Tournament.objects.filter(status=Tournament.Status.SCHEDULED, starts_at__lte=timezone.now())
    for_each(due.order_by("starts_at").values_list("pk", flat=True), start, on_fault=fail_for)


@transaction.atomic
def start(tournament_id: int) -> None:
    tournament = lock(tournament_id)
    if tournament.status != Tournament.Status.SCHEDULED:  # Another worker was first, or it was cancelled.
        return
    tournament.entrants.update(version=Subquery(Player.objects.filter(pk=OuterRef("player")).values("version")))
    tournament.status, tournament.started_at = Tournament.Status.RUNNING, timezone.now()
    _open_stage(tournament, range(tournament.entrants.count()))
    tournament.save()


def add_results(tournament: Tournament, group_id: int, totals: Totals, games: int) -> None:
    """Count games for a running tournament that the caller has locked, and move on if they end a stage."""
    group = Group.objects.get(pk=group_id)
    merged = Totals.from_json(group.totals)
    merged.add(totals)
    group.totals = merged.to_json()
    group.save(update_fields=["totals"])

    tournament.games_played += games
    tournament.worked_at = timezone.now()
    plan = tournament.plan()
    if tournament.games_played == plan.games:
        tournament.status, tournament.ended_at = Tournament.Status.FINISHED, timezone.now()
    elif tournament.games_played == plan.games_through(tournament.stage):
        advancing = plan.stages[tournament.stage - 1].advancing
        groups = tournament.groups.filter(stage=tournament.stage)
        _open_stage(
            tournament, sorted(entrant for each in groups for entrant in _best_first(tournament, each)[:advancing])
        )
    tournament.save()


@transaction.atomic
def cancel(tournament_id: int) -> Tournament:
    """Stop a tournament. The games that were played stay, and count in its standings."""
    tournament = lock(tournament_id)
    if not tournament.has_ended:
        _stop(tournament, Tournament.Status.CANCELLED)
    elif tournament.status != Tournament.Status.CANCELLED:
        raise ConflictError(f"This tournament has {tournament.status}.", code="tournament_over")
    return tournament


@transaction.atomic
def fail(tournament_id: int, reason: str) -> None:
    tournament = lock(tournament_id)
    if not tournament.has_ended:
        tournament.failure = reason
        _stop(tournament, Tournament.Status.FAILED)


def fail_for(tournament_id: int, error: Exception) -> None:
    fail(tournament_id, reason_for(error))


def reason_for(error: Exception) -> str:
    """An error in words for an admin."""
    return (str(error) if isinstance(error, RefusalError) else f"{type(error).__name__}: {error}")[:1000]


def sweep() -> None:
    """Drop the batches of tournaments that were stopped.

    Stopping cannot do this: it holds the tournament, while a worker that holds a batch may be waiting for that.
    """
    stopped = Tournament.objects.filter(status__in=[Tournament.Status.CANCELLED, Tournament.Status.FAILED])
    for tournament in stopped.filter(pk__in=Batch.objects.values("tournament")):
        tournament.batches.all().delete()


def remove(tournament: Tournament) -> int:
    """Remove an ended tournament with all its tables, a few at a time so that others can write meanwhile."""
    if not tournament.has_ended:
        raise ConflictError("Cancel this tournament first.", code="tournament_not_over")
    removed = 0
    for tables in store.chunks(Table.objects.filter(tournament_id=tournament.pk).only("pk")):
        removed += store.remove(Table.objects.filter(pk__in=[table.pk for table in tables]))
    tournament.delete()
    return removed


def _stop(tournament: Tournament, status: Tournament.Status) -> None:
    tournament.status, tournament.ended_at = status, timezone.now()
    tournament.save()
    # The seed is public from now on, so no table may play on with it.
    for table in Table.objects.live().select_for_update(no_key=True).filter(tournament_id=tournament.pk):
        play.call_off(table)


def _open_stage(tournament: Tournament, entrants: Sequence[int]) -> None:
    plan, rules = tournament.plan(), tournament.variant.rules
    stage, first_game = plan.stages[tournament.stage], plan.games_through(tournament.stage) + 1
    tournament.stage += 1
    drawn = draw_groups(entrants, stage, derive_seed(tournament.seed, "stage", tournament.stage, "draw"))
    for number, (members, size) in enumerate(zip(drawn, stage.table_sizes, strict=True), 1):
        group = tournament.groups.create(
            stage=tournament.stage, number=number, members=members, table_size=size, first_game=first_game
        )
        first_game += plan.blocks_a_group * size
        step = (
            max(1, CHOICES_A_BATCH // (size * GAMES[rules.game].usual_choices(rules, size)))
            if tournament.duplicate
            else 1
        )
        rows = [
            _BatchRow(
                tournament_id=tournament.pk,
                group_id=group.pk,
                first_block=first,
                blocks=min(step, plan.blocks_a_group - first),
            )
            for first in range(0, plan.blocks_a_group, step)
        ]
        bulk.insert(Batch, rows)


def _best_first(tournament: Tournament, group: Group) -> list[int]:
    """A knockout table's order. A tie goes to mean net, then to mean place, then to a draw from the seed."""
    evidence = Evidence(tournament.variant.rules.stake)
    evidence.add(group.table_size, Totals.from_json(group.totals), range(max(group.members) + 1))

    def merit(entrant: int) -> tuple[Fraction, Fraction, int]:
        return evidence.mean(entrant, tournament.measure), evidence.mean(entrant, "mean_net"), -evidence.places[entrant]

    draw = shuffled_order(derive_seed(tournament.seed, "stage", group.stage, "tie", group.number), len(group.members))
    return sorted((group.members[index] for index in draw), key=merit, reverse=True)
