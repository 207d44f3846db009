"""The relatives that come with Kille. Each is a file here, whose `rules` are what a user's variant could give too.

A preset's stored games leave its definition out, so a change to a file must never change how it plays.
"""

from importlib.resources import files
from typing import Any

import msgspec
from msgspec import Struct


class Switch(Struct, forbid_unknown_fields=True):
    """An option that changes one card of the pack, `when` it has that value."""

    when: bool
    card: str
    stops: bool = False
    leaves_out: bool = False


class NamedOptions(Struct, forbid_unknown_fields=True):
    name: str
    rules: dict[str, Any] = {}


class Base(Struct, forbid_unknown_fields=True):
    """`usual_options` are always written out. A game that changes any other is a user's own, and lists them all."""

    name: str
    # That of the cards' native names and calls.
    language: str
    usual_options: tuple[str, ...]
    presets: dict[str, NamedOptions]
    rules: dict[str, Any]
    switches: dict[str, Switch] = {}
    suits: tuple[str, ...] = ()


BASES = {
    game: msgspec.toml.decode(files(__name__).joinpath(f"{game}.toml").read_bytes(), type=Base)
    for game in ("coucou", "gnav", "cuccu", "hexenspiel")
}
