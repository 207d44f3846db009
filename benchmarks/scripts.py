"""Scripts through the commands that users run, beside built-in bots."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.figures import rates, report
from benchmarks.installation import CHECKOUT, environment, timed
from games.bots.scripts.bot import ScriptBot
from games.bots.scripts.source import Program

PLAIN = """def choose(view):
    if "swap" in view["legal"] and (view["low_harlequin"] or view["rank"] <= view["ranks"]["{card}"]):
        return "swap"
    return view["passive"]
"""
WITH_A_TABLE = f"""TABLE = {[number * 7919 % 1000 for number in range(10_000)]}
def choose(view):
    return "swap" if "swap" in view["legal"] and TABLE[view["rank"] * 400 + 1] < 500 else view["passive"]
"""
# It keeps nearly all the memory that it may.
GREEDY = "NOTES = bytearray(60 << 20)\n" + PLAIN
ROLLS_OUT = """import random
def choose(view):
    pack = list(range(42))
    for _ in range(10_000):
        random.shuffle(pack)
    return min(set(view["legal"]))
"""
PEAK = "import resource, subprocess, sys; subprocess.run(sys.argv[1:]); print(resource.getrusage(-1).ru_maxrss)"


def written(folder: Path, name: str, text: str, count: int) -> str:
    files = [folder / f"{name}{number}.py" for number in range(count)]
    for number, file in enumerate(files):
        file.write_text(text.replace("{card}", str(3 + number % 6)), encoding="utf-8")
    return ",".join(map(str, files))


def beside_built_in(what: str, home: Path, games: int, scripted: list[str], built_in: list[str]) -> None:
    def job(command: list[str]) -> Callable[[], int]:
        def play(count: int = games) -> int:
            timed(home, *command, "--games", count)
            return count

        play(6)
        return play

    found = rates({"scripts": job(scripted), "built in": job(built_in)}, rounds=3, clock=time.perf_counter)
    ours, theirs = found.values()
    report(
        f"Games a second of {what}, against built-in bots", f"{ours / theirs:.2f} ({ours:,.0f} against {theirs:,.0f})"
    )


def peak_memory(what: str, home: Path, bots: str, games: int) -> None:
    command = [sys.executable, "manage.py", "run_tournament", "--bots", bots, "--games", str(games), "--jobs", "1"]
    output = subprocess.check_output(
        [sys.executable, "-c", PEAK, *command], cwd=CHECKOUT, env=environment(home), stderr=subprocess.DEVNULL
    )
    megabytes = int(output.split()[-1]) / (1e6 if sys.platform == "darwin" else 1e3)
    report(f"Peak memory of a process with {what}", f"{megabytes:,.0f} MB", "under 1,000 MB", met=megabytes < 1000)


def fuel_of_a_move() -> tuple[int, float]:
    bot = ScriptBot(Program.of_text(ROLLS_OUT))
    bot.check_loads()
    began = time.process_time()
    bot.answer({"legal": ["stand", "swap"], "random": 0.5})
    return bot.most_fuel, time.process_time() - began


def fuel(folder: Path) -> None:
    """The second build is on another file system where there is one, since those list files in other orders."""
    used, seconds = fuel_of_a_move()
    report("Fuel a second, shuffling", f"{used / seconds:,.0f}")
    with tempfile.TemporaryDirectory(dir="/dev/shm" if Path("/dev/shm").is_dir() else folder) as other:  # noqa: S108
        code = "from benchmarks.scripts import fuel_of_a_move; print(fuel_of_a_move()[0])"
        began, elsewhere = time.perf_counter(), {**os.environ, "XDG_CACHE_HOME": other, "TMPDIR": other}
        again = int(subprocess.check_output([sys.executable, "-c", code], env=elsewhere, stderr=subprocess.DEVNULL))
    report("Building the sandbox", f"{time.perf_counter() - began:.0f} s")
    report("Fuel of one move in two builds", f"{used:,} and {again:,}", "the same", met=used == again)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write, home = partial(written, folder), folder / "home"
        six, table = write("plain", PLAIN, 6), write("table", WITH_A_TABLE, 1)
        alike, rest = ",".join(f"threshold-{card}" for card in range(3, 9)), ",threshold-5" * 5
        league, compare = ["run_tournament", "--bots"], ["compare", "threshold-5"]
        beside_built_in("six plain scripts", home, 2400, [*league, six], [*league, alike])
        beside_built_in("a script with a large table", home, 2400, [*league, table + rest], [*league, "random" + rest])
        beside_built_in("comparing a script", home, 1800, [*compare, six.split(",")[0]], [*compare, "threshold-3"])
        peak_memory("25 plain scripts", home, write("plain", PLAIN, 25), 600)
        peak_memory("25 scripts that fill their memory", home, write("greedy", GREEDY, 25), 30)
        fuel(folder)


if __name__ == "__main__":
    main()
