from typing import Any

from games.bots.view_fields import SECTIONS
from games.management.base import Command as BaseCommand

_HEAD = """# The view

What a [bot](bots.md) is given for each choice. The site shows the same at `/bots/view/`.
This page is the output of `kille view_fields`, so change it in `games/bots/view_fields.py`."""


class Command(BaseCommand):
    help = "Print what each field of a bot's view means, as Markdown."

    def handle(self, **_: Any) -> None:
        self.stdout.write(_HEAD)
        for title, text, rows in SECTIONS:
            self.stdout.write(f"\n## {title}\n\n{text}\n\n| name | meaning |\n|---|---|")
            for names, meaning in rows.items():
                self.stdout.write(f"| {', '.join(f'`{name}`' for name in names.split())} | {meaning} |")
