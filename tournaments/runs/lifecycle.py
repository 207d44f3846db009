"""A tournament's way from scheduled to ended. Every step is taken with its row locked."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil

from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.dispatch import Signal
from django.utils import timezone

from games.bots.registry import BUILT_IN, slowness_of
from games.common.errors import ConflictError
from games.common.language import Reason, _
from games.feed.models import Change
from games.live import play
from games.players.models import Fault, Player
from games.players.trials import heaviness
from games.rules.registry import GAMES
from games.rules.shuffle import SHUFFLE_VERSION, derive_seed, shuffled_order
from games.site.db.outages import for_each
from games.tables import rereading, store
from games.tables.derived import tallies
from games.tables.models import Rerun, Table
from tournaments.experiments.models import Spending
from tournaments.ratings import reruns, sums
from tournaments.runs import batches, changes, counting, creating, result_queue, unstored
from tournaments.runs.models import Group, Setup, Tournament
from tournaments.scoring.evidence import Evidence
from tournaments.scoring.pairing import PAIRING_VERSION, draw_groups
from tournaments.scoring.totals import Totals

# This makes a batch a fraction of a second's work.
CHOICES_A_BATCH = 12_000
_QUICKER_UNSTORED = 3
# In a benchmark a table has one script, and not six.
_QUICKER_ALONE = 3

# Sent with the `tournament`, in the transaction in which it finishes, fails or is cancelled.
ended = Signal()


def lock(tournament_id: int) -> Tournament:
    return Tournament.objects.unscoped().select_for_update(no_key=True).get(pk=tournament_id)


def versions_now(tournament: Tournament) -> tuple[int, int, int]:
    """Of the rules, the shuffle and the pairing."""
    return GAMES[tournament.variant.game].version, SHUFFLE_VERSION, PAIRING_VERSION


def start_due() -> None:
    due = Tournament.objects.unscoped().filter(status=Tournament.Status.SCHEDULED, starts_at__lte=timezone.now())
    for_each(due.order_by("starts_at").values_list("pk", flat=True), start, on_error=_fail_for)


@transaction.atomic
def start(tournament_id: int) -> None:
    tournament = lock(tournament_id)
    if tournament.status != Tournament.Status.SCHEDULED:  # Another worker was first, or it was cancelled.
        return
    if not creating.keep_private(tournament):
        fail(tournament_id, "One of its bots was made private before it began.")
        return
    latest = Subquery(Player.objects.unscoped().filter(pk=OuterRef("player")).values("version"))
    tournament.entrants.filter(version_named=False).update(version=latest)
    tournament.rules_version, tournament.shuffle_version, tournament.pairing_version = versions_now(tournament)
    tournament.status, tournament.started_at = Tournament.Status.RUNNING, timezone.now()
    _open_stage(tournament, range(tournament.entrants.count()))
    tournament.fingerprint = reruns.fingerprint_of(tournament)
    tournament.save()
    reruns.settle_statistics([tournament.fingerprint])


def add_results(tournament: Tournament, group_id: int, totals: Totals, games: int) -> None:
    """Count games for a running tournament that the caller has locked, and move on if they end a stage."""
    counting.add_to_group(group_id, totals)
    tournament.count_games(games)
    move_on(tournament)


def move_on(tournament: Tournament) -> None:
    """Save a locked tournament that has counted more games. If they end a stage, open the next or finish."""
    plan = tournament.plan()
    if tournament.games_played == plan.games:
        tournament.status, tournament.ended_at = Tournament.Status.FINISHED, timezone.now()
        tournament.marks = None
    elif tournament.games_played == plan.games_through(tournament.stage):
        advancing = plan.stages[tournament.stage - 1].advancing
        groups = tournament.groups.filter(stage=tournament.stage)
        _open_stage(
            tournament, sorted(entrant for each in groups for entrant in _best_first(tournament, each)[:advancing])
        )
    tournament.save()
    if tournament.has_ended:
        announce_the_end(tournament)


@transaction.atomic
def cancel(tournament_id: int) -> Tournament:
    """Stop a tournament. The games that were played stay, and count in its standings."""
    tournament = lock(tournament_id)
    if not tournament.has_ended:
        _stop(tournament, Tournament.Status.CANCELLED)
    elif tournament.status != Tournament.Status.CANCELLED:
        has_failed = tournament.status == Tournament.Status.FAILED
        reason = _("This tournament has failed.") if has_failed else _("This tournament has finished.")
        raise ConflictError(reason, code="tournament_over")
    return tournament


@transaction.atomic
def fail(tournament_id: int, reason: Reason) -> None:
    tournament = lock(tournament_id)
    if not tournament.has_ended:
        _stop(tournament, Tournament.Status.FAILED, reason)


def _fail_for(tournament_id: int, error: Exception) -> None:
    fail(tournament_id, batches.reason_for(error))


def remove(tournament: Tournament) -> int:
    """Remove an ended tournament with all its tables, a few at a time so that others can write meanwhile."""
    if not tournament.has_ended:
        raise ConflictError(_("Cancel this tournament first."), code="tournament_not_over")
    removed = remove_games(tournament.pk)
    with transaction.atomic():
        if not (stored := Tournament.objects.unscoped().select_for_update().filter(pk=tournament.pk).first()):
            return removed  # Somebody else was removing it too.
        sums.take_away(tournament.pk)
        unstored.settle([stored.fingerprint])
        Spending.keep(tournament.created_by_id, tournament)
        Fault.objects.filter(tournament_id=tournament.pk).delete()
        changes.note(Change.Type.TOURNAMENT_REMOVED, Tournament.objects.unscoped().filter(pk=tournament.pk))
        Rerun.objects.filter(pk=tournament.pk).delete()
        tournament.delete()
        reruns.settle_statistics([stored.fingerprint])
    return removed


def remove_games(tournament_id: int) -> int:
    """A few in each transaction. Gives how many."""
    steps = rereading.whole_blocks(Table.objects.unscoped().filter(tournament_id=tournament_id))
    return sum(store.remove(Table.objects.unscoped().filter(pk__in=[table.pk for table in each])) for each in steps)


@transaction.atomic
def note_games_removed(tournament_id: int) -> None:
    tournament = Tournament.objects.unscoped().filter(pk=tournament_id)
    tournament.update(games_removed=True)
    changes.note_changed(tournament)
    unstored.settle(fingerprints := list(tournament.values_list("fingerprint", flat=True)))
    reruns.settle_statistics(fingerprints)


def _stop(tournament: Tournament, status: Tournament.Status, failure: Reason = "") -> None:
    result_queue.close(tournament, counting.add_queued)
    tournament.failure = failure
    tournament.status, tournament.ended_at, tournament.marks = status, timezone.now(), None
    tournament.save()
    # The seed is public from now on, so no table may play on with it.
    for table in (
        Table.objects.unscoped()
        .filter(status__in=Table.LIVE)
        .select_for_update(no_key=True)
        .filter(tournament_id=tournament.pk)
    ):
        play.call_off(table)
    announce_the_end(tournament)
    tallies.add_queued(tournament.pk)


def announce_the_end(tournament: Tournament) -> None:
    Change.objects.note(Change.Type.TOURNAMENT_ENDED, [tournament.pk], space_id=tournament.space_id)
    ended.send(Tournament, tournament=tournament)
    sums.add([tournament.pk])
    tournament.refresh_from_db(fields=["summed", "fingerprint"])
    unstored.settle([tournament.fingerprint])


def _open_stage(tournament: Tournament, entrants: Sequence[int]) -> None:
    plan, rules = tournament.plan(), tournament.variant.rules
    stage, first_game = plan.stages[tournament.stage], plan.games_through(tournament.stage) + 1
    tournament.stage += 1
    has_scripts = tournament.entrants.filter(player__kind=Player.Kind.SCRIPT).exists()
    choices = CHOICES_A_BATCH * (1 if tournament.keep == Setup.Keep.GAMES or has_scripts else _QUICKER_UNSTORED)
    choices //= slowness_of(map(BUILT_IN.get, tournament.entrants.values_list("player__slug", flat=True)))
    choices //= heaviness(rules.game, [each.entry for each in tournament.entrants.select_related("player")])
    drawn = draw_groups(entrants, stage, derive_seed(tournament.seed, "stage", tournament.stage, "draw"))
    for number, (members, size) in enumerate(zip(drawn, stage.table_sizes, strict=True), 1):
        group = tournament.groups.create(
            stage=tournament.stage, number=number, members=members, table_size=size, first_game=first_game
        )
        first_game += plan.blocks_a_group * size
        step = max(1, choices // (size * GAMES[rules.game].usual_choices(rules, size))) if tournament.duplicate else 1
        if (alike := group.league(tournament).blocks_alike) > 1:
            step = alike * ceil(_QUICKER_ALONE * step / alike)
        batches.plan(plan.blocks_a_group, step, of=group)


def _best_first(tournament: Tournament, group: Group) -> list[int]:
    """A knockout table's order. A tie goes to mean net, then to mean place, then to a draw from the seed."""
    evidence = Evidence(tournament.variant.rules.stake, [group.results])

    def merit(entrant: int) -> tuple[Fraction, Fraction, int]:
        return (
            evidence.mean(entrant, tournament.measure),
            evidence.mean(entrant, "mean_net"),
            -evidence.own(entrant).places,
        )

    draw = shuffled_order(derive_seed(tournament.seed, "stage", group.stage, "tie", group.number), len(group.members))
    return sorted((group.members[index] for index in draw), key=merit, reverse=True)
