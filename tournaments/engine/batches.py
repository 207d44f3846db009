"""Playing batches. A worker claims one with a lease, plays it in memory, and commits it with its results.

The lease only spares double work. That a batch counts once rests on its row, which one commit deletes.
"""

import gc
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from games.bots.runner import play_game
from games.catalog.players import bot_of
from games.db.outages import OUTAGES
from games.history import store
from games.history.store import Played
from games.history.tallies import Tallies
from games.models import Table
from tournaments.engine import blocks, lifecycle
from tournaments.models import Batch, Tournament
from tournaments.scoring.totals import Totals

logger = logging.getLogger(__name__)

MOST_ATTEMPTS = 5
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_STALLED_AFTER = timedelta(seconds=2)


def work(*, only: int | None = None, nudge: Callable[[], object] = lambda: None) -> bool:
    """Play one batch, if any is free, and say whether one was. `nudge` asks for a worker to take the next."""
    batch = claim(only=only)
    if batch is None:
        return False
    nudge()
    try:
        stage = batch.tournament.stage
        with _rarely_collecting():
            tournament = commit(batch, *play(batch))
        if tournament and tournament.stage != stage:
            nudge()
    except OUTAGES:
        # Nothing can be noted without the database. The lease runs out, and the batch is tried again.
        raise
    except Exception as error:
        logger.exception("A batch of tournament %s failed", batch.tournament_id)
        Batch.objects.filter(pk=batch.pk).update(error=lifecycle.reason_for(error), leased_until=None)
    return True


def claim(*, only: int | None = None) -> Batch | None:
    """Lease a batch of the tournament that has waited longest, so that a huge one cannot hold up a small one."""
    waiting = _with_free_batches().order_by(F("worked_at").asc(nulls_first=True), "pk")
    for tournament in (waiting.filter(pk=only) if only else waiting).select_related("variant"):
        with transaction.atomic():
            batch = (
                _free_batches().select_for_update(skip_locked=True).filter(tournament=tournament).order_by("pk").first()
            )
            if batch is None:
                continue
            batch.attempts, batch.leased_until = batch.attempts + 1, _lease_end()
            batch.save(update_fields=["attempts", "leased_until"])
        if batch.attempts > MOST_ATTEMPTS:
            why = batch.error or "its worker died or ran out of time"
            lifecycle.fail(tournament.pk, f"A batch failed {MOST_ATTEMPTS} times: {why}")
            continue
        # Skipped while another worker is committing, which sets it too.
        with transaction.atomic():
            unlocked = Tournament.objects.select_for_update(skip_locked=True, no_key=True).filter(pk=tournament.pk)
            Tournament.objects.filter(pk__in=unlocked.values("pk")).update(worked_at=timezone.now())
        batch.tournament = tournament
        return batch
    return None


def play(batch: Batch) -> tuple[list[Played], Totals]:
    tournament, group = batch.tournament, batch.group
    rules = tournament.variant.rules
    entrants = {
        entrant.number: entrant
        for entrant in tournament.entrants.filter(number__in=group.members).select_related("player")
    }
    bots = {number: bot_of(entrant.player, entrant.version) for number, entrant in entrants.items()}
    sitters = {number: blocks.sitter_of(entrant) for number, entrant in entrants.items()}

    games, totals, renewed = [], Totals(), time.monotonic()
    for block in range(batch.first_block, batch.first_block + batch.blocks):
        tables = []
        for fixture in blocks.fixtures(tournament, group, block):
            match = play_game(
                rules, [bots[entrant] for entrant in fixture.seating], fixture.seed, shuffle_seed=fixture.shuffle_seed
            )
            tables.append((fixture.seating, match.events))
            table = blocks.table_for(tournament, fixture, Table.Status.FINISHED)
            games.append(Played(table, [sitters[entrant] for entrant in fixture.seating], match.events, match.state))
            if time.monotonic() - renewed > settings.KILLE_LEASE_SECONDS / 3:
                Batch.objects.filter(pk=batch.pk).update(leased_until=_lease_end())
                renewed = time.monotonic()
        totals.add_block(tables, progress=blocks.progress_at(tournament, group, block))
    return games, totals


@transaction.atomic
def commit(batch: Batch, games: list[Played], totals: Totals) -> Tournament | None:
    """Store a batch, unless another worker has or its tournament has stopped."""
    deleted, _ = Batch.objects.filter(pk=batch.pk).delete()
    if not deleted:
        return None
    tallies = Tallies()
    store.add(games, tallies)
    # Locked only now, so that workers store their tables side by side.
    tournament = (
        Tournament.objects.select_for_update(no_key=True)
        .filter(pk=batch.tournament_id, status=Tournament.Status.RUNNING)
        .first()
    )
    if tournament is None:
        transaction.set_rollback(True)
        return None
    lifecycle.add_results(tournament, batch.group_id, totals, len(games))
    tallies.save()
    return tournament


def is_stalled() -> bool:
    """Whether batches are free while no worker is at them: the tournament is new, or a nudge was lost."""
    busy = Tournament.objects.filter(
        status=Tournament.Status.RUNNING, duplicate=True, worked_at__gt=timezone.now() - _STALLED_AFTER
    )
    return _with_free_batches().exists() and not busy.exists()


@contextmanager
def _rarely_collecting() -> Iterator[None]:
    """A batch keeps what it makes until it is stored, so searching that for garbage wastes a fifth of its time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def _free_batches() -> QuerySet[Batch]:
    return Batch.objects.filter(Q(leased_until=None) | Q(leased_until__lte=timezone.now()))


def _with_free_batches() -> QuerySet[Tournament]:
    return Tournament.objects.filter(
        Exists(_free_batches().filter(tournament=OuterRef("pk"))), status=Tournament.Status.RUNNING, duplicate=True
    )


def _lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.KILLE_LEASE_SECONDS)
