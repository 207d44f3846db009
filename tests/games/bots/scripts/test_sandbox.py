"""What a script cannot do, and what becomes of one that tries."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from games.bots.side_by_side import side_by_side

from games.bots.faults import BotFault
from games.bots.registry import BUILT_IN
from games.bots.runner import ask, generator, play_game, take_turn
from games.bots.scripts import limits
from games.bots.scripts.bot import ScriptBot
from games.bots.scripts.source import ScriptError, can_share_a_sandbox, tidy_script
from games.bots.supervised import MOST_TIMEOUTS, take_faults
from games.common.parallel import in_order
from games.rules.events import Chose
from games.rules.match import Match
from games.rules.registry import PRESETS
from games.rules.shuffle import Shuffle
from tests.support.bots import AT_RANDOM, CRASHES, LOOPS, STANDS, script, threshold_script
from tests.support.one_card import play

VIEW = play("3 7 9").view()
CLASSIC = PRESETS["classic"].rules


def answer_of(text):
    return ask(ScriptBot(text), VIEW, generator("seed"))


def games(bot, count=8, rules=CLASSIC):
    return side_by_side(lambda seed: play_game(rules, [bot] * 4, str(seed)).events, range(count))


def forced(played):
    return {event.forced for events in played for event in events if isinstance(event, Chose)}


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("open('/etc/passwd').read()", "PermissionError"),
        ("import pathlib\npathlib.Path('/tmp/x').write_text('x')", "PermissionError"),
        ("import os\nos.listdir('/')", "PermissionError"),
        ("import os\nos.environ", "not supported"),
        ("import os\nos.getenv('PATH')", "not supported"),
        ("import os\nos.urandom(8)", "not supported"),
        ("import random\nrandom.seed()", "not supported"),
        ("import random\nrandom.Random().random()", "not supported"),
        ("import time\ntime.time()", "not supported"),
        ("import time\ntime.perf_counter()", "not supported"),
        ("import time\ntime.sleep(60)", "not supported"),
        ("import datetime\ndatetime.datetime.now()", "not supported"),
        *((f"import {name}", "ModuleNotFoundError") for name in ("socket", "subprocess", "ctypes", "games", "numpy")),
        ("views", "NameError"),
        ("[0] * 10**9", "may use 32 MiB"),
        ("10**10**9", "may use 32 MiB"),
        ("text = 'a'\nwhile True: text += text", "may use 32 MiB"),
        ("try:\n    [0] * 10**9\nexcept BaseException:\n    return 'swap'", "may use 32 MiB"),
        ("choose(view)", "RecursionError"),
        ("exec('(' * 5000 + ')' * 5000)", "too deeply nested"),
        ("while True: print('x' * 100)", "may print 10,000 bytes"),
    ],
)
def test_reaching_out_or_past_a_limit_is_an_error(body, words):
    fault = answer_of(script(body))

    assert (fault.kind, words in str(fault.message)) == ("error", True), fault.message
    assert len(fault.printed) <= limits.PRINTED_BYTES
    assert answer_of(STANDS) == "stand"


def test_the_clock_that_needs_no_host_stands_still():
    assert (
        answer_of(script("import time\nsum(range(10**5))\nreturn 'swap' if time.process_time() else 'stand'"))
        == "stand"
    )


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "while True:\n    try:\n        while True: pass\n    except BaseException:\n        pass",
        "sum(range(10**12))",
        "while True: 7**10**7",
    ],
)
def test_work_without_end_is_a_time_out(body):
    assert answer_of(script(body)).kind == "timeout"
    assert answer_of(STANDS) == "stand"


def test_an_error_has_its_line_its_traceback_its_printed_text_and_its_view():
    fault = answer_of(CRASHES)

    assert (fault.kind, fault.message, fault.line) == ("error", "ZeroDivisionError: division by zero", 3)
    assert 'File "script", line 3, in choose\n    return 1 / 0\n' in fault.traceback
    assert (fault.printed, fault.view["card"], 0 <= fault.view["random"] < 1) == ("holding 3\n", "3", True)


@pytest.mark.parametrize(
    ("answer", "shown"), [("'peek'", "'peek'"), ("None", "None"), ("5", "5"), ("['swap']", "['swap']")]
)
def test_an_illegal_answer_is_shown_beside_the_legal_ones(answer, shown):
    fault = answer_of(script(f"return {answer}"))

    assert (fault.kind, str(fault.message)) == (
        "illegal",
        f"It answered {shown}, and the legal answers were 'stand', 'swap'.",
    )


def test_a_faults_text_is_short_and_safe_for_a_terminal_and_a_database():
    fault = answer_of(script("print('\\x1b[2J\\0')\nraise ValueError('\\0\\x1b' + 'a' * 10**6)"))

    assert (fault.printed, fault.message[:21], len(fault.traceback) < 2000) == (
        "\\x1b[2J\\x00\n",
        "ValueError: \\x00\\x1ba",
        True,
    )


def test_errors_that_are_raised_by_one_line_for_different_callers_are_distinct():
    body = "if view['seat']:\n    get('a')\nget('b')"
    bot = ScriptBot(script(body, before="def get(key):\n    return {}[key]\n"))
    games(bot)

    assert sorted(fault.message for fault in take_faults(bot)) == ["KeyError: a", "KeyError: b"]


def test_after_a_few_time_outs_it_is_not_called_again():
    bot = ScriptBot(LOOPS)

    assert forced(games(bot, 40)) == {"timeout"}
    assert [(fault.kind, fault.count) for fault in take_faults(bot)] == [("timeout", MOST_TIMEOUTS)]


def test_being_a_little_slow_at_every_move_ends_in_time_outs_too():
    bot = ScriptBot(script("for _ in range(300_000): pass\nreturn view['passive']"))
    bot.seconds_left = bot.seconds_gained = 0

    assert forced(games(bot)) == {None, "timeout"}
    assert bot.is_benched
    assert "on average" in str(take_faults(bot)[0].message)


@pytest.mark.parametrize(
    ("before", "marking"),
    [
        ("seen = []", "found = len(seen); seen.append(1)"),
        ("n = 0", "global n; found = n; n += 1"),
        ("class Box:\n    n = 0", "found = Box.n; Box.n += 1"),
        ("def mark(seen=[]):\n    seen.append(1)\n    return len(seen) - 1", "found = mark()"),
        ("", "found = not (view['ranks'].pop('5', 0) and view['rules'].pop('stake', 0))"),
        ("import random", "first = random.random(); random.seed(1); found = first == random.random(); random.seed(1)"),
        ("import sys", "found = 'x' in sys.argv; sys.argv.append('x')"),
        ("exec('imp' + 'ort decimal')", "found = decimal.getcontext().prec == 5; decimal.getcontext().prec = 5"),
        ("import decimal", "found = decimal.getcontext().prec == 5; decimal.getcontext().prec = 5"),
    ],
)
def test_nothing_is_kept_from_one_move_to_any_other(before, marking):
    """Each script leaves a mark, and stands unless it finds one."""
    bot = ScriptBot(script(f"{marking}\nreturn view['legal'][-1 if found else 0]", before=f"{before}\n"))

    assert games(bot) == games(BUILT_IN["always-stand"])


@pytest.mark.parametrize(
    ("text", "shares"),
    [
        ("import math, random as r  # why\nfrom collections import Counter, deque\n# we import this\n", True),
        ("def f():\n    import json\n", True),
        ("import math, os", False),
        ("import math; import os", False),
        ("from os \\\nimport chdir", False),
        ('x = """\n#"""; import os', False),
        ("f = \uff45\uff58\uff45\uff43", False),
        ("print(id([]))", False),
    ],
)
def test_views_are_batched_only_for_a_script_that_can_leave_nothing_behind(text, shares):
    assert can_share_a_sandbox(text) == shares


