"""A script as a bot, and its trial: a few games from which its author learns at once how it does."""

from collections.abc import Collection, Sequence
from itertools import groupby
from random import Random

import msgspec
from msgspec import Struct

from games.bots.faults import BotFault, FaultError, death_fault, error_fault, illegal_fault
from games.bots.registry import BUILT_IN
from games.bots.runner import play_game
from games.bots.scripts import limits, sandbox
from games.bots.scripts.messages import Answer, Failure, Reply
from games.bots.scripts.source import Program, ScriptError, can_share_a_sandbox
from games.bots.side_by_side import in_a_batch, side_by_side
from games.bots.supervised import Supervised, slow_average_fault, slow_move_fault, take_faults
from games.common.language import _, translatable
from games.common.text import as_printable
from games.rules.events import Chose
from games.rules.moves import Choice
from games.rules.registry import GAMES
from games.rules.views import View

_MOST_FRAMES = 30
_encode = msgspec.json.Encoder().encode
_GAMES_OF_EACH = 3
_SEATS = 4


class ScriptBot(Supervised):
    description = translatable("Plays by its owner's script.")

    def __init__(
        self, program: Program, *, version: int = 1, games: Collection[str] = tuple(GAMES), file: str = "script"
    ) -> None:
        """`file` is what tracebacks call it."""
        super().__init__()
        self.program, self.version, self.games, self.file = program, version, games, file
        self.script = script = program.main
        self.seconds_left, self.seconds_gained = limits.RESERVE_SECONDS, limits.GAINED_SECONDS
        self.seconds_used = 0.0
        self._shares = can_share_a_sandbox(script)

    def check_loads(self) -> None:
        """Raises ScriptError with the line and the message."""
        if failure := sandbox.run(self.script, []).failure:
            fault = self._fault(failure)
            reason = str(fault.message)
            if failure.kind == "timeout":
                reason = _("Its lines outside `choose` take more than {seconds:g} s.", seconds=limits.MOVE_SECONDS)
            if fault.line:
                reason = _("Line {line}: {reason}", line=fault.line, reason=reason)
            raise ScriptError(_("The script does not load. {reason}", reason=reason), line=fault.line)

    def attempt(self, view: View, rng: Random) -> Choice:
        question = _encode({**view.as_dict(), "random": rng.random()})
        answer = in_a_batch(self._answer_all, question) if self._shares else None
        if answer and answer.is_text and answer.text in view.legal:
            text = answer.text
        else:
            # What went wrong in a batch is tried alone, so that a fault and its printed text are one view's own.
            self.check_not_benched()
            text, _ = self.answer_alone(question, view.legal)
        return view.legal[view.legal.index(text)]

    def answer_alone(self, question: bytes, legal: Sequence[str]) -> tuple[str, str]:
        """For one view as JSON: a legal answer and what was printed, or else FaultError."""
        if self.seconds_left < 0:
            self.seconds_left = 0
            fault = slow_average_fault(limits.GAINED_SECONDS)
        else:
            reply = sandbox.run(self.script, [question])
            self._charge(reply, moves=1)
            if reply.failure:
                fault = self._fault(reply.failure)
            elif not (answer := reply.answers[0]).is_text:
                fault = illegal_fault(None, legal, shown=answer.text)
            elif answer.text not in legal:
                fault = illegal_fault(answer.text, legal)
            else:
                return answer.text, reply.printed
            fault.printed = as_printable(reply.printed)
        fault.view = msgspec.json.decode(question)
        raise FaultError(fault)

    def _answer_all(self, questions: list[bytes]) -> Sequence[Answer] | None:
        if self.is_benched or self.seconds_left < 0:
            return None
        reply = sandbox.run(self.script, questions)
        if reply.failure:
            return None
        self._charge(reply, moves=len(questions))
        return reply.answers

    def _charge(self, reply: Reply, *, moves: int) -> None:
        self.seconds_used += reply.seconds
        self.seconds_left += moves * self.seconds_gained - reply.seconds

    def _fault(self, failure: Failure) -> BotFault:
        if failure.kind == "timeout":
            return slow_move_fault(limits.MOVE_SECONDS)
        if failure.kind == "died":
            return death_fault()
        lines = dict(enumerate(self.script.split("\n"), 1))
        frames = "".join(
            f'  File "{self.file}", line {frame.line}, in {frame.function:.200}\n'
            f"    {lines.get(frame.line, '').strip():.200}\n"
            for frame, _ in groupby(failure.frames[-_MOST_FRAMES:])
        )
        return error_fault(failure.name, failure.text, lines=[frame.line for frame in failure.frames], frames=frames)


class Trial(Struct):
    """How a script did in a few games of one kind, among bots that play at random. It is stored."""

    game: str
    moves: int
    forced_moves: int
    seconds_a_move: float
    faults: list[BotFault]


def try_out(bot: ScriptBot) -> list[Trial]:
    """Raises ScriptError if it does not load. A fault in play is only reported."""
    bot.check_loads()
    return [_trial(bot, game) for game in bot.games]


def _trial(bot: ScriptBot, game: str) -> Trial:
    bot.seconds_used = 0
    bots = [bot, *[BUILT_IN["random"]] * (_SEATS - 1)]
    played = side_by_side(
        lambda number: play_game(GAMES[game].default_rules, bots, f"trial/{number}"), range(_GAMES_OF_EACH)
    )
    own = [event for match in played for event in match.events if isinstance(event, Chose) and event.seat == 0]
    forced = sum(bool(event.forced) for event in own)
    return Trial(game, len(own), forced, round(bot.seconds_used / len(own), 6), take_faults(bot))
