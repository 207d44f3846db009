"""A script's files, and what is asked of their text."""

from collections.abc import Mapping
from typing import Self

from games.bots.scripts import limits
from games.common.errors import InvalidError
from games.common.language import _
from games.common.text import is_printable

MAIN = "bot.py"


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


def tidy_script(text: str) -> str:
    """The text with plain line breaks, as editors and browsers differ in those."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if len(text.encode(errors="replace")) > limits.SCRIPT_BYTES:
        raise ScriptError(_("A script may have {most} KiB.", most=limits.SCRIPT_BYTES // 1024), code="max_length")
    for number, line in enumerate(text.split("\n"), 1):
        if not is_printable(line.replace("\f", "")):
            raise ScriptError(_("Line {number} has a control character.", number=number), line=number)
    return text
