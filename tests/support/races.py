"""Workers, beat and those who stop, rebuild or publish, each in a thread, on PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

from django.contrib.auth.models import User
from django.db import connection, transaction

from games.privacy import publishing
from games.site.db import locks
from games.spaces.models import Space
from games.stats.models import QueuedCounts
from games.tables.derived import recounting
from games.tables.models import Table
from tests.support.servers import wait_until
from tests.support.spaces import assert_the_counts_are_those_of_the_log
from tests.support.tournaments import claim_any, play_a_batch, played, schedule
from tournaments.runs import batches, lifecycle
from tournaments.runs.models import QueuedResult, Tournament
from tournaments.runs.results import standings_of

FIELD = ["random", "counter", "threshold-5"]
threads = ThreadPoolExecutor(8)


def main():
    lifecycle.CHOICES_A_BATCH = 1
    for race in (
        a_worker_waits_for_no_lock_of_beat_s,
        cancelling_waits_for_a_worker_that_is_committing,
        a_worker_that_commits_during_a_cancel_stores_nothing,
        all_at_once,
    ):
        race()
        assert (QueuedResult.objects.count(), QueuedCounts.objects.count()) == (0, 0), race
        assert_the_counts_are_those_of_the_log()


def started(**settings):
    tournament = schedule(FIELD, **settings)
    lifecycle.start(tournament.pk)
    return tournament


def assert_ended(tournament, status, games):
    tournament.refresh_from_db()
    stored = Table.objects.unscoped().filter(tournament_id=tournament.pk).count()
    counted = {tournament.games_played, stored, *(row.games for row in standings_of(tournament).results)}
    assert (tournament.status, counted) == (status, {games}), (tournament.status, tournament.failure, counted)


@contextmanager
def uncommitted(job):
    """Another thread has done the job, and commits when the block ends."""
    done, may_commit = Event(), Event()

    @transaction.atomic
    def hold():
        job()
        done.set()
        may_commit.wait(60)

    holding = threads.submit(hold)
    try:
        wait_until(lambda: done.is_set() or holding.done(), "the job")
        yield
    finally:
        may_commit.set()
    holding.result()


def blocked(job, *arguments):
    def is_waiting():
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
            )
            return cursor.fetchone()

    future = threads.submit(job, *arguments)
    wait_until(lambda: future.done() or is_waiting(), "it to wait for a lock")
    assert not future.done(), future.result()
    return future


def a_worker_waits_for_no_lock_of_beat_s():
    tournament = started(games=12, seed="free")
    play_a_batch()

    with uncommitted(lambda: (batches.count_queued(), locks.hold(locks.Lock.NUMBERING))):
        assert threads.submit(play_a_batch).result(timeout=30)
    lifecycle.cancel(tournament.pk)
    assert_ended(tournament, "cancelled", 6)


def cancelling_waits_for_a_worker_that_is_committing():
    tournament, claimed = started(games=12, seed="early"), claim_any()

    with uncommitted(lambda: batches.commit(claimed, played(claimed))):
        cancelling = blocked(lifecycle.cancel, tournament.pk)
    cancelling.result()
    assert_ended(tournament, "cancelled", 3)


def a_worker_that_commits_during_a_cancel_stores_nothing():
    tournament, claimed = started(games=12, seed="late"), claim_any()

    with uncommitted(lambda: lifecycle.cancel(tournament.pk)):
        committing = blocked(batches.commit, claimed, played(claimed))
    assert not committing.result()
    assert_ended(tournament, "cancelled", 0)


def all_at_once():
    """Any deadlock is raised here, as an outage."""
    space = User.objects.create(username="ada").space
    tournaments = [started(games=60, seed=seed) for seed in ("twice", "twice", "own")]
    Tournament.objects.unscoped().filter(pk=tournaments[2].pk).update(space=space)
    running = Tournament.objects.unscoped().filter(status="running")

    def work():
        while play_a_batch():
            pass

    def until_the_end(job):
        while running.exists():
            job()
            Event().wait(0.05)

    def publish_and_hide():
        for visibility in (Space.Visibility.PUBLIC, Space.Visibility.PRIVATE):
            publishing.publish(space, visibility, by=space.user)

    def rebuild():
        wait_until(lambda: not running.filter(games_played=0).exists(), "the first counts")
        list(recounting.rebuild())

    jobs = [threads.submit(job) for job in (work, work, work, rebuild)]
    jobs += [
        threads.submit(until_the_end, job) for job in (batches.count_queued, batches.count_queued, publish_and_hide)
    ]
    for job in jobs:
        job.result(timeout=120)
    for tournament in tournaments:
        assert_ended(tournament, "finished", 60)
    assert standings_of(tournaments[0]) == standings_of(tournaments[1])
