"""What one user's slow jobs, and a whole class's, do to everybody else."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from statistics import median
from typing import Any

import httpx

from benchmarks.figures import report
from benchmarks.installation import database_name
from benchmarks.scripts import PLAIN
from benchmarks.served.services import ask, cpu_seconds, running_service

STUDENTS = 30
# About 3 ms a move.
SLOW = "def choose(view):\n    sum(range(60_000))\n    return view['legal'][0]\n"
SHORT = {"kind": "bots", "a": "threshold-5", "b": "threshold-7", "variant": "no-reentry", "games": 6000, "seed": "s"}
_CLOCK_SECONDS = 3


def users(service: Any, *names: str) -> list[httpx.Client]:
    """Ordinary ones, with an allowance."""
    return list(map(service.client, service.run("create_token", "--create", *names).stdout.split()))


def add_script(user: httpx.Client, script: str) -> str:
    return str(ask(user, "POST", "players/", json={"name": "bot", "games": ["one_card"], "script": script})["slug"])


def compare(user: httpx.Client, **settings: object) -> str:
    return f"experiments/{ask(user, 'POST', 'experiments/', json={'kind': 'bots', **settings})['id']}/"


def short_job(user: httpx.Client) -> float:
    began, path = time.monotonic(), compare(user, **SHORT)
    while not ask(user, "GET", path, params={"wait": 30})["ended_at"]:
        pass
    return time.monotonic() - began


def lateness(user: httpx.Client, player: str) -> float:
    """Of the move that is made for somebody who lets their time run out."""
    table = ask(user, "POST", "tables/", json={"seats": [player, "random", "random"], "move_seconds": _CLOCK_SECONDS})
    path = f"tables/{table['id']}/"
    if not (turns := [each for each in ask(user, "GET", "turns/")["results"] if each["table"] == table["id"]]):
        return lateness(user, player)
    ask(user, "GET", f"{path}events/", params={"after": turns[0]["after"], "wait": 30})
    late = time.time() - datetime.fromisoformat(turns[0]["deadline"]).timestamp()
    ask(user, "POST", f"{path}leave/")
    return late


def beside_ten_slow_jobs(service: Any) -> None:
    hog, other = users(service, "hog", "other")
    slow, player = add_script(hog, SLOW), ask(other, "POST", "players/", json={"name": "Me"})["slug"]
    short_job(other)
    quiet = median(short_job(other) for _ in range(5))
    jobs = [compare(hog, a=slow, b=slow) for _ in range(10)]
    time.sleep(5)
    beside = median(short_job(other) for _ in range(5))
    late = max(lateness(other, player) for _ in range(10))
    unready = 0
    for _ in range(20):
        unready += other.get(f"{service.url}/readyz").is_error
        time.sleep(1)
    for job in jobs:
        ask(hog, "POST", f"{job}cancel/")
    cancelled_at = time.monotonic()
    while True:
        looked_at, before = time.monotonic(), cpu_seconds(service, " worker ")
        time.sleep(0.2)
        if cpu_seconds(service, " worker ") - before < 0.03:
            break
    where, stopped = database_name(), looked_at - cancelled_at
    measured = f"{beside / quiet:.1f} times ({beside:.1f} s against {quiet:.1f} s)"
    report(f"A short job beside ten slow ones, {where}", measured, "at most 5 times", met=beside <= 5 * quiet)
    report(f"The latest of ten clocks meanwhile, {where}", f"{late:.2f} s", "at most 1 s", met=late <= 1)
    report(f"Polls of /readyz that failed, {where}", f"{unready} of 20", "none", met=not unready)
    report(f"From cancelling until the work stops, {where}", f"{stopped:.1f} s", "at most 2 s", met=stopped <= 2)


def a_class_at_once(service: Any) -> None:
    teacher, *students = users(service, "teacher", *(f"student{each}" for each in range(STUDENTS)))
    invite = ask(teacher, "POST", "clubs/", json={"name": "Class"})["invite"]
    settings = {"format": "benchmark", "variant": "no-reentry", "house_bots": ["threshold-5"]}
    made = ask(teacher, "POST", "seasons/", json={"club": "class", "kind": "bots", "name": "Term", **settings})
    bots = [add_script(student, PLAIN.format(card=3 + number % 6)) for number, student in enumerate(students)]
    for student, bot in zip(students, bots, strict=True):
        ask(student, "POST", "clubs/class/join/", json={"invite": invite})
        ask(student, "POST", f"seasons/{made['id']}/entries/", json={"player": bot})
    started = ask(teacher, "POST", f"seasons/{made['id']}/rounds/")
    round_ = f"tournaments/{started['tournament']}/"

    def pace_of_the_round() -> float:
        before = ask(teacher, "GET", round_)["games_played"]
        time.sleep(30)
        return float(ask(teacher, "GET", round_)["games_played"] - before)

    def first_result(student: httpx.Client, bot: str) -> float:
        began, path = time.monotonic(), compare(student, a=bot, b="threshold-5")
        while not ask(student, "GET", path)["result"]:
            time.sleep(1)
        return time.monotonic() - began

    time.sleep(3)
    alone = pace_of_the_round()
    with ThreadPoolExecutor(STUDENTS) as pool:
        slowest = max(pool.map(first_result, students, bots))
    share, where = pace_of_the_round() / alone, database_name()
    report(f"The last first result of {STUDENTS} students, {where}", f"{slowest:.1f} s", "10 s", met=slowest <= 10)
    report(f"The round's pace meanwhile, against alone, {where}", f"{share:.2f}")


if __name__ == "__main__":
    with running_service() as running:
        beside_ten_slow_jobs(running)
        a_class_at_once(running)
