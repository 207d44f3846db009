"""Plug-ins and local classes: their time limit and their faults."""

import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from games.bots.bot import Bot
from games.bots.class_bot import ClassBot, supervised
from games.bots.faults import MOST_CAUSES, FaultLog, error_fault
from games.bots.registry import BUILT_IN
from games.bots.runner import ask, generator, play_game
from games.bots.supervised import MOST_TIMEOUTS, take_faults
from games.rules.events import Chose
from games.rules.registry import PRESETS
from tests.support.bots import Cheats, Raises, Sleeps
from tests.support.one_card import play
from tests.support.servers import wait_until

VIEW = play("3 7 9").view()


class Spins(Sleeps):
    def choose(self, view, rng):
        while True:
            pass


class Swallows(Sleeps):
    def choose(self, view, rng):
        try:
            time.sleep(30)
        except BaseException:
            return view.passive


class Exits(Bot):
    def choose(self, view, rng):
        sys.exit("enough")


def here(function):
    return function()


def in_a_thread(function):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function).result()


@pytest.mark.parametrize("where", [here, in_a_thread])
@pytest.mark.parametrize(
    ("kind", "fault_kind", "words"),
    [
        (Sleeps, "timeout", "time.sleep(30)"),
        (Spins, "timeout", "in choose"),
        (Swallows, "timeout", "time.sleep(30)"),
        (Raises, "error", "raise RuntimeError"),
        (Exits, "error", "SystemExit: enough"),
    ],
)
def test_a_fault_says_where_the_bot_was(where, kind, fault_kind, words):
    handler = signal.getsignal(signal.SIGALRM)

    fault = where(lambda: ask(supervised(kind()), VIEW, generator("seed")))

    assert (fault.kind, words in fault.traceback, fault.view["card"]) == (fault_kind, True, "3")
    assert 0 < fault.line - kind.choose.__code__.co_firstlineno <= 2
    assert "games/bots" not in fault.traceback.replace("tests/games/bots", "")
    assert (signal.getsignal(signal.SIGALRM), signal.getitimer(signal.ITIMER_REAL)) == (handler, (0, 0))


def test_a_bot_has_longer_for_its_first_move_in_a_process():
    bot = Sleeps()

    messages = [str(ask(supervised(bot), VIEW, generator("seed")).message) for _ in range(2)]
    assert [message.split(" s over")[0] for message in messages] == ["It took more than 0.25", "It took more than 0.05"]


def test_a_loop_that_is_given_up_on_does_not_keep_a_core_busy():
    before = set(threading.enumerate())

    assert in_a_thread(lambda: ask(supervised(Spins()), VIEW, generator("seed"))).kind == "timeout"
    wait_until(lambda: set(threading.enumerate()) <= before, "the thread to end")


@pytest.mark.parametrize(
    ("kind", "fault_kind", "forced"),
    [(Raises, "error", "fault"), (Cheats, "illegal", "fault"), (Sleeps, "timeout", "timeout")],
)
def test_the_passive_move_is_made_and_the_fault_is_kept_once(kind, fault_kind, forced):
    bot, rules = supervised(kind()), PRESETS["classic"].rules
    made = [event for event in play_game(rules, [bot] * 5, "seed").events if isinstance(event, Chose)]

    assert {(event.choice in ("stand", "leave"), event.forced) for event in made} == {(True, forced)}
    count = MOST_TIMEOUTS if kind is Sleeps else len(made)
    assert [(fault.kind, fault.count) for fault in take_faults(bot)] == [(fault_kind, count)]
    assert take_faults(bot) == []


def test_only_other_peoples_bots_are_watched():
    assert [slug for slug, bot in BUILT_IN.items() if supervised(bot) is not bot] == []
    assert isinstance(supervised(Raises()), ClassBot)


def test_a_bot_with_ever_new_errors_fills_no_memory_and_all_are_counted():
    faults = list(FaultLog(error_fault("KeyError", "", lines=[line]) for line in range(500)))

    assert (len(faults), sum(fault.count for fault in faults)) == (MOST_CAUSES, 500)
