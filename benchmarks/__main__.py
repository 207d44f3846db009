"""Measure every figure of docs/inside/performance.md, each beside its peer, and print them as a table."""

import tempfile
from argparse import ArgumentParser
from pathlib import Path

from benchmarks.installation import environment, run
from tests.support.servers import PostgreSQL, Redis

ALONE = ("engine", "comparing", "scripts", "learning", "memory")
IN_A_DATABASE = ("storing", "workers", "sharing", "rounds", "flat", "reading", "year")
SERVED = ("busy", "importing", "marking", "fairness", "idle")
PARTS = (*ALONE, *IN_A_DATABASE, *SERVED)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--deals", default="1000000", help="How many deals to read from.")
    options = parser.parse_args()

    print("| what | measured | target | |\n|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as folder, PostgreSQL("fsync=on") as postgresql, Redis() as redis:
        for part in options.only:
            if part in ALONE:
                run(f"benchmarks.{part}", env=environment(Path(folder)))
                continue
            on_servers = {"DATABASE_URL": postgresql.new_database(), "CELERY_BROKER_URL": redis.url}
            both: list[dict[str, str]] = [on_servers, {}]
            for settings in both[:1] if part in ("workers", "sharing") else both[1:] if part == "idle" else both:
                env = environment(Path(folder, part), **settings)
                if part in SERVED:
                    run(f"benchmarks.served.{part}", env=env)
                    continue
                run("kille_project", "migrate", "--verbosity=0", env=env)
                run(f"benchmarks.database.{part}", options.deals, env=env)


main()
