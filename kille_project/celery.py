"""The Celery app: `celery --app kille_project worker`, and `beat`."""

import os
from typing import Any

from celery import Celery
from celery.signals import setup_logging, worker_init

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kille_project.settings")

app = Celery("kille")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()


@setup_logging.connect
def leave_logging_to_django(**_: object) -> None:
    """Celery sets up logging of its own unless something listens here."""


@worker_init.connect
def note_concurrency(sender: Any, **_: object) -> None:
    """For the embedded broker, which cannot see the command line."""
    app.conf.worker_concurrency = sender.concurrency
