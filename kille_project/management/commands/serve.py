import errno
import os
import secrets
import signal
import socket
from argparse import ArgumentParser
from concurrent.futures import ThreadPoolExecutor
from ipaddress import ip_address
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.db import connection

import kille_project
from games.bots.scripts import build as sandbox
from games.common.errors import UnavailableError
from games.common.parallel import every_core
from games.management.base import Command as BaseCommand
from games.upkeep.upgrading import upgrade
from kille_project.manual import building as manual
from kille_project.supervisor import Child, ChildFailedError, supervise
from tournaments.runs import demo
from tournaments.runs.models import Tournament


class Command(BaseCommand):
    help = "Migrate, then run the web server, a Celery worker and beat until stopped."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="The address to listen on; by default 127.0.0.1.")
        parser.add_argument("--port", type=int, default=8000, help="The port; by default 8000. 0 takes any free one.")
        parser.add_argument("--no-demo", action="store_true", help="On a first run, make no demo league of bots.")

    def handle(self, *, host: str, port: int, no_demo: bool, **_: Any) -> None:
        with _listen(host, port) as listener:
            upgrade(self.say)
            self.build_what_is_cached()
            if not User.objects.filter(is_superuser=True).exists():
                self.make_admin()
                if not no_demo and not Tournament.objects.unscoped().exists():
                    demo.schedule()
                    self.say("A demo league of bots is made, to show what the site does. Remove it on the home page.")
            connection.close()

            url_host = (
                "localhost"
                if ip_address(listener.getsockname()[0]).is_unspecified
                else f"[{host}]"
                if ":" in host
                else host
            )
            address = f"http://{url_host}:{listener.getsockname()[1]}"
            self.stdout.write(f"Kille is at {address}/ and its API at {address}/api/v1/docs/")
            self.stdout.flush()
            self.say(f"Its files are in {settings.KILLE_HOME}. Stop it with Ctrl-C.")
            try:
                supervise(_children(listener), _environment(url_host), self.say)
            except ChildFailedError as error:
                raise CommandError(error) from error

    def build_what_is_cached(self) -> None:
        with ThreadPoolExecutor() as pool:
            for building in [pool.submit(each.ensure_built) for each in (sandbox, manual)]:
                try:
                    building.result()
                except UnavailableError as error:
                    self.say(f"{error}\nEverything else works without it.")

    def make_admin(self) -> None:
        # Somebody may have taken the name before the first `serve`, and must not be promoted for it.
        name = f"admin-{secrets.token_hex(2)}" if User.objects.filter(username="admin").exists() else "admin"
        password = secrets.token_urlsafe(15)
        User.objects.create_superuser(name, password=password)
        self.stdout.write(f"The admin is made, and its password is shown only now. User: {name}  Password: {password}")


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OverflowError as error:
        raise CommandError(f"there is no port {port}") from error
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CommandError(f"port {port} is already in use; choose another with --port") from error
        raise CommandError(f"cannot listen on {host}, port {port}: {error.strerror}") from error


def _environment(host: str) -> dict[str, str]:
    """For the children. In a checkout nothing else tells them where the code is."""
    path = [os.environ.get("PYTHONPATH"), str(Path(kille_project.__file__).parents[1])]
    return {
        # Celery would warn root about pickled messages, which are never accepted here.
        "PYTHONWARNINGS": "ignore:::celery.platforms",
        # Django's checks would load the whole web application into the worker and beat.
        "CELERY_SKIP_CHECKS": "1",
        **os.environ,
        "PYTHONPATH": os.pathsep.join(filter(None, path)),
        "ALLOWED_HOSTS": ",".join([*settings.ALLOWED_HOSTS, host]),
    }


def _children(listener: socket.socket) -> list[Child]:
    # PostgreSQL has 100 connections by default. A worker takes two, and the web server and beat up to 60.
    workers = every_core() if connection.vendor == "sqlite" else min(every_core(), 16)
    celery = ["celery", "--quiet", "--app", "kille_project"]
    web = ["gunicorn", "--config", "python:kille_project.gunicorn_conf", "--bind", f"fd://{listener.fileno()}"]
    return [
        Child("web server", web, pass_fds=[listener.fileno()], hurry=signal.SIGQUIT),
        Child(
            "worker",
            [*celery, "worker", f"--concurrency={workers}", "--without-gossip", "--without-mingle"],
            hurry=signal.SIGTERM,
        ),
        Child("beat", [*celery, "beat"]),
    ]
