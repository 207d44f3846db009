import contextlib
import re
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.commands import makemessages

from games.common import language
from games.management import base

_NOT_OURS = ("tests", "benchmarks", "examples", "docs", "theme", "deploy", "build", "migrations", "starters")


class _MakeMessages(makemessages.Command):
    xgettext_options = [*makemessages.Command.xgettext_options, "--keyword=translatable"]


class Command(base.Command):
    help = "Add the code's new sentences to the catalogues of translations, and compile those."

    def handle(self, **options: Any) -> None:
        codes = [code for code, _ in settings.LANGUAGES if code != language.ENGLISH]
        with contextlib.chdir(language.CATALOGUES.parents[1]):
            for domain in ("django", "djangojs"):
                call_command(
                    _MakeMessages(), "--no-obsolete", "--no-wrap", "--add-location=file",
                    locale=codes, domain=domain, ignore_patterns=list(_NOT_OURS), verbosity=0,
                )  # fmt: skip
        for catalogue in language.CATALOGUES.glob("*/*/*.po"):
            # Or every run would change the file.
            text = re.sub(r'"POT-Creation-Date: .*\n', "", catalogue.read_text(encoding="utf-8"))
            catalogue.write_text(text, encoding="utf-8")
        with contextlib.chdir(language.CATALOGUES.parent):
            call_command("compilemessages", locale=codes, verbosity=0)
