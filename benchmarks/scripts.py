"""Scripts through the commands that users run, against the last release whose scripts ran in Monty."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.figures import rates, report, report_ratio
from benchmarks.installation import CHECKOUT, checked_out, environment, timed
from games.bots.scripts.bot import ScriptBot
from games.bots.scripts.source import Program

BASELINE = "ba01c40"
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


def against_baseline(what: str, old: Path, games: int, *command: str, at_least: float | None) -> None:
    def job(source: Path) -> Callable[[], int]:
        def play(count: int = games) -> int:
            timed(source, old.parent / f"home-{source.name}", *command, "--games", count)
            return count

        play(6)
        return play

    found = rates({"now": job(CHECKOUT), "then": job(old)}, rounds=3, clock=time.perf_counter)
    report_ratio(f"Games a second of {what}, against {BASELINE}", found["now"], found["then"], at_least=at_least or 0)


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
        write, old = partial(written, folder), checked_out(BASELINE, folder)
        six, table = write("plain", PLAIN, 6), write("table", WITH_A_TABLE, 1)
        for keep in ("games", "totals"):
            command = "run_tournament", "--bots", six, "--keep", keep
            against_baseline(f"six plain scripts, keeping {keep}", old, 2400, *command, at_least=0.5)
        command = "run_tournament", "--bots", table + ",threshold-5" * 5, "--keep", "totals"
        against_baseline("a script with 10,000 numbers", old, 2400, *command, at_least=3)
        rival = six.partition(",")[0]
        against_baseline("comparing a script", old, 1800, "compare", rival, "threshold-5", at_least=None)
        against_baseline("comparing built-in bots", old, 48_000, "compare", "threshold-4", "threshold-5", at_least=1)
        peak_memory("25 plain scripts", folder / "home", write("plain", PLAIN, 25), 600)
        peak_memory("25 scripts that fill their memory", folder / "home", write("greedy", GREEDY, 25), 30)
        fuel(folder)


if __name__ == "__main__":
    main()
