"""The `kille` command, which is also `manage.py`."""

import io
import os
import sys
import tomllib
from importlib import metadata
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, load_command_class

GROUPS = {
    "Run the service": {
        "serve": "Run the site, the API and the workers, with no other set-up.",
        "create_token": "Make an API token for a user, and the user too if asked.",
        "build_sandbox": "Build the sandbox for scripts, where `serve` does not.",
        "build_manual": "Build the manual that the site shows, where `serve` does not.",
    },
    "Games on file": {
        "replay": "Tell the games of a record or scoresheet, or print their results.",
        "import_games": "Store the games of records or scoresheets.",
        "import_club": "Take in a club that was exported from another server.",
        "export_games": "Print stored games as records.",
        "export_dataset": "Write results, hands and choices as flat tables.",
    },
    "Bots and rules": {
        "compare": "Find out whether one bot is better than another.",
        "ask": "Put one choice to a bot, and see its view and its answer or traceback.",
        "compare_rules": "Find out what a change of rules does to the game.",
        "run_tournament": "Play a tournament of bots, and print its standings.",
        "best_response": "Measure how much a bot can be beaten by.",
        "solve": "Solve the game between two, and print the best strategies.",
        "strategy_tables": "Print which cards the bot `expert` swaps, and when it buys back in.",
    },
    "Look after the database": {
        "backup": "Copy the SQLite database, even while it is in use.",
        "restore": "Load a backup into an empty database.",
        "remove_tournaments": "Remove ended tournaments with their games.",
        "prune_changes": "Replace the feed's old changes by a summary.",
        "verify_history": "Check every stored game against the rules.",
        "rebuild_history": "Work out the search rows and statistics again.",
    },
}
# `--help` leaves these out.
FOR_DEVELOPERS = ("train_expert", "update_catalogues", "update_reference", "view_fields")
# These start without loading Django's apps, which takes a second. Each is given with the app that it is in.
STANDALONE = {
    **dict.fromkeys(["replay", "ask", "best_response", "solve", "strategy_tables", "train_expert"], "games"),
    **dict.fromkeys(["view_fields", "build_sandbox"], "games"),
    **dict.fromkeys(["compare", "compare_rules"], "tournaments"),
    "build_manual": "kille_project",
}


def version() -> str:
    checkout = Path(__file__).parents[1]
    if (checkout / "manage.py").is_file() and (project := checkout / "pyproject.toml").is_file():
        return str(tomllib.loads(project.read_text(encoding="utf-8"))["project"]["version"])
    return metadata.version("kille")


def overview() -> str:
    width = max(len(name) for commands in GROUPS.values() for name in commands)
    groups = [
        "\n".join([f"{title}:", *(f"  {name:{width}}  {line}" for name, line in commands.items())])
        for title, commands in GROUPS.items()
    ]
    return "\n\n".join(
        [
            "Usage: kille COMMAND [options]\n\nPlay, store and study the Swedish card game Kille.",
            *groups,
            "`kille COMMAND --help` explains one, and `kille --version` gives the version.\n"
            "Django's commands run too, such as `migrate`, `createsuperuser` and `changepassword`.",
        ]
    )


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
        sys.stdout.write(f"{overview()}\n")
    elif arguments == ["version"] or "--version" in arguments:
        sys.stdout.write(f"Kille {version()}\n")
    elif arguments[0] in ("--help", "-h"):
        _run([argv[0], "help", *arguments[1:]])
    elif arguments[0] in STANDALONE:
        load_command_class(STANDALONE[arguments[0]], arguments[0]).run_from_argv(argv)
    else:
        # Django would put off a fault in the settings, and report a command as unknown.
        __import__(os.environ["DJANGO_SETTINGS_MODULE"])
        execute_from_command_line(argv)
