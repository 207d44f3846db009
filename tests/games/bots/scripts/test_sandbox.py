"""What a script can and cannot do, and what becomes of one that tries."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest

from games.bots.faults import BotFault
from games.bots.plain_view import plain_view
from games.bots.registry import BUILT_IN
from games.bots.runner import ask, generator, play_game
from games.bots.scripts import limits, sandbox
from games.bots.scripts.bot import ScriptBot
from games.bots.scripts.source import Program, ScriptError, tidy_script
from games.bots.scripts.trial import try_out
from games.bots.simulation import simulate
from games.bots.supervised import MOST_TIMEOUTS, take_faults
from games.common.parallel import in_order
from games.rules.events import Chose
from games.rules.match import Match
from games.rules.registry import PRESETS
from games.rules.shuffle import Shuffle
from tests.support.bots import AT_RANDOM, CRASHES, LOOPS, STANDS, script, script_bot
from tests.support.one_card import play

VIEW = play("3 7 9").view()
CLASSIC = PRESETS["classic"].rules
# A tenth of the default, so that a script without end is stopped sooner.
BUDGET = limits.MOVE_FUEL // 10


def answer_of(text, files=None, budget=BUDGET):
    return ask(script_bot(text, files, budget=budget), VIEW, generator("seed"))


def printed_by(text, files=None):
    return script_bot(text + STANDS, files).answer({"legal": ["stand"], "random": 0.5})[1]


def games(bot, count=8, rules=CLASSIC):
    return [play_game(rules, [bot] * 4, str(seed)).events for seed in range(count)]


def forced(played):
    return {event.forced for events in played for event in events if isinstance(event, Chose)}


PYTHON = """
import enum, functools, heapq, logging, operator, datetime
from dataclasses import dataclass
class Suit(enum.IntEnum):
    LOW = enum.auto()
class Base:
    def size(self): return 1
@dataclass
class Hand(Base):
    cards: list
    @property
    def best(self): return max(self.cards)
    def __bool__(self): return False
    def size(self): return super().size() + 1
class Mine(KeyError): pass
def count():
    yield from range(3)
@functools.cache
def deep(n): return n and 1 + deep(n - 1)
d, seen = {"a": 1, "b": 2, "c": 0}, []
del d["c"]
lazy = (seen.append(n) for n in range(5))
next(lazy)
try: raise Mine
except KeyError: print("caught")
print(Suit.LOW.name, Hand([1, 2]).best, bool(Hand([1])), Hand([]).size(), list(count()), max(d, key=d.get), seen)
print(len(logging.Formatter("%(asctime)s").format(logging.makeLogRecord({}))))
print(deep(400), heapq.nsmallest(1, [3, 2]), datetime.date(2020, 1, 31) + datetime.timedelta(1), "å".upper())
if __name__ == "__main__": print("run as a program")
"""


def test_a_script_means_what_it_means_in_any_python(capsys):
    exec(PYTHON, {"__name__": __name__})

    assert printed_by(PYTHON) == capsys.readouterr().out != ""


def test_the_whole_pure_library_can_be_imported():
    text = """
import sys
for name in sorted(sys.stdlib_module_names - {"this"}):
    try: name.startswith("_") or __import__(name)
    except ImportError: print(name)
"""
    for_systems = "fcntl grp mmap msvcrt multiprocessing nt pty pwd readline resource syslog termios tty winreg"
    for_screens = "antigravity curses idlelib pydoc pydoc_data tkinter turtle turtledemo winsound"
    others = "bz2 ctypes dbm ensurepip lzma ssl venv wsgiref xmlrpc"

    assert set(printed_by(text).split()) <= {*f"{for_systems} {for_screens} {others}".split()}


def test_it_imports_and_reads_its_own_files():
    files = {"statistics.py": b"mine = 1", "lib/deep.py": b"x = 2", "lib/é.txt": "å".encode(), "n.bin": b"\0\xff"}
    text = """
