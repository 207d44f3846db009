"""The web server's settings: `gunicorn --config python:kille_project.gunicorn_conf`."""

import os
import shutil
import tempfile
from importlib import import_module
from pathlib import Path
from typing import Any

from kille_project import environment

wsgi_app = "kille_project.wsgi:application"
worker_class = "gthread"
workers = environment.whole_number("WEB_CONCURRENCY")
# A thread is held by each of 200 long polls, 32 downloads, and 64 requests that wait for a helper.
threads = 340
# Longer than clients and proxies keep an idle connection, so that they close it first.
keepalive = 125
graceful_timeout = 3
loglevel = "warning"
control_socket_disable = True

# Each web process keeps its metrics in files here, which a scrape adds up. It is a new folder for each start, and is
# named before prometheus_client loads. It is in memory if it can be, since on a full disk a mapped file means SIGBUS.
_metrics_folder = None
if environment.text("KILLE_METRICS_TOKEN"):
    _memory = Path("/dev/shm")  # noqa: S108 - mkdtemp makes a private folder there
    _metrics_folder = tempfile.mkdtemp(prefix="kille-metrics-", dir=_memory if os.access(_memory, os.W_OK) else None)
    os.environ["PROMETHEUS_MULTIPROC_DIR"] = _metrics_folder


def post_worker_init(_worker: object) -> None:
    # Or the first move would wait for all the views to load.
    import_module("kille_project.urls")
    import_module("kille_project.wsgi").start_heartbeat()


def child_exit(_server: object, worker: Any) -> None:
    """Its requests still count, but its long polls and its queues are gone."""
    if _metrics_folder:
        import_module("prometheus_client.multiprocess").mark_process_dead(worker.pid)


def on_exit(_server: object) -> None:
    if _metrics_folder:
        shutil.rmtree(_metrics_folder, ignore_errors=True)
