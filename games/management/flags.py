"""Flags that are checked by the API's own inputs."""

from argparse import ArgumentParser
from collections.abc import Mapping
from typing import Any

from django.contrib.auth.models import User
from django.core.management import CommandError
from drf_standardized_errors.formatter import flatten_errors
from rest_framework.exceptions import ValidationError

from games.accounts import users
from games.site.inputs import Input
from games.site.scopes import OPERATOR
from games.tables.filters import HistoryFilter
from games.tables.search import Search


def parse_flags(kind: type[Input], given: Mapping[str, Any], **flag_of: str) -> dict[str, Any]:
    """The API's complaint about a field is told of its flag, which has the field's name unless `flag_of` says."""
    try:
        return kind.parse({name: value for name, value in given.items() if value is not None}, OPERATOR)
    except ValidationError as error:
        problem = flatten_errors(error.detail)[0]
        field = (problem.attr or "").split(".")[0]
        raise CommandError(f"--{flag_of.get(field, field).replace('_', '-')}: {problem.detail}") from error


def add_filter_flags(parser: ArgumentParser) -> None:
    """Those of the API's `tables/`."""
    for name, field in HistoryFilter().get_fields().items():
        parser.add_argument(f"--{name.replace('_', '-')}", help=str(field.help_text or ""))


def search_from(options: Mapping[str, Any]) -> Search:
    return Search(
        reader=OPERATOR, **parse_flags(HistoryFilter, {name: options[name] for name in HistoryFilter().get_fields()})
    )


def existing_user(name: str) -> User:
    if (user := users.user_called(name)) is None:
        raise CommandError(f"there is no user {name!r}")
    return user
