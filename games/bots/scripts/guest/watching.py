"""What a script prints, and where it has got to."""

import io
import sys
import traceback
from types import CodeType
from typing import Any

from . import host
from .own_files import FOLDER

_OWN = f"{FOLDER}/"
_LONGEST_TEXT = 1000
_MOST_FRAMES = 30
# A prime, so that it does not keep step with a loop.
_LINES_A_NOTE = 1009


class Output(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.most = self.size = 0

    def writable(self) -> bool:
        return True

    def reconfigure(self, **_options: object) -> None:
        """It takes any text as it is."""

    def write(self, text: str) -> int:
        room = max(0, self.most - self.size)
        if kept := str.__getitem__(text, slice(room)):
            self.parts.append(kept)
        self.size += len(text)
        if len(text) > room:
            raise OverflowError(f"a script may print {self.most:,} characters in a move")
        return len(text)

    def take(self) -> str:
        text, self.parts, self.size = "".join(self.parts), [], 0
        return encodable(text)


def encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def failure_of(error: BaseException) -> dict[str, Any]:
    frames = [
        (frame.f_code.co_filename, line, frame.f_code.co_name) for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    if isinstance(error, SyntaxError) and str(error.filename).startswith(_OWN):
        frames.append((str(error.filename), error.lineno or 1, "<module>"))
        text = str(error.msg)
    elif isinstance(error, NameError | AttributeError | ImportError):
        # This has Python's "Did you mean".
        told = traceback.TracebackException.from_exception(error, limit=0)
        text = "".join(told.format_exception_only()).partition(": ")[2].strip()
    else:
        text = str(error)
    return {"name": type(error).__name__, "text": encodable(text[:_LONGEST_TEXT]), "frames": _own(frames)}


def report_progress(output: Output) -> None:
    """From now on tell the host of each new line, and of every so many after, for it to know where a loop was."""
    monitoring, reached, count = sys.monitoring, set[tuple[CodeType, int]](), 0  # type: ignore[attr-defined]

    def at_line(code: CodeType, line: int) -> object:
        nonlocal count
        if not code.co_filename.startswith(_OWN):
            return monitoring.DISABLE
        count += 1
        if count % _LINES_A_NOTE == 0 or (code, line) not in reached:
            reached.add((code, line))
            stack = traceback.walk_stack(sys._getframe(1))
            frames = [(frame.f_code.co_filename, at, frame.f_code.co_name) for frame, at in stack][::-1]
            host.call("progress", frames=_own(frames), printed=encodable("".join(output.parts)))
        return None

    monitoring.use_tool_id(monitoring.DEBUGGER_ID, "kille")
    monitoring.register_callback(monitoring.DEBUGGER_ID, monitoring.events.LINE, at_line)
    monitoring.set_events(monitoring.DEBUGGER_ID, monitoring.events.LINE)


def _own(frames: list[tuple[str, int, str]]) -> list[tuple[str, int, str]]:
    own = [(path.removeprefix(_OWN), line or 1, name) for path, line, name in frames if path.startswith(_OWN)]
    return own[-_MOST_FRAMES:]
