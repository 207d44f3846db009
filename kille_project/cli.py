"""The `kille` command, which is also `manage.py`."""

import io
import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, load_command_class

from kille_project import commands
from kille_project.version import version


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kille_project.settings")
    # Names have å, ä and ö, and records are UTF-8, whatever the locale says.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        _run(sys.argv)
    except ImproperlyConfigured as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader has had enough, as `head` has. Python must not flush to it again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)


def _run(argv: list[str]) -> None:
    arguments = argv[1:]
    if arguments in ([], ["help"], ["--help"], ["-h"]):
        sys.stdout.write(f"{commands.overview()}\n")
    elif arguments == ["version"] or "--version" in arguments:
        sys.stdout.write(f"Kille {version()}\n")
    elif arguments[0] in ("--help", "-h"):
        _run([argv[0], "help", *arguments[1:]])
    elif arguments[0] in commands.STANDALONE:
        load_command_class(commands.STANDALONE[arguments[0]], arguments[0]).run_from_argv(argv)
    else:
        # Django would put off a fault in the settings, and report a command as unknown.
        __import__(os.environ["DJANGO_SETTINGS_MODULE"])
        execute_from_command_line(argv)
