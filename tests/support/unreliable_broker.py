"""Settings for a real `serve` whose tasks are doubled or lost, as the file `broker-fault` in its home says."""

from celery.app.task import Task

from kille_project.settings import *  # noqa: F403
from kille_project.settings import KILLE_HOME

_send = Task.apply_async
_fault = KILLE_HOME / "broker-fault"


def _send_unreliably(task, *args, **options):
    fault = _fault.read_text() if _fault.exists() else ""
    if fault:
        with (KILLE_HOME / f"{fault}.log").open("a") as log:
            log.write(f"{task.name}\n")
    if fault == "double":
        _send(task, *args, **options)
    return None if fault == "lose" else _send(task, *args, **options)


Task.apply_async = _send_unreliably
