"""What went wrong when a bot was asked for a move."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct, structs

from games.common.language import Reason, _, gettext_noop, translatable
from games.common.text import as_printable, shortened
from games.rules.cards import RANKS
from games.rules.moves import Forced

FaultKind = Literal["error", "illegal", "timeout"]

MOST_CAUSES = 20
OUT_OF_MEMORY = "memory"
_LONGEST_MESSAGE = 1000
_STOPPED_AT = gettext_noop("It had got this far:")


class BotFault(Struct, kw_only=True):
    """Faults with the same `cause` are one mistake made again, so the first is kept and the rest are counted."""

    kind: FaultKind
    cause: str
    message: Reason
    line: int | None = None
    traceback: str = ""
    printed: str = ""
    view: dict[str, Any] = {}
    count: int = 1
    # Where they are known: the game's number in its tournament, and the event of the move that was made for the bot.
    game: int | None = None
    seq: int | None = None

    def __post_init__(self) -> None:
        if isinstance(self.message, str):
            self.message = as_printable(self.message[:_LONGEST_MESSAGE])
        self.cause, self.traceback = as_printable(self.cause), as_printable(self.traceback)

    @property
    def is_runaway(self) -> bool:
        """Whether it ran until a limit stopped it. That is costly, so a bot that keeps doing it is not called again."""
        return self.kind == "timeout" or self.cause == OUT_OF_MEMORY

    @property
    def forced(self) -> Forced:
        """The log tells only these two apart."""
        return "timeout" if self.kind == "timeout" else "fault"


class FaultError(Exception):
    """For a bot that knows more of its own fault than the runner could find out."""

    def __init__(self, fault: BotFault) -> None:
        super().__init__(fault.kind)
        self.fault = fault


def has_runaways(by_bot: Iterable[Iterable[BotFault]]) -> bool:
    return any(fault.is_runaway for faults in by_bot for fault in faults)


def error_fault(name: str, text: str, *, lines: Sequence[int] = (), frames: str = "") -> BotFault:
    """From an exception's type and text, its traceback, and the `lines` of that in the bot's own file."""
    message = f"{name}: {text}"[:_LONGEST_MESSAGE] if text else name
    return BotFault(
        kind="error",
        cause=f"{name} at {sorted(set(lines))}",
        message=message,
        line=lines[-1] if lines else None,
        traceback=frames and f"Traceback (most recent call last):\n{frames}{message}",
    )


def stopped_at(frames: str) -> str:
    """The traceback of a bot that was stopped, as it is stored."""
    return frames and f"{_STOPPED_AT}\n{frames}".rstrip()


def shown_traceback(traceback: str) -> str:
    """With our own first line in the reader's language. The rest is Python's."""
    return _(_STOPPED_AT) + traceback.removeprefix(_STOPPED_AT) if traceback.startswith(_STOPPED_AT) else traceback


def illegal_fault(answer: object, legal: Iterable[str], *, shown: str = "") -> BotFault:
    """`shown` stands for an answer that is not at hand."""
    is_text = isinstance(answer, str)
    shown = shown or shortened(repr(str(answer) if is_text else answer))
    listed = ", ".join(repr(str(choice)) for choice in legal)
    return BotFault(
        kind="illegal",
        cause="a card" if is_text and answer in RANKS else shown if is_text else "no text",
        message=translatable(
            "It answered {answer}, and the legal answers were {legal}.",
            answer=as_printable(shown[:_LONGEST_MESSAGE]),
            legal=listed,
        ),
    )


def view_text(view: Mapping[str, object]) -> str:
    """As JSON for a person to read, a field to a line."""
    fields = ",\n".join(f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in view.items())
    return f"{{\n{fields}\n}}"


class FaultLog:
    """The first fault of each cause, with the count of them all. Past MOST_CAUSES, new ones are only counted."""

    def __init__(self, faults: Iterable[BotFault] = ()) -> None:
        self._by_cause: dict[tuple[FaultKind, str], BotFault] = {}
        for fault in faults:
            self.add(structs.replace(fault))

    def __iter__(self) -> Iterator[BotFault]:
        return iter(self._by_cause.values())

    def add(self, fault: BotFault) -> None:
        key = fault.kind, fault.cause
        if key not in self._by_cause and len(self._by_cause) >= MOST_CAUSES:
            key = next((each for each in reversed(self._by_cause) if each[0] == fault.kind), key)
        if (first := self._by_cause.setdefault(key, fault)) is not fault:
            first.count += fault.count
