"""A script as it runs at one seat of one game: its instance, and what it may ask of the service."""

from base64 import b64encode
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import msgspec

from games.bots.scripts import limits, messages
from games.bots.scripts.messages import Progress, Reply, Request, Start
from games.bots.scripts.sandbox import Instance, StoppedError
from games.bots.scripts.source import MAIN, Program
from games.bots.simulation import simulate
from games.common import pausing


class Question(NamedTuple):
    """A view as JSON, and apart from it the two fields that never change in a game. With none, only load."""

    view: bytes | None
    rules: object = None
    ranks: object = None


class Running:
    def __init__(self, program: Program, budget: int) -> None:
        self._program, self._budget, self._instance = program, budget, Instance()
        self._is_new = True
        self.progress = Progress()

    @property
    def fuel_used(self) -> int:
        """For the latest question."""
        return self._instance.fuel_used

    def answer(self, question: Question, *, watched: bool = False) -> Reply:
        """Raises StoppedError. If it is `watched` it runs slower, and `progress` says where it had got to."""
        pausing.between_moves()
        request = Request(question.view and msgspec.Raw(question.view), watched=watched)  # type: ignore[arg-type]
        if self._is_new:
            files, self._is_new = self._program.files, False
            sizes = {path: len(content) for path, content in files.items()}
            request.start = Start(_compiled(MAIN, files[MAIN]), sizes, question.rules, question.ranks)
        text = self._instance.run(messages.encode(request).decode(), self._budget, self._reply_to)
        try:
            reply = messages.decode_reply(text)
        except (msgspec.DecodeError, RecursionError):
            raise StoppedError("other") from None
        if reply.failure and reply.failure.name == "MemoryError":
            self.progress = Progress(reply.failure.frames or self.progress.frames, reply.printed)
            raise StoppedError("memory")
        return reply

    def _serve(self, call: messages.Call) -> object:
        if isinstance(call, Progress):
            self.progress = call
            return None
        if isinstance(call, messages.Simulate):
            return simulate(call.view, call.move, games=call.games, bot=call.bot, charge=self._instance.charge)
        if (content := self._program.files.get(call.path)) is None:
            raise ValueError("the script has no such file")
        if isinstance(call, messages.Read):
            return b64encode(content).decode()
        return _compiled(call.path, content) if call.path.endswith(".py") else ""

    def _reply_to(self, request: str) -> str:
        """A refusal, which the script gets as a ValueError, and a result."""
        try:
            return messages.encode([None, self._serve(messages.decode_call(request))]).decode()
        except (ValueError, TypeError, RecursionError, msgspec.DecodeError) as error:
            return messages.encode([str(error) or type(error).__name__, None]).decode()


@lru_cache(maxsize=128)
def _compiled(path: str, source: bytes) -> str:
    """So that no game pays for compiling. It is done in a sandbox too, and gives nothing if the file has an error."""
    request = messages.encode({"path": path, "source": source.decode()}).decode()
    with suppress(StoppedError):
        return Instance().run(request, limits.MOVE_FUEL)
    return ""
