"""The embedded broker: a folder in KILLE_HOME, with a file for each message.

kombu's own transport for folders lets a worker read a file that is half written, and stops for good at a damaged one.
"""

import time
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any
from uuid import uuid4

from celery import current_app
from celery.worker import state
from django.conf import settings
from kombu.transport import virtual
from kombu.utils import json


class Channel(virtual.Channel):
    def _put(self, queue: str, message: object, **_: object) -> None:
        (folder := settings.KILLE_HOME / "broker").mkdir(exist_ok=True)
        draft = folder / f"{time.time_ns()}-{uuid4().hex}"
        try:
            draft.write_text(json.dumps(message))
            draft.rename(draft.with_suffix(f".{queue}"))
        finally:
            draft.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for file in _messages(queue) if _has_an_idle_process() else ():
            # Whoever deletes it has it. One that a power cut has damaged is lost, as any task may be.
            with suppress(FileNotFoundError, ValueError):
                content = file.read_bytes()
                file.unlink()
                return json.loads(content)
        raise Empty

    def _size(self, queue: str) -> int:
        return len(_messages(queue))

    def _purge(self, queue: str) -> int:
        for file in (files := _messages(queue)):
            file.unlink(missing_ok=True)
        return len(files)


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "folder"
    polling_interval = 0.2


def _messages(queue: str) -> list[Path]:
    return sorted(settings.KILLE_HOME.joinpath("broker").glob(f"*.{queue}"))


def _has_an_idle_process() -> bool:
    """A busy worker leaves a message where it is, as Celery can be told to only for Redis."""
    return len(state.reserved_requests) < int(current_app.conf.worker_concurrency)
