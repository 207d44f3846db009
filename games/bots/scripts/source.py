"""A script's text, and what can be told from it without running it."""

import hashlib
import re
import unicodedata
from collections.abc import Mapping
from functools import cached_property
from typing import Self

import msgspec

from games.bots.scripts import limits
from games.common.errors import InvalidError
from games.common.language import _
from games.common.text import is_printable

MAIN = "bot.py"

# A script cannot leave anything in these for the next view. `random` is seeded anew for each.
_STATELESS = (
    "(?:__future__|bisect|collections|copy|dataclasses|functools|itertools|json|math|random|re|statistics|typing)"
)
_MODULE = rf"{_STATELESS}(?: as \w+)?"
_PLAIN_IMPORT = re.compile(
    rf"^[ \t]*(?:import {_MODULE}(?:, ?{_MODULE})*|from {_STATELESS} import [\w, (]+)(?=[ \t]*(?:#|$))", re.MULTILINE
)
# With a quote or a brace, such a line could be the end of a string, or code within one.
_COMMENT_LINE = re.compile(r"""^[ \t]*#[^'"{}\n]*$""", re.MULTILINE)
_REACHES_FURTHER = re.compile(r"\b(?:import|exec|eval|id|hash)\b")


class ScriptError(InvalidError):
    """The script is refused."""

    def __init__(self, reason: str, *, code: str = "invalid_script", line: int | None = None) -> None:
        super().__init__(reason, code=code, field="script", line=line)


class Program:
    """A script's files, by their paths within its folder. `bot.py` defines `choose`."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.files = dict(sorted(files.items()))

    @classmethod
    def of_text(cls, text: str) -> Self:
        return cls({MAIN: tidy_script(text).encode()})

    @property
    def main(self) -> str:
        return self.files[MAIN].decode()

    @cached_property
    def digest(self) -> bytes:
        return hashlib.sha256(msgspec.msgpack.encode(self.files)).digest()


def tidy_script(text: str) -> str:
    """The text with plain line breaks, as editors and browsers differ in those."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if len(text.encode(errors="replace")) > limits.SCRIPT_BYTES:
        raise ScriptError(_("A script may have {most} KiB.", most=limits.SCRIPT_BYTES // 1024), code="max_length")
    for number, line in enumerate(text.split("\n"), 1):
        if not is_printable(line.replace("\f", "")):
            raise ScriptError(_("Line {number} has a control character.", number=number), line=number)
    return text


def can_share_a_sandbox(script: str) -> bool:
    """Whether all that the script can change lies among its own names, which are thrown away after each view."""
    return not _REACHES_FURTHER.search(_PLAIN_IMPORT.sub("", _code(script)))


def may_draw_lots(script: str) -> bool:
    return "random" in _code(script)


def _code(script: str) -> str:
    # Python reads names in this normal form, so `exec` can also be spelt in wide letters.
    return unicodedata.normalize("NFKC", _COMMENT_LINE.sub("", script))
