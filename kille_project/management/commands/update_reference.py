from typing import Any

from games.management.base import Command as BaseCommand
from kille_project.manual.reference import pages


class Command(BaseCommand):
    help = "Write the manual's generated reference from the code. It needs a checkout, and the extra `learning`."

    def handle(self, **_: Any) -> None:
        for name, text in pages.generated().items():
            (pages.FOLDER / name).write_text(text, encoding="utf-8")
