"""Games a second at a table of six scripts, against six of their built-in twins, through `run_tournament`."""

import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.figures import rates, report_ratio
from benchmarks.installation import CHECKOUT, timed

CARDS = range(3, 9)
SCRIPT = """def choose(view):
    if "swap" in view["legal"] and (view["low_harlequin"] or view["rank"] <= view["ranks"]["{card}"]):
        return "swap"
    return view["passive"]
"""
# Each side plays for about as long, so that starting Python weighs on both alike.
GAMES = {"totals": (6_000, 60_000), "games": (6_000, 18_000)}


def tournament(home: Path, bots: list[str], games: int, keep: str) -> int:
    timed(CHECKOUT, home, "run_tournament", "--bots", ",".join(bots), "--games", games, "--keep", keep)
    return games


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"twin{card}.py") for card in CARDS]
        for card, file in zip(CARDS, files, strict=True):
            file.write_text(SCRIPT.format(card=card), encoding="utf-8")
        home, scripts, twins = Path(folder, "home"), list(map(str, files)), [f"threshold-{card}" for card in CARDS]
        tournament(home, scripts, 6, "totals")
        for keep, (few, many) in GAMES.items():
            jobs = {
                "scripts": partial(tournament, home, scripts, few, keep),
                "twins": partial(tournament, home, twins, many, keep),
            }
            found = rates(jobs, rounds=3, clock=time.perf_counter)
            what = f"Games a second of six scripts, against their twins, keeping {keep}"
            report_ratio(what, found["scripts"], found["twins"], at_least=0.05)


if __name__ == "__main__":
    main()
