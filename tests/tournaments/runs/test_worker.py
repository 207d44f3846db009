"""Sharing a worker. Time is made up here: every move of a script, or of a game between bots, takes a set time."""

import time
from collections import Counter
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from games.bots.time_limit import call_within
from games.common import pausing
from games.common.pausing import Pausable
from games.live import heartbeats, play
from games.tables.models import Table
from tests.support.bots import REMEMBERS
from tests.support.tournaments import claim_any, play_all, run, schedule
from tournaments.experiments.models import Experiment
from tournaments.runs import batches, lifecycle, worker
from tournaments.runs.models import Batch, Tournament
from tournaments.runs.results import standings_of
from tournaments.runs.shares import Ledger, Share
from tournaments.runs.worker import Worker

SHORT = {"kind": "bots", "a": "threshold-3", "b": "counter", "variant": "no-reentry", "table_size": 3, "seed": "s"}
LONG = {**SHORT, "games": 100_000}


@pytest.fixture
def moves(monkeypatch):
    """How many have been made. Each takes `moves.seconds`."""

    class Moves:
        count, seconds, now = 0, 0.01, time.monotonic()

    def between_moves(real=pausing.between_moves):
        Moves.count, Moves.now = Moves.count + 1, Moves.now + Moves.seconds
        real()

    monkeypatch.setattr(pausing, "between_moves", between_moves)
    monkeypatch.setattr(time, "monotonic", lambda: Moves.now)
    return Moves


def start(api, body):
    return f"experiments/{api.create('experiments/', body)['id']}/"


def finish(*workers):
    while [each for each in workers if each.take_turn()]:
        pass


def test_turns_change_no_result(ada, moves):
    slug = ada.create("players/", {"name": "Notes", "script": REMEMBERS, "games": ["one_card"]})["slug"]
    rules = {"kind": "rules", "change": {"ante": "per_deal"}, "bots": [slug, "random", "counter"], "seed": "s"}
    bodies = [{**SHORT, "a": slug, "games": 12}, {**rules, "games": 4}, {**SHORT, "games": 90}]
    whole = [start(ada, body) for body in bodies]
    league = run(["random", "counter", "random"], games=12)

    moves.seconds = 0.05
    cut, cut_league = [start(ada, body) for body in bodies], schedule(["random", "counter", "random"], games=12)
    lifecycle.start_due()
    finish(Worker(), Worker())

    def outcome(path):
        return [ada.get(path)[name] for name in ("status", "result", "games_played", "fuel")]

    assert list(map(outcome, cut)) == list(map(outcome, whole))
    assert standings_of(Tournament.objects.unscoped().get(pk=cut_league.pk)) == standings_of(league)


def test_a_script_that_runs_away_is_benched_at_the_same_move_however_it_is_cut(staff, moves):
    slug = staff.create("players/", {"name": "Slow", "script": REMEMBERS, "games": ["one_card"]})["slug"]
    tournaments = [schedule([slug, "random", "counter"], games=9) for _ in range(2)]
    Tournament.objects.unscoped().update(move_fuel=1000)
    lifecycle.start(tournaments[0].pk)
    finish(Worker(turn_seconds=0))
    play_all()

    cut, whole = (standings_of(Tournament.objects.unscoped().get(pk=each.pk)) for each in tournaments)
    assert (cut, max(row.faults for row in cut.results) > 3) == (whole, True)


@pytest.mark.parametrize("seconds_a_move", [0.002, 0.1])
def test_ten_long_jobs_of_one_user_take_half_of_the_time_from_another(ada, bo, moves, seconds_a_move):
    moves.seconds, one = seconds_a_move, Worker()

    def moves_until_done():
        before, path = moves.count, start(bo, {**SHORT, "games": 12 if seconds_a_move > 0.01 else 480})
        while Experiment.objects.unscoped().filter(owner=bo.user, ended_at=None).exists():
            one.take_turn()
        assert bo.get(path)["status"] == "finished"
        return moves.count - before

    quiet = moves_until_done()
    for _ in range(10):
        start(ada, LONG)
        one.take_turn()
    assert 1.5 < moves_until_done() / quiet < 2.5


def test_a_first_result_comes_before_a_batch_is_done_and_never_goes_back(ada, moves):
    moves.seconds, path, one = 0.001, start(ada, LONG), Worker()
    one.take_turn()
    first = ada.get(path)
    assert 0 < first["games_played"] == first["result"]["games"] < 3 * Batch.objects.first().blocks

    Worker(turn_seconds=float("inf")).take_turn()
    assert ada.get(path)["result"] == first["result"]
    assert ada.post(f"{path}cancel/")["result"] == first["result"]


def test_no_move_is_made_after_the_turn_in_which_it_was_cancelled(ada, moves):
    moves.seconds, path, one = 0.3, start(ada, LONG), Worker()
    one.take_turn()
    ada.post(f"{path}cancel/")

    assert (one.take_turn(), moves.count) == (False, 2)


def test_fuel_is_charged_before_a_batch_is_done(ada, moves, settings):
    script = REMEMBERS.replace("notes = []", "notes = [sum(range(600_000))]")
    slug = ada.create("players/", {"name": "Heavy", "script": script, "games": ["one_card"]})["slug"]
    settings.KILLE_EXPERIMENT_GAMES_A_DAY, moves.seconds = 150, 0.1
    path = start(ada, {**SHORT, "a": slug, "games": 30})
    finish(Worker())

    assert (ada.get(path)["failure"], ada.get(path)["games_played"] < 30) == (
        "The daily allowance of ada is used up.",
        True,
    )