@pytest.mark.parametrize("variant", PRESETS)
def test_a_script_plays_the_games_of_its_built_in_twin(variant):
    rules = PRESETS[variant].rules

    assert games(ScriptBot(AT_RANDOM), 3, rules) == games(BUILT_IN["random"], 3, rules)


def test_it_plays_alike_alone_in_batches_in_threads_and_in_forked_processes():
    bot = ScriptBot(script("return random.choice(view['legal'])", before="import random\n"))

    def alone(seed):
        return play_game(CLASSIC, [bot] * 4, str(seed)).events

    batched = games(bot)
    with ThreadPoolExecutor(6) as threads:
        assert batched == list(map(alone, range(8))) == list(threads.map(alone, range(8)))
    assert batched == list(in_order(alone, range(8), jobs=2)) == games(bot)
    assert forced(batched) == {None}


def test_one_views_fault_in_a_batch_is_its_own():
    text = script("print(view['card'])\nassert view['card'] != '5'\nreturn view['passive']")
    bot = ScriptBot(text)

    assert games(bot, 30) == [play_game(CLASSIC, [ScriptBot(text)] * 4, str(seed)).events for seed in range(30)]
    assert [(fault.printed, fault.view["card"]) for fault in take_faults(bot)] == [("5\n", "5")]


