"""How much sooner `compare` pins the difference between two bots than a tournament does."""

import json
import sqlite3
import tempfile
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from statistics import median, stdev
from typing import NamedTuple

from benchmarks.figures import report
from benchmarks.installation import timed
from games.common.intervals import Z

SEATS = 6
ROUNDS = 3


class Question(NamedTuple):
    a: str
    b: str
    field: str
    variant: str
    # Half the width of the 95% interval, in stakes a game, and about how many games each way takes to get there.
    reach: float
    tournament_games: int
    compared_games: int

    def __str__(self) -> str:
        return f"`{self.a}` and `{self.b}` among `{self.field}`, `{self.variant}`, to ±{self.reach}"


QUESTIONS = (
    Question("threshold-5", "threshold-6", "threshold-5", "no-reentry", 0.008, 54_000, 12_000),
    Question("counter", "expert", "threshold-5", "no-reentry", 0.015, 45_000, 4_800),
    Question("counter", "expert", "counter", "classic", 0.04, 18_000, 4_200),
)


def by_tournament(question: Question, seed: str) -> tuple[float, float]:
    """The seconds taken and the reach. The tournament gets the narrowest interval that its games allow.

    That is paired by block, and takes in every copy of a bot that is also the field.
    """
    bots = ",".join([question.a, question.b, *[question.field] * (SEATS - 2)])
    with tempfile.TemporaryDirectory() as folder:
        timed(home := Path(folder), "migrate")
        seconds, _ = timed(
            home, "run_tournament", "--bots", bots, "--variant", question.variant,
            "--games", question.tournament_games, "--seed", seed,
        )  # fmt: skip
        with closing(sqlite3.connect(home / "kille.sqlite3")) as database:
            leads = database.execute(
                "SELECT avg(net) FILTER (WHERE slug = ?) - avg(net) FILTER (WHERE slug = ?) FROM games_seat "
                "JOIN games_player ON player_id = games_player.id JOIN games_table ON table_id = games_table.id "
                "GROUP BY (tournament_game - 1) / ?",
                (question.a, question.b, SEATS),
            ).fetchall()
    return seconds, Z * stdev(lead for (lead,) in leads) / len(leads) ** 0.5


def by_compare(question: Question, home: Path, seed: str) -> tuple[float, float]:
    seconds, output = timed(
        home, "compare", question.a, question.b, "--field", question.field, "--variant", question.variant,
        "--games", question.compared_games, "--seed", seed, "--jobs", 2, "--json",
    )  # fmt: skip
    low, high = json.loads(output)["ci95"]
    return seconds, (high - low) / 2


def seconds_to_reach(question: Question, home: Path) -> Mapping[str, float]:
    """Each way's median. A run lands near the reach, and its time is scaled for the rest: games go as 1 / reach²."""
    found: dict[str, list[float]] = {"tournament": [], "compare": []}
    for seed in map(str, range(ROUNDS)):
        runs = {"tournament": by_tournament(question, seed), "compare": by_compare(question, home, seed)}
        for way, (seconds, reach) in runs.items():
            found[way].append(seconds * (reach / question.reach) ** 2)
    return {way: median(times) for way, times in found.items()}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for question in QUESTIONS:
            took = seconds_to_reach(question, Path(folder, "home"))
            ratio = took["tournament"] / took["compare"]
            report(
                str(question),
                f"{ratio:.1f} times sooner ({took['compare']:.1f} s against {took['tournament']:.0f} s)",
            )


if __name__ == "__main__":
    main()
