"""Inject random faults into a busy service on PostgreSQL and Redis, and check what comes of its work."""

import os
import random
import sys
import threading
import time
from argparse import ArgumentParser
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import Any

import httpx

from benchmarks.figures import report
from benchmarks.served.services import running_service, tokens_for
from benchmarks.served.sitters import Sitter, live_tables
from benchmarks.soak.faults import Faults, small_disk
from benchmarks.soak.work import ROUND_GAMES, Follower, Season, Work
from tests.support.bots import REMEMBERS
from tests.support.servers import PostgreSQL, Redis, wait_until

READY_SECONDS = 30
TABLES = 6
# One fault in this many outlasts a lease and a stalled transaction's limit.
LONG_EVERY, LONG_SECONDS = 20, 20


def wait_until_ready(service: Any, work: Work, sitters: list[Sitter], name: str) -> float:
    """Until `/readyz` agrees, everybody has moved again, and a new tournament has been played to its end."""
    start = time.monotonic()

    def says_so() -> bool:
        try:
            return bool(work.client.get(f"{service.url}/readyz").is_success)
        except httpx.TransportError:
            return False

    wait_until(says_so, "/readyz")
    wait_until(lambda: all(each.moves and sum(each.moves[-1]) > start for each in sitters), "a move at every table")
    work.ended(work.start_tournament(f"after {name}", games=4))
    return time.monotonic() - start


def disturb(faults: Faults, work: Work, season: Season, sitters: list[Sitter], seeds: list[str]) -> list[float]:
    """Gives the seconds that it took to be ready after each fault."""
    rng, kinds, waits = random.Random(faults.rng.random()), faults.by_name(), []
    work.import_games("first")
    with ThreadPoolExecutor() as pool:
        for seed in seeds:
            name = rng.choice(list(kinds))
            seconds = rng.uniform(0.5, 3) if rng.randrange(LONG_EVERY) else LONG_SECONDS
            work.start_runs(seed)
            season.start_a_round()
            time.sleep(rng.uniform(0, 0.7))
            chores = [pool.submit(chore, seed) for chore in work.chores()]
            time.sleep(rng.uniform(0, 0.5))
            kinds[name](seconds)
            waits.append(wait_until_ready(faults.service, work, sitters, seed))
            for chore in chores:
                chore.result()
            print(f"{seed}: {name}, {seconds:.1f} s; ready after {waits[-1]:.1f} s", file=sys.stderr)
    return waits


def undisturbed(seeds: list[str], rounds: dict[str, list[str]], **settings: str) -> dict[str, Any]:
    with running_service(**settings) as service:
        work = Work(service)
        work.import_games("first")
        for seed in seeds:
            work.start_runs(seed)
            work.start_tournament(f"after {seed}", games=4)
            for chore in work.chores():
                chore(seed)
        for seed, entrants in rounds.items():
            work.start_tournament(seed, games=ROUND_GAMES, entrants=entrants, keep="totals")
        return work.results()


def soak(seed: str, count: int, disk: Path) -> bool:
    seeds = [f"{seed}-{number}" for number in range(1, count + 1)]
    with PostgreSQL("fsync=on", "max_wal_size=128MB", within=disk) as postgresql, Redis() as redis:
        settings = {"DATABASE_URL": postgresql.new_database(), "CELERY_BROKER_URL": redis.url}
        with running_service(**settings) as service, ThreadPoolExecutor() as pool:
            work = Work(service)
            season, follower, done = (
                Season(work),
                Follower(service.client(*tokens_for(service, "boss"))),
                threading.Event(),
            )
            following = pool.submit(follower.follow, done)
            try:
                with live_tables(service, TABLES, patience=4, script=REMEMBERS) as sitters:
                    faults = Faults(service, postgresql, redis, disk, random.Random(seed))
                    waits = disturb(faults, work, season, sitters, seeds)
                rounds = season.end()
                results = work.results()
            finally:
                done.set()
            following.result()
            forced, mistakes = sum(sitter.forced_moves() for sitter in sitters), follower.mistakes()
            verified = service.run("verify_history", check=False)
    with PostgreSQL() as postgresql, Redis() as redis:
        expected = undisturbed(seeds, rounds, DATABASE_URL=postgresql.new_database(), CELERY_BROKER_URL=redis.url)

    different = [name for name in expected if results[name] != expected[name]]
    moves = sum(len(sitter.moves) for sitter in sitters)
    checks = [
        (
            "Results that differ from an undisturbed run",
            f"{len(different)} of {len(expected):,} {different or ''}",
            "none",
            not different,
        ),
        ("Moves that were forced", f"{forced} of {moves:,}", "none", not forced),
        ("Tables that the feed missed or repeated", f"{mistakes} of {len(follower.told):,}", "none", not mistakes),
        (
            "`verify_history`",
            (verified.stdout + verified.stderr).strip().splitlines()[-1],
            "passes",
            not verified.returncode,
        ),
        (
            f"Ready after each of {count} faults",
            f"median {median(waits):.1f} s, slowest {max(waits):.1f} s",
            f"within {READY_SECONDS} s",
            max(waits) <= READY_SECONDS,
        ),
    ]
    print("| what | measured | target | |\n|---|---|---|---|")
    for what, measured, target, met in checks:
        report(what, measured, target, met=met)
    return all(met for *_, met in checks)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--seed", default="soak", help="It decides the faults, their lengths and the games.")
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--disk", type=Path, help="A folder on a file system of about 2 GB, which will be filled.")
    options = parser.parse_args()
    if not options.disk and os.geteuid() != 0:
        parser.error("only root can make a small file system to fill; give one with --disk")
    with small_disk(options.disk) as disk:
        sys.exit(0 if soak(options.seed, options.faults, disk) else 1)


main()
