"""A round of a class of plain scripts on a real server, as a benchmark and as a league."""

import time
from statistics import median
from typing import Any

from benchmarks.figures import report
from benchmarks.installation import database_name
from benchmarks.scripts import PLAIN
from benchmarks.served.services import ask, running_service, tokens_for

STUDENTS = 25
PRECISION = 0.05
GAMES = {"benchmark": 2_400, "league": 2_500}


def timed_round(teacher: Any, students: list[Any], bots: list[str], form: str) -> tuple[float, list[float]]:
    """Its seconds, and how far each student's interval reaches."""
    settings = {"format": form, "games": GAMES[form], "variant": "no-reentry", "house_bots": ["threshold-5"]}
    made = ask(teacher, "POST", "seasons/", json={"club": "class", "kind": "bots", "name": form, **settings})
    season = f"seasons/{made['id']}/"
    for student, bot in zip(students, bots, strict=True):
        ask(student, "POST", f"{season}entries/", json={"player": bot})
    began, round_ = time.perf_counter(), ask(teacher, "POST", f"{season}rounds/")
    while round_["status"] == "running":
        time.sleep(1)
        round_ = ask(teacher, "GET", f"{season}rounds/{round_['id']}/")
    reaches = [row["ci95"][1] - row["mean_net"] for row in round_["results"] if not row["yardstick"]]
    return time.perf_counter() - began, reaches


def main() -> None:
    """The league is short, and its time is scaled to the benchmark's precision by the square of the intervals."""
    with running_service() as service:
        teacher, *students = map(service.client, tokens_for(service, *(f"user{each}" for each in range(STUDENTS + 1))))
        invite, bots = ask(teacher, "POST", "clubs/", json={"name": "Class"})["invite"], []
        for number, student in enumerate(students):
            ask(student, "POST", "clubs/class/join/", json={"invite": invite})
            bot = {"name": "bot", "games": ["one_card"], "script": PLAIN.format(card=3 + number % 6)}
            bots.append(ask(student, "POST", "players/", json=bot)["slug"])
        seconds, reaches = timed_round(teacher, students, bots, "benchmark")
        league_seconds, league_reaches = timed_round(teacher, students, bots, "league")
    where, widest = database_name(), max(reaches)
    measured = f"{seconds:.0f} s, to ±{median(reaches):.3f} and at most ±{widest:.3f}"
    is_met = seconds < 120 and widest <= PRECISION
    report(f"A benchmark round of {STUDENTS} scripts, {where}", measured, f"120 s, ±{PRECISION}", met=is_met)
    as_precise = league_seconds * (max(league_reaches) / widest) ** 2
    report(f"Its time against a league as precise, {where}", f"{seconds / as_precise:.2f} ({as_precise:.0f} s)")


if __name__ == "__main__":
    main()
