from typing import Any

from games.bots.scripts import build
from games.management.base import Command as BaseCommand


class Command(BaseCommand):
    help = "Build the sandbox for scripts now, unless it is built. `serve` and the first script do so by themselves."

    def handle(self, **_: Any) -> None:
        self.stdout.write(f"The sandbox is ready, in {build.ensure_built()}")
