from typing import Any

from games.bots.view_fields import as_markdown
from games.management.base import Command as BaseCommand


class Command(BaseCommand):
    help = "Print what each field of a bot's view means, as Markdown."

    def handle(self, **_: Any) -> None:
        self.stdout.write(as_markdown())
