"""Asking the service for something."""

import json
from typing import Any

import wit_world


def call(kind: str, **fields: object) -> Any:
    refusal, result = json.loads(wit_world.call_host(json.dumps({"type": kind, **fields})))
    if refusal:
        raise ValueError(refusal)
    return result