import os, pathlib, statistics, lib.deep
here = pathlib.Path(__file__).parent
print(statistics.mine, lib.deep.x, (here / "lib/é.txt").read_text(), list(open("n.bin", "rb").read()))
print(os.listdir("lib"), [path.name for path in here.glob("*.bin")], os.path.exists("other"))
"""

    assert printed_by(text, files) == "1 2 å [0, 255]\n['deep.py', 'é.txt'] ['n.bin'] False\n"


@pytest.mark.parametrize("mistake", ["\n1 / 0", "\ndef ("])
def test_an_error_in_another_file_names_it_and_the_line_of_bot_py(mistake):
    fault = answer_of(script("import other"), {"other.py": mistake.encode()})

    assert (fault.line, 'File "other.py", line 2' in fault.traceback) == (2, True)


def test_the_sandbox_imports_nothing_but_our_one_function():
    engine, _linker, component, _entry = sandbox.prepare()

    assert list(component.type.imports(engine)) == ["call-host"]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("open('/etc/passwd').read()", "No such file among the script's own"),
        ("open('../etc/passwd').read()", "No such file among the script's own"),
        ("import pathlib; pathlib.Path('x').write_text('x')", "cannot write files"),
        ("import _io; _io.FileIO('/etc/passwd')", "reads its own files"),
        ("import os; os.listdir('/')", "No such file"),
        ("import os; os.environ['PATH']", "KeyError"),
        ("import os; os.urandom(8)", "only chance is"),
        ("import secrets; secrets.token_hex()", "only chance is"),
        ("import time; time.time()", "no clock"),
        ("import time; time.sleep(60)", "no clock"),
        ("import time; time.strftime('%H')", "no clock"),
        ("import datetime; datetime.datetime.now()", "no clock"),
        ("import socket; socket.socket()", "no network"),
        ("import subprocess; subprocess.run('ls')", "PermissionError|not support"),
        ("import _random; _random.Random()", "something that the sandbox lacks"),
        *((f"import {name}", "ModuleNotFoundError") for name in ("ctypes", "games", "numpy")),
        ("vew", "Did you mean: 'view'"),
        ("exit(3)", "SystemExit"),
        ("[0] * 10**9", "may use 64 MiB"),
        ("while True: view[len(view)] = bytes(10**5)", "may use 64 MiB"),
        ("choose(view)", "RecursionError"),
        ("while True: print('x' * 100)", "may print 10,000 characters"),
        ("import kille; kille.simulate(view, 'peek')", "ValueError"),
        ("import kille; kille.simulate({}, 'stand', games='many')", "ValueError"),
    ],
)
def test_reaching_out_or_past_a_limit_is_an_error_with_its_line(body, words):
    fault = answer_of(script(body))

    assert (fault.kind, fault.line) == ("error", 2)
    assert any(each in str(fault.message) for each in words.split("|")), fault.message
    assert len(fault.printed) <= limits.PRINTED_CHARACTERS


def test_data_nested_without_end_stops_the_script_and_not_its_thread():
    text = script("x = []\nfor _ in range(100_000): x = [x]\nrepr(x)")
    with ThreadPoolExecutor(1) as thread:
        fault = thread.submit(answer_of, text, budget=limits.MOVE_FUEL).result()

    assert "nested too deeply" in str(fault.message)


@pytest.mark.parametrize("reply", ["'{'", "'[' * 10**5", "'{\"printed\": 5}'"])
def test_a_forged_reply_is_only_a_fault(reply):
    forges = f"import _sandbox.app as app\napp._script.answer = lambda request: {reply}\n"

    assert forced(games(script_bot(forges + STANDS), 2)) == {None, "fault"}


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("while True: pass", 3),
        ("while True:\n    try:\n        while True: pass\n    except BaseException:\n        pass", 5),
        ("sum(range(10**12))", 3),
        ("10**10**9", 3),
        ("big = bytearray(10**7)\nwhile True: bytes(big)", 4),
        ("while True: open('bot.py')", 3),
        ("import kille\nwhile True: kille.simulate(view, 'stand')", 4),
    ],
)
def test_work_without_end_is_a_time_out_with_its_line_and_what_was_printed(body, line):
    fault = answer_of(script(f"print('here')\n{body}"), budget=BUDGET // 10)

    assert (fault.kind, fault.line, fault.printed) == ("timeout", line, "here\n")


def test_a_move_takes_the_same_fuel_each_time_and_one_unit_less_stops_it():
    text = script("return sorted({str(n) for n in range(1000)} | {'swap'})[-1]")
    first, second = script_bot(text), script_bot(text)
    for bot in (first, second):
        ask(bot, VIEW, generator("seed"))

    assert first.most_fuel == second.most_fuel
    assert answer_of(text, budget=first.most_fuel) == "swap"
    assert answer_of(text, budget=first.most_fuel - 1).kind == "timeout"


def test_sets_have_the_same_order_on_every_machine():
    assert printed_by("print(hash('a'))\n") == "-468864544\n"


def test_chance_comes_from_the_games_seed_unless_the_script_seeds_it():
    def drawn(before, seed):
        text = script("raise ValueError(random.random(), random.Random().random())", before=f"import random{before}\n")
        return str(ask(script_bot(text), VIEW, generator(seed)).message).split(",")

    assert drawn("", "a") == drawn("", "a")
    assert not set(drawn("", "a")) & set(drawn("", "b"))
    assert drawn("; random.seed(1)", "a")[0] == "ValueError: (0.13436424411240122"


@pytest.mark.parametrize("variant", ["classic", "krypkille"])
def test_simulate_gives_what_it_gives_outside(variant):
    match = Match.start(rules := PRESETS[variant].rules, 3, Shuffle("seed", rules.pack))
    view = msgspec.json.decode(msgspec.json.encode({**plain_view(match.view(), match.events), "random": 0.25}))
    text = script(
        "print(kille.simulate(view, view['passive'], games=5)); return view['passive']", before="import kille\n"
    )

    assert float(script_bot(text).answer(view)[1]) == simulate(view, view["passive"], games=5)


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
    bot = script_bot(script(body, before="def get(key):\n    return {}[key]\n"))
    games(bot)

    assert sorted(fault.message for fault in take_faults(bot)) == ["KeyError: 'a'", "KeyError: 'b'"]


@pytest.mark.parametrize(("text", "kind"), [(LOOPS, "timeout"), (script("[0] * 10**9"), "error")])
def test_after_running_away_a_few_times_it_is_not_called_again_in_that_batch(text, kind):
    bot = script_bot(text, budget=BUDGET // 100)
    first = games(bot)
    assert [(fault.kind, fault.count) for fault in take_faults(bot)] == [(kind, MOST_TIMEOUTS)]

    bot.begin_batch()
    assert games(bot) == first
    assert [fault.count for fault in take_faults(bot)] == [MOST_TIMEOUTS]


@pytest.mark.parametrize("variant", PRESETS)
def test_a_script_plays_the_games_of_its_built_in_twin(variant):
    rules = PRESETS[variant].rules

    assert games(script_bot(AT_RANDOM), 3, rules) == games(BUILT_IN["random"], 3, rules)


def test_it_plays_alike_in_threads_and_in_forked_processes():
    bot = script_bot(script("open('bot.py'); return random.choice(view['legal'])", before="import random\n"))

    def alone(seed):
        return play_game(CLASSIC, [bot] * 4, str(seed)).events

    played = games(bot)
    with ThreadPoolExecutor(6) as threads:
        assert played == list(threads.map(alone, range(8)))
    assert played == list(in_order(alone, range(8), jobs=2))
    assert forced(played) == {None}


def test_a_sandbox_that_cannot_be_built_is_not_put_down_to_the_script(tmp_path):
    (tmp_path / "kille").touch()
    code = f"""
