"""A script's faults, from what the sandbox says of them."""

from collections.abc import Sequence
from itertools import groupby

from games.bots.faults import OUT_OF_MEMORY, BotFault, error_fault, stopped_at
from games.bots.scripts import limits
from games.bots.scripts.messages import Failure, Frame, Progress
from games.bots.scripts.sandbox import Stop
from games.bots.scripts.source import MAIN, Program
from games.bots.supervised import MOST_TIMEOUTS
from games.common.language import Reason, together, translatable
from games.common.limits import MEBIBYTE
from games.common.text import as_printable

_CAUSES = {"fuel": "one move", "memory": OUT_OF_MEMORY}


def raised_fault(failure: Failure, printed: str, program: Program, file: str) -> BotFault:
    frames = _listed(failure.frames, program, file)
    fault = error_fault(failure.name, failure.text, lines=_lines(failure.frames), frames=frames)
    if elsewhere := sorted({f"{frame.path}:{frame.line}" for frame in failure.frames if frame.path != MAIN}):
        fault.cause += as_printable(f" {elsewhere}"[:1000])
    fault.printed = as_printable(printed)
    return fault


def stopped_fault(why: Stop, budget: int, progress: Progress, program: Program, file: str) -> BotFault:
    frames = _listed(progress.frames, program, file)
    return BotFault(
        kind="timeout" if why == "fuel" else "error",
        cause=_CAUSES.get(why, why),
        message=_message(why, budget),
        line=next(reversed(_lines(progress.frames)), None),
        traceback=stopped_at(frames),
        printed=as_printable(progress.printed),
    )


def _message(why: Stop, budget: int) -> Reason:
    if why == "stack":
        return translatable("Its calls or data were nested too deeply.")
    if why == "other":
        return translatable("It was stopped, since it reached for something that the sandbox lacks.")
    return together(
        translatable("It used more than {fuel:,} fuel over one move.", fuel=budget)
        if why == "fuel"
        else translatable("MemoryError: a script may use {most} MiB.", most=limits.MEMORY_BYTES // MEBIBYTE),
        translatable("After {most} such stops it is not called again for a while.", most=MOST_TIMEOUTS),
    )


def _lines(frames: Sequence[Frame]) -> list[int]:
    return [frame.line for frame in frames if frame.path == MAIN]


def _listed(frames: Sequence[Frame], program: Program, file: str) -> str:
    def source_of(frame: Frame) -> str:
        lines = program.files.get(frame.path, b"").split(b"\n", frame.line)
        return b"".join(lines[frame.line - 1 : frame.line]).decode(errors="replace").strip()

    names = {MAIN: file} if len(program.files) == 1 else {}
    return "".join(
        f'  File "{names.get(frame.path, frame.path):.200}", line {frame.line}, in {frame.function:.200}\n'
        f"    {source_of(frame):.200}\n"
        for frame, _ in groupby(frames)
    )