def test_in_a_crowd_each_user_has_one_batch_in_hand_and_a_round_one_at_each_worker(db, django_user_model, moves):
    for number in range(6):
        tournament = schedule(["random"] * 3, games=10_000)
        Tournament.objects.unscoped().filter(pk=tournament.pk).update(
            created_by=django_user_model.objects.create(username=f"user{number}"), weight=int(number == 5)
        )
    lifecycle.start_due()
    workers = [Worker(), Worker()]
    for _ in range(8):
        assert all(each.take_turn() for each in workers)

    assert sorted(batches.leased_by_run("tournament").values()) == [1] * 5 + [2]


def test_users_with_several_runs_leave_room_for_one_who_has_none(ada, bo, moves, monkeypatch):
    monkeypatch.setattr(worker, "MOST_HELD", 3)
    one = Worker()
    for _ in range(3):
        start(ada, LONG)
        one.take_turn()
    start(bo, LONG)
    for _ in range(2):
        one.take_turn()

    assert Batch.objects.filter(experiment__owner=bo.user, leased_until__isnull=False).exists()


def test_what_is_held_outlasts_an_outage_and_is_left_to_others_at_the_end(ada, moves, monkeypatch):
    start(ada, LONG)
    demands, looks = batches.demands, []

    def unreliable():
        looks.append(batches.leased_by_run("experiment").total())
        if len(looks) == 2:
            raise OperationalError
        return demands()

    monkeypatch.setattr(batches, "demands", unreliable)
    monkeypatch.setattr(worker.time, "sleep", lambda _seconds: None)
    Worker().work(until=lambda: len(looks) == 4)

    assert looks == [0, 1, 1, 1]
    assert set(Batch.objects.values_list("leased_until", "attempts")) == {(None, 0)}


def test_a_batch_that_is_set_aside_is_not_blamed_again_when_its_worker_dies(ada, moves):
    path = start(ada, {**SHORT, "games": 90})
    for _ in range(2 * batches.MOST_ATTEMPTS):
        Worker().take_turn()
        Batch.objects.update(leased_until=None)
    play_all()

    assert ada.get(path)["status"] == "finished"


def test_a_run_that_waits_says_why(ada):
    path = start(ada, LONG)
    assert ada.get(path)["held_up"] is None
    Experiment.objects.unscoped().update(started_at=timezone.now() - timedelta(seconds=5))
    assert "no worker is running" in ada.get(path)["held_up"]

    heartbeats.note_worker(batches=1)
    assert "waiting for its turn" in ada.all("experiments/")[0]["held_up"]
    ada.client.force_login(ada.user)
    assert "waiting for its turn" in ada.text(f"/{path}")

    claim_any()
    Experiment.objects.unscoped().update(worked_at=timezone.now() - timedelta(minutes=5))
    assert ada.get(path)["held_up"] is None


def test_a_round_and_live_tables_keep_their_part_in_a_crowd():
    ledger, had = Ledger(), Counter()
    shares = [Share("live tables", 0), Share("live tables", 1), Share("rounds", 0)]
    shares += [Share("user", number) for number in range(30)]
    for _ in range(1060):
        had[(share := min(shares, key=ledger.lead)).of] += 1
        ledger.charge(share, 0.2, among=shares)

    assert had == pytest.approx({"live tables": 160, "rounds": 300, "user": 600}, abs=2)


def test_many_live_tables_of_one_user_get_no_more_turns_than_anothers_one(ada, bo, moves, monkeypatch):
    thought_in = Counter()

    def think_for_a_second(table):
        thought_in[table.space_id] += 1
        moves.now += 1
        Table.objects.unscoped().filter(pk=table.pk).update(deadline=timezone.now())
        return table

    monkeypatch.setattr(play, "let_bots_think", think_for_a_second)
    for api in [ada] * 5 + [bo]:
        api.create("tables/", {"seats": ["sampler"] * 3, "variant": "femkortskille"})
    thought_in.clear()
    one = Worker()
    for _ in range(6):
        one.take_turn()

    assert thought_in == {ada.user.space.pk: 3, bo.user.space.pk: 3}


def test_a_script_that_is_given_its_views_again_at_a_live_table_is_paused_too(ada, moves, monkeypatch):
    monkeypatch.setattr(play, "SECONDS_TO_THINK", 0)
    slug = ada.create("players/", {"name": "Notes", "script": REMEMBERS, "games": ["krypkille"]})["slug"]
    table = f"tables/{ada.create('tables/', {'seats': [slug] * 3, 'variant': 'krypkille'})['id']}/"
    moves.seconds, one, longest = 2, Worker(), 0

    while ada.get(table)["seq"] < 20:
        before = moves.count
        assert one.take_turn()
        longest = max(longest, moves.count - before)
    assert (longest, moves.count > 20) == (1, True)


def test_nothing_is_paused_while_a_plug_ins_alarm_is_set(moves):
    moves.seconds = 1

    assert Pausable(lambda: call_within(60, pausing.between_moves)).go_on(0, within_a_block=0)