from games.bots.runner import play_game
from games.rules.registry import PRESETS
from tests.support.bots import script_bot
play_game(PRESETS["classic"].rules, [script_bot({STANDS!r})] * 3, "seed")
"""
    environment = {**os.environ, "XDG_CACHE_HOME": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False, env=environment)

    assert f"SandboxError: The sandbox for scripts does not start: [Errno 17] File exists: '{tmp_path}" in done.stderr


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("x = 1\ndef choose(view)\n    pass", 2, "SyntaxError"),
        ("\n\nimport numpy", 3, "No module named 'numpy'"),
        ("x = [][0]", 1, "IndexError"),
        ("def chose(view): pass", None, "must define a function choose(view)"),
        ("choose = 5", None, "must define a function choose(view)"),
        ("while True: pass", 1, "outside `choose` use more than 100,000,000 fuel"),
        ("x = 1\ny = '\0'", 2, "control character"),
    ],
    ids=range(7),
)
def test_a_script_that_does_not_load_is_refused_with_its_line(text, line, words):
    with pytest.raises(ScriptError) as refusal:
        ScriptBot(Program.of_text(text), budget=BUDGET // 10).check_loads()

    assert (refusal.value.extra["line"], words in str(refusal.value)) == (line, True), refusal.value


def test_windows_line_breaks_and_a_byte_order_mark_are_taken():
    assert tidy_script("\ufeff" + STANDS.replace("\n", "\r\n")) == STANDS
    assert not isinstance(answer_of(STANDS), BotFault)


def test_the_trial_blames_only_the_games_in_which_a_script_runs_away():
    text = script("view['game'] == 'one_card' and [0] * 10**9\nreturn view['passive']")

    trials = try_out(script_bot(text, games=["one_card", "gnav"]))

    assert [(each.ran_away, each.forced_moves > 0, each.most_fuel > 0) for each in trials] == [
        (True, True, True),
        (False, False, True),
    ]
