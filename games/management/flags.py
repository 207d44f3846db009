"""Flags that are checked by the API's own inputs."""

from collections.abc import Mapping
from typing import Any

from django.core.management import CommandError
from drf_standardized_errors.formatter import flatten_errors
from rest_framework.exceptions import ValidationError

from games.api.inputs import Input


def parse_flags(kind: type[Input], given: Mapping[str, Any], **flag_of: str) -> dict[str, Any]:
    """The API's complaint about a field is told of its flag, which has the field's name unless `flag_of` says."""
    try:
        return kind.parse({name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        problem = flatten_errors(error.detail)[0]
        field = (problem.attr or "").split(".")[0]
        raise CommandError(f"--{flag_of.get(field, field).replace('_', '-')}: {problem.detail}") from error
