"""A throwaway installation to measure, and its commands run as a user runs them."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]
# The load throughout: six `random` bots under `classic`, which make about this many deals a game.
BOTS = ["random"] * 6
DEALS_A_GAME = 6.6


def environment(home: Path, **settings: str) -> dict[str, str]:
    return {
        **os.environ,
        "DJANGO_SETTINGS_MODULE": "kille_project.settings",
        "PYTHONPATH": str(CHECKOUT),
        "KILLE_HOME": str(home),
        "KILLE_REQUESTS_A_MINUTE": "0",
        "ALLOWED_HOSTS": "testserver",
        "DATABASE_URL": "",
        "CELERY_BROKER_URL": "",
        **settings,
    }


def database_name() -> str:
    """Of the installation that the environment names."""
    return "PostgreSQL" if os.environ.get("DATABASE_URL") else "SQLite"


def run(module: str, *arguments: str, env: Mapping[str, str]) -> None:
    subprocess.run([sys.executable, "-m", module, *arguments], env=env, check=True)


def timed(home: Path, *arguments: object) -> tuple[float, str]:
    """The wall time and the output of a command."""
    start = time.perf_counter()
    output = subprocess.check_output(
        [sys.executable, "manage.py", *map(str, arguments)],
        cwd=CHECKOUT,
        env=environment(home),
        stderr=subprocess.DEVNULL,
        text=True,
    )
    return time.perf_counter() - start, output
