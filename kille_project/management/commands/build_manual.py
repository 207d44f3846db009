from typing import Any

from games.management.base import Command as BaseCommand
from kille_project.manual.building import ensure_built


class Command(BaseCommand):
    help = "Build the manual that the site shows, unless it is built. `serve` and its first reader do so by themselves."

    def handle(self, **_: Any) -> None:
        self.stdout.write(f"The manual is ready, in {ensure_built()}")
