"""Throwaway services, and a client that waits out their outages."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx

from benchmarks.installation import CHECKOUT
from tests.support.service import Service

GIVE_UP_SECONDS = 300


@contextmanager
def running_service(**settings: str) -> Iterator[Any]:
    """With the default number of web processes, and no rate limit. By default the environment names its database."""
    servers = {name: os.environ.get(name, "") for name in ("DATABASE_URL", "CELERY_BROKER_URL")}
    usual = {"WEB_CONCURRENCY": "2", "KILLE_REQUESTS_A_MINUTE": "0", "ALLOWED_HOSTS": ""}
    with tempfile.TemporaryDirectory() as folder:
        service = Service(Path(folder), first_run=True, PYTHONPATH=str(CHECKOUT), **(servers | usual | settings))
        try:
            yield service.start()
        finally:
            service.kill()


def tokens_for(service: Any, *names: str) -> list[str]:
    """They are staff, so that no allowance stops them."""
    return list(service.run("create_token", "--create", "--staff", *names).stdout.split())


def cpu_seconds(service: Any, word: str = "") -> float:
    """Of its processes that have the word in their command line."""
    stats = (Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in service.pids(word))
    return sum(int(each[11]) + int(each[12]) for each in stats) / os.sysconf("SC_CLK_TCK")


def insist(client: httpx.Client, method: str, path: str, **options: Any) -> httpx.Response:
    """Ask until the service answers, as a careful client would."""
    give_up_at = time.monotonic() + GIVE_UP_SECONDS
    while time.monotonic() < give_up_at:
        pause = 0.5
        with suppress(httpx.TransportError):
            response = client.request(method, path, **options)
            if response.status_code in (429, 503):
                pause = int(response.headers["Retry-After"])
            elif not (response.status_code == 409 and response.json()["errors"][0]["code"] == "in_progress"):
                return response
        time.sleep(pause)
    raise TimeoutError(f"{method} {path} has had no answer in {GIVE_UP_SECONDS} seconds")


def ask(client: httpx.Client, method: str, path: str, **options: Any) -> Any:
    response = insist(client, method, path, **options)
    assert response.is_success, f"{method} {path}: {response.status_code} {response.text}"
    return response.json()
