"""Kille's version, which is written in pyproject.toml alone."""

import tomllib
from importlib import metadata
from pathlib import Path


def version() -> str:
    checkout = Path(__file__).parents[1]
    if (checkout / "manage.py").is_file() and (project := checkout / "pyproject.toml").is_file():
        return str(tomllib.loads(project.read_text(encoding="utf-8"))["project"]["version"])
    return metadata.version("kille")
