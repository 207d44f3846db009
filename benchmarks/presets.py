"""Bots' games of the four relatives through `run_tournament`, against the last release that had code for each."""

import tempfile
from pathlib import Path

from benchmarks.installation import checked_out
from benchmarks.scripts import BASELINE, against_baseline

GAMES = {"coucou": 1500, "gnav": 1500, "cuccu": 1200, "hexenspiel": 800}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        old = checked_out(BASELINE, Path(folder))
        for variant, games in GAMES.items():
            bots = "random,threshold-3,threshold-6,always-swap,reckoner"
            command = "run_tournament", "--bots", bots, "--variant", variant
            against_baseline(f"bots playing and storing `{variant}`", old, games, *command, at_least=0.9)


if __name__ == "__main__":
    main()
