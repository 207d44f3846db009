"""Clocks, and the web heartbeats that keep them from running out on a move that was sent in time."""

from datetime import datetime, timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from games import tasks
from games.live import play, web_heartbeats
from games.live.models import WebHeartbeat
from games.tables import store
from games.tables.models import LogEntry
from tests.support.live import open_table


@pytest.fixture
def wait(monkeypatch, db):
    """Lets time pass. The doorkeepers that are given look every second meanwhile."""
    now = timezone.now().replace(microsecond=0)
    monkeypatch.setattr(timezone, "now", lambda: now)

    def wait(seconds, *keepers):
        nonlocal now
        for _ in range(seconds):
            now += timedelta(seconds=1)
            for keeper in keepers:
                keeper.look()

    return wait


@pytest.fixture
def keeper(wait, monkeypatch):
    monkeypatch.setattr(web_heartbeats, "watcher", web_heartbeats.Watcher())
    web_heartbeats.watcher.look()
    return web_heartbeats.watcher


def is_forced(api, table):
    tasks.run_clocks()
    return api.get(table)["seq"] > 3


def seconds_left(api):
    return (datetime.fromisoformat(api.get("turns/")["results"][0]["deadline"]) - timezone.now()).total_seconds()


def test_the_task_makes_the_move_of_a_player_whose_time_is_up(keeper, wait, ada, bo):
    table = open_table(ada, bo, move_seconds=7)

    wait(6, keeper)
    assert not is_forced(ada, table)
    wait(1, keeper)
    assert is_forced(ada, table)


def test_a_clock_waits_for_every_web_process(keeper, wait, ada, bo):
    table, other = open_table(ada, bo, move_seconds=3), web_heartbeats.Watcher()
    wait(2, keeper, other)

    wait(1, keeper)
    assert not is_forced(ada, table)
    other.look()
    assert is_forced(ada, table)


@pytest.mark.parametrize(("arrives_after", "counts"), [(2, True), (3, True), (4, False)])
def test_a_move_is_judged_by_when_it_arrived(keeper, wait, ada, bo, monkeypatch, arrives_after, counts):
    table, make_move = open_table(ada, bo, move_seconds=3), play.make_move

    def after_a_long_wait_for_the_lock(*args, **kwargs):
        wait(8, keeper)
        tasks.run_clocks()
        return make_move(*args, **kwargs)

    monkeypatch.setattr(play, "make_move", after_a_long_wait_for_the_lock)
    wait(arrives_after, keeper)
    ada.post(f"{table}moves/", {"seat": 0, "move": "swap", "after": 3}, expect=200 if counts else 409)


def test_a_clock_does_not_run_while_its_turn_waits_to_be_stored(wait, ada, bo, monkeypatch):
    extend = store.extend

    def behind_another_writer(game):
        extend(game)
        wait(2)

    monkeypatch.setattr(store, "extend", behind_another_writer)
    open_table(ada, bo, move_seconds=3)

    assert seconds_left(ada) == 3


def test_a_move_that_the_service_could_not_take_can_be_sent_again(keeper, wait, ada, bo, monkeypatch):
    table, move = open_table(ada, bo, move_seconds=3), {"seat": 0, "move": "swap", "after": 3}
    wait(2, keeper)
    with monkeypatch.context() as outage:
        outage.setattr(play, "lock", lambda _: (_ for _ in ()).throw(OperationalError()))
        refused = ada.send("POST", f"{table}moves/", move)

    wait(int(refused["Retry-After"]), keeper)
    assert (refused.status_code, is_forced(ada, table)) == (503, False)
    ada.post(f"{table}moves/", move)


def test_a_short_stall_just_before_the_deadline_is_given_back(keeper, wait, ada, bo):
    table = open_table(ada, bo, move_seconds=3)
    wait(1, keeper)

    wait(2)
    keeper.look()
    assert (is_forced(ada, table), seconds_left(ada)) == (False, 2)


def test_the_time_of_an_outage_is_given_back_once(keeper, wait, ada, bo):
    table, other = open_table(ada, bo, move_seconds=600), web_heartbeats.Watcher()
    wait(100, keeper, other)

    wait(3600)
    assert not is_forced(ada, table)
    wait(1, keeper, other)
    assert 500 <= seconds_left(ada) <= 510


def test_a_process_that_has_died_holds_the_clocks_only_for_a_while(keeper, wait, ada, bo):
    table = open_table(ada, bo, move_seconds=3)
    web_heartbeats.Watcher().look()

    wait(15, keeper)
    assert (WebHeartbeat.objects.count(), is_forced(ada, table)) == (1, False)
    wait(8, keeper)
    assert is_forced(ada, table)


def test_a_broken_table_holds_up_no_other(wait, ada, bo):
    broken, sound = open_table(ada, bo), open_table(ada, bo)
    LogEntry.objects.filter(table=ada.get(broken)["id"]).delete()
    wait(60)

    assert [is_forced(ada, table) for table in (broken, sound)] == [False, True]


def test_a_clock_does_not_wait_for_all_of_another_users(wait, ada, bo, monkeypatch):
    for api, count in ((ada, 8), (bo, 1)):
        seats = [api.create("players/", {"name": "Me"})["slug"], "random", "random"]
        for _ in range(count):
            last = api.create("tables/", {"seats": [*seats[:1], None, seats[1]]})["id"]
            wait(1)
    called_off = []
    monkeypatch.setattr(play, "call_off", lambda table: called_off.append(str(table.pk)))
    wait(24 * 3600)

    tasks.run_clocks()
    assert (called_off.index(last), len(called_off)) == (1, 9)