def children(pid, word):
    found = subprocess.run(["pgrep", "-P", str(pid), "-f", word], capture_output=True, text=True, check=False)
    return [int(child) for child in found.stdout.split()]


@pytest.mark.parametrize("victim", ["host", "sandbox"])
def test_the_game_goes_on_unchanged_when_a_process_of_the_sandbox_is_killed(victim):
    bot, match, killed = ScriptBot(threshold_script(5)), Match.start(CLASSIC, 4, Shuffle("seed")), 0
    while match.turn:
        assert take_turn(match, bot, generator("seed")) is None
        hosts = children(os.getpid(), "games.bots.scripts.host")
        for pid in hosts if victim == "host" else [each for host in hosts for each in children(host, "monty")]:
            os.kill(pid, signal.SIGKILL)
            killed += 1

    assert killed > 3
    assert match.events == play_game(CLASSIC, [BUILT_IN["threshold-5"]] * 4, "seed").events


def test_a_sandbox_that_cannot_start_is_not_put_down_to_the_script():
    code = f"""
import sys
from games.bots.runner import play_game
from games.bots.scripts.bot import ScriptBot
from games.rules.registry import PRESETS
sys.executable = "/bin/false"
play_game(PRESETS["classic"].rules, [ScriptBot({STANDS!r})] * 3, "seed")
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)

    assert "SandboxError: The sandbox for scripts does not start" in done.stderr


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("x = 1\ndef choose(view)\n    pass", 2, "SyntaxError"),
        ("\n\nimport numpy", 3, "No module named 'numpy'"),
        ("def choose(view):\n    yield 1", 2, "yield"),
        ("x = [][0]", 1, "IndexError"),
        ("def chose(view): pass", None, "must define a function choose(view)"),
        ("choose = 5", None, "must define a function choose(view)"),
        ("while True: pass", None, "outside `choose` take more than 0.25 s"),
        ("x = 1\ny = '\0'", 2, "control character"),
        ("#" * (limits.SCRIPT_BYTES + 1), None, "64 KiB"),
    ],
    ids=range(9),
)
def test_a_script_that_does_not_load_is_refused_with_its_line(text, line, words):
    with pytest.raises(ScriptError) as refusal:
        ScriptBot(tidy_script(text)).check_loads()

    assert (refusal.value.extra["line"], words in str(refusal.value)) == (line, True), refusal.value


def test_windows_line_breaks_and_a_byte_order_mark_are_taken():
    assert tidy_script("\ufeff" + STANDS.replace("\n", "\r\n")) == STANDS
    assert not isinstance(answer_of(STANDS), BotFault)
