from argparse import SUPPRESS, Action
from collections.abc import Iterator

from django.core.management import get_commands, load_command_class

from kille_project.cli import FOR_DEVELOPERS, GROUPS
from kille_project.manual.reference.markdown import page, table

_INTRODUCTION = """`kille --help` lists the commands, and `kille COMMAND --help` explains one. Results go to standard \
output, and progress and errors to standard error. Django's own commands run too, such as `migrate`, \
`createsuperuser`, `changepassword` and `clearsessions`."""


def reference() -> str:
    parts = [_INTRODUCTION]
    for title, names in {**GROUPS, "For Kille's developers": FOR_DEVELOPERS}.items():
        parts += [f"## {title}", *(part for name in names for part in _command(name))]
    return page("Commands", parts)


def _command(name: str) -> Iterator[str]:
    parser = load_command_class(get_commands()[name], name).create_parser("kille", name)
    # argparse has no public list of a parser's arguments.
    shown = [each for each in parser._actions if each.help != SUPPRESS and each.dest != "help"]
    needed = [each for each in shown if each.required or not each.option_strings]
    others = [each for each in shown if each not in needed]
    yield f"### kille {name}"
    yield f"```text\n{' '.join(['kille', name, *map(_usage, needed), *['[options]'] * bool(others)])}\n```"
    yield parser.description or ""
    if shown:
        yield table(("argument", "meaning"), [(f"`{_usage(each)}`", _meaning(each)) for each in (*needed, *others)])


def _usage(argument: Action) -> str:
    value = argument.metavar or ("|".join(map(str, argument.choices)) if argument.choices else argument.dest.upper())
    words = [*argument.option_strings, *[str(value)] * (argument.nargs != 0), *["…"] * (argument.nargs in ("+", "*"))]
    return " ".join(words)


def _meaning(argument: Action) -> str:
    if not argument.help:
        raise LookupError(f"the argument {argument.dest} has no help")
    return argument.help % vars(argument)
