import os
from importlib import import_module

from django.conf import settings
from django.core.signals import request_started
from django.core.wsgi import get_wsgi_application

from kille_project import open_files

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kille_project.settings")
os.environ.setdefault("KILLE_HELPERS", "1")
open_files.raise_limit()

application = get_wsgi_application()
if settings.KILLE_METRICS_TOKEN:
    application = import_module("kille_project.monitoring.traffic").MeasuringHandler()


def start_heartbeat(**_: object) -> None:
    """Not as this module loads, since a server may fork after that."""
    import_module("games.live.web_heartbeats").watcher.start()


request_started.connect(start_heartbeat)
