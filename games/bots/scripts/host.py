"""The process that drives the sandbox, pydantic-monty, which runs scripts in a further process of its own.

Monty's client hangs in any process that is forked after it was used, and we fork to use every core. So it is loaded
only here. This process reads requests from its standard input, which is a socket, until that is closed.
"""

import re
import socket
import sys
import time
from contextlib import suppress
from importlib.metadata import files

import msgspec
from pydantic_monty import (
    CollectString,
    Monty,
    MontyCrashedError,
    MontyRuntimeError,
    MontySyntaxError,
    OSPolicy,
    ResourceLimits,
)

from games.bots.scripts import limits
from games.bots.scripts.messages import Answer, Failure, Frame, Reply, Request
from games.common.limits import MEBIBYTE

# This runs in the sandbox. The script is run from its first line for each view, among names of its own.
# A view that raises in a batch gets no answer, and is asked again alone for its traceback.
_HARNESS = """
import json, random

def load(seed):
    random.seed(seed)
    names = {"__name__": "script"}
    exec(script, names)
    if isinstance(names.get("choose"), (type(None), int, float, str, list, dict)):
        raise NameError("the script must define a function choose(view)")
    return names["choose"]

def answer(view):
    chosen = load(view["random"])(view)
    return (chosen[:60], True) if type(chosen) is str else (repr(chosen)[:60], False)

def answer_in_a_batch(view):
    try:
        return answer(view)
    except Exception:
        return "", False

asked = json.loads(views)
[answer_in_a_batch(view) if len(asked) > 1 else answer(view) for view in asked] or (load(0) and [])
"""
_SCRIPTS_FILE = "<string>"
_LIMITS: ResourceLimits = {
    "max_feed_duration_secs": limits.MOVE_SECONDS,
    "max_memory": limits.MEMORY_BYTES,
    "max_recursion_depth": limits.CALL_DEPTH,
    # Each try at a file or the clock is a round trip, for which the script's time does not run.
    "max_suspensions": 10,
}
# These go to a handler on the host, and there is none.
_NO_OS: OSPolicy = {"datetime": "call_host", "sleep": "call_host", "random_start": "call_host"}
_WALL_SECONDS = 10
_LONGEST_TEXT = 1000
_PLACE_IN_TEXT = re.compile(rf" \({_SCRIPTS_FILE}, line (\d+)\)$")


def serve() -> None:
    decoder, encoder = msgspec.json.Decoder(Request), msgspec.json.Encoder()
    # Processor time does not depend on how busy the machine is, but Monty has it only on Linux.
    pool = Monty(
        binary_path=_program(),
        max_processes=1,
        request_timeout=_WALL_SECONDS,
        execution_clock="cpu" if sys.platform == "linux" else "wall",
        feed_duration_limit_grace=limits.MOVE_SECONDS,
    )
    with pool, socket.socket(fileno=0) as parent, parent.makefile("rb") as lines, suppress(ConnectionError):
        for line in lines:
            parent.sendall(encoder.encode(_run(pool, decoder.decode(line))) + b"\n")


def _program() -> str | None:
    """Monty would look beside this Python, which misses packages that were installed for another."""
    return next((str(file.locate()) for file in files("pydantic-monty-runtime") or () if file.name == "monty"), None)


def _run(pool: Monty, request: Request) -> Reply:
    reply, output, began = Reply(), CollectString(limits.PRINTED_BYTES), time.monotonic()
    worker = used = None
    try:
        with pool.checkout(limits=_LIMITS, os_policy=_NO_OS) as session:
            used = _processor_time(worker := session.worker_pid)
            inputs = {"script": request.script, "views": request.views}
            reply.answers = [Answer(*each) for each in session.feed_run(_HARNESS, inputs=inputs, print_callback=output)]
    except MontyCrashedError as error:
        reply.failure = Failure("timeout" if error.timed_out else "died")
    except (MontyRuntimeError, MontySyntaxError) as error:
        reply.failure = _failure(error)
    reply.printed, now = output.output, _processor_time(worker)
    reply.seconds = time.monotonic() - began if used is None or now is None else now - used
    return reply


def _failure(error: MontyRuntimeError | MontySyntaxError) -> Failure:
    name, _, text = error.display("type-msg")[:_LONGEST_TEXT].partition(": ")
    frames = [
        Frame(frame.line, frame.function_name or "<module>")
        for frame in error.traceback()
        if frame.filename == _SCRIPTS_FILE
    ]
    if name == "TimeoutError" and text.startswith("feed time limit exceeded"):
        return Failure("timeout", frames=frames)
    if name == "MemoryError" and text.endswith(f"> {limits.PRINTED_BYTES} bytes"):
        name, text = "OverflowError", f"a script may print {limits.PRINTED_BYTES:,} bytes in a move"
    elif name == "MemoryError":
        text = f"a script may use {limits.MEMORY_BYTES // MEBIBYTE} MiB"
    elif not frames and (place := _PLACE_IN_TEXT.search(text)):
        text, frames = text[: place.start()], [Frame(int(place[1]), "<module>")]
    return Failure("error", name, text, frames)


def _processor_time(pid: int | None) -> float | None:
    """Of another process, if it lives and the system tells."""
    if pid is None or sys.platform != "linux":
        return None
    try:
        # The clock that clock_getcpuclockid(3) gives, for which Python has no function.
        return time.clock_gettime(~pid << 3 | 2)
    except OSError:
        return None


if __name__ == "__main__":
    serve()
