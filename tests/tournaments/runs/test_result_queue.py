"""Results wait for beat here on either database, as they do on PostgreSQL."""

import subprocess
import sys
from datetime import timedelta

import pytest

from games.bots.registry import installed_bots
from games.players.models import Fault
from games.stats.models import QueuedCounts
from games.tables import store
from games.tables.derived import recounting
from games.tables.models import Table
from tests.support.bots import Raises, Sleeps
from tests.support.service import CHECKOUT, Service, migrated_database
from tests.support.spaces import assert_the_counts_are_those_of_the_log
from tests.support.tournaments import play_a_batch, play_all, run, schedule
from tournaments.runs import batches, lifecycle, result_queue
from tournaments.runs.models import Batch, QueuedResult
from tournaments.runs.results import standings_of

FIELD = ["random", "counter", "threshold-5"]
COMPARISON = {"kind": "bots", "a": "threshold-3", "b": "threshold-6", "seed": "s", "games": 1_000_000}


@pytest.fixture(autouse=True)
def _results_wait(monkeypatch):
    monkeypatch.setattr(result_queue, "patience", lambda: timedelta(hours=1))
    monkeypatch.setattr(lifecycle, "CHOICES_A_BATCH", 1)


def after_batches(count, field=FIELD, **settings):
    """Each has three games."""
    tournament = schedule(field, **settings)
    lifecycle.start_due()
    for _ in range(count):
        assert play_a_batch()
    return tournament


def counted(api, tournament):
    """Its status, and its games by the tournament, the standings and the statistics."""
    found = api.get(f"tournaments/{tournament.pk}/")
    rows = [*api.all(f"tournaments/{tournament.pk}/standings/"), *api.all("stats/players/")]
    return found["status"], {found["games_played"], *(row["games"] for row in rows)}


def test_beat_counts_all_that_is_queued_once(anybody, django_assert_num_queries):
    tournament = after_batches(3, games=30)
    assert counted(anybody, tournament) == ("running", {0})

    batches.count_queued()
    with django_assert_num_queries(1):
        batches.count_queued()
    assert counted(anybody, tournament) == ("running", {9})
    assert (QueuedResult.objects.count(), QueuedCounts.objects.count()) == (0, 0)


@pytest.mark.parametrize("pairing", ["league", "knockout"])
def test_with_no_beat_it_ends_with_the_same_figures(db, monkeypatch, pairing):
    settings = {"games": 27, "table_size": 3, "pairing": pairing}
    queued = run(FIELD * 2, **settings)
    assert_the_counts_are_those_of_the_log()

    monkeypatch.setattr(result_queue, "patience", timedelta)
    assert standings_of(run(FIELD * 2, **settings)) == standings_of(queued)
    assert_the_counts_are_those_of_the_log()


def test_beat_ends_a_run_whose_worker_died_after_its_last_commit(anybody, monkeypatch):
    monkeypatch.setattr(result_queue, "is_due", lambda run: False)
    tournament = after_batches(2, games=6)
    assert (Batch.objects.count(), counted(anybody, tournament)) == (0, ("running", {0}))

    batches.count_queued()
    assert counted(anybody, tournament) == ("finished", {6})


def test_cancelling_counts_what_is_queued(anybody):
    tournament = after_batches(2, games=30)

    lifecycle.cancel(tournament.pk)
    assert counted(anybody, tournament) == ("cancelled", {6})
    assert {row["games"] for row in anybody.all("ratings/")} == {6}


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda: list(recounting.rebuild()),
        lambda: store.remove(Table.objects.unscoped().filter(block=1)),
        lambda: run(FIELD, games=18),
    ],
    ids=["rebuild", "removal", "longer rerun"],
)
def test_counts_that_are_queued_are_neither_lost_nor_added_twice(db, meanwhile):
    after_batches(2, games=12)
    assert QueuedCounts.objects.count() == 2

    meanwhile()
    play_all()
    assert_the_counts_are_those_of_the_log()


def test_a_result_that_cannot_be_counted_fails_only_its_own_run(anybody):
    broken = after_batches(1, games=30)
    QueuedResult.objects.update(result="{}")
    Batch.objects.all().delete()
    whole = after_batches(1, games=30, seed="other")

    batches.count_queued()
    for tournament in (broken, whole):
        tournament.refresh_from_db()
    assert (broken.status, whole.status, whole.games_played) == ("failed", "running", 3)
    assert not QueuedResult.objects.exists()
    assert_the_counts_are_those_of_the_log()


@pytest.mark.parametrize(("bot", "at_once"), [(Raises(), 0), (Sleeps(), 3)])
def test_faults_wait_too_unless_a_bot_ran_away(db, monkeypatch, bot, at_once):
    monkeypatch.setitem(installed_bots(), "always-swap", bot)
    tournament = after_batches(1, ["always-swap", "random", "counter"], games=30)
    tournament.refresh_from_db()
    assert tournament.games_played == at_once

    play_a_batch()
    lifecycle.cancel(tournament.pk)
    assert Fault.objects.get().count > 1


def test_an_experiment_stops_at_the_same_game_however_many_results_are_counted_at_once(ada, monkeypatch):
    until_sure = {"kind": "bots", "a": "always-swap", "b": "threshold-6", "seed": "s"}

    def outcome(batches_at_once):
        path = f"experiments/{ada.create('experiments/', until_sure)['id']}/"
        while (found := ada.get(path))["status"] == "running":
            for _ in range(batches_at_once):
                play_a_batch()
            batches.count_queued()
        return found["status"], found["games_played"], found["result"]

    assert outcome(3) == outcome(1)
    assert not QueuedResult.objects.exists()


def test_a_cancelled_experiment_keeps_what_was_queued(ada):
    path = f"experiments/{ada.create('experiments/', COMPARISON)['id']}/"
    play_a_batch()
    assert ada.get(path)["games_played"] == 0

    cancelled = ada.post(f"{path}cancel/")
    assert cancelled["result"]["games"] == cancelled["games_played"] > 0


def test_races_on_postgresql(tmp_path, postgresql):
    """They need real commits and a connection for each thread, so they have a process and a database of their own."""
    environment = Service(tmp_path, DATABASE_URL=migrated_database(postgresql)).environment
    code = "from tests.support import races; races.main()"
    subprocess.run([sys.executable, "manage.py", "shell", "-v0", "-c", code], env=environment, cwd=CHECKOUT, check=True)
