"""A script as a bot. It runs from the start of a game to its end, in an instance of its own for each seat.

What it remembers follows from the views that it has had. So wherever its instance is not at hand, as after a
restart or in the second branch of a forked game, a new one is given the same views again.
"""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from copy import copy
from random import Random
from typing import Any, NamedTuple, Self

import msgspec

from games.bots.faults import BotFault, FaultError, illegal_fault, shown_traceback
from games.bots.plain_view import earlier_views, last_choice, plain_view
from games.bots.scripts import limits, messages
from games.bots.scripts.faults import raised_fault, stopped_fault
from games.bots.scripts.messages import Progress, Reply
from games.bots.scripts.running import Question, Running
from games.bots.scripts.sandbox import Stop, StoppedError
from games.bots.scripts.source import Program, ScriptError
from games.bots.supervised import MOST_TIMEOUTS, BenchedError, Supervised
from games.common.language import _, translatable
from games.common.text import as_printable
from games.rules.match import Match
from games.rules.moves import Choice
from games.rules.registry import GAMES
from games.rules.views import View


class Memory(NamedTuple):
    """What a script has been asked at one seat since it was last started, and the `fuel` that took.

    `spent` is the fuel of its whole game, and its last choice is the event with the index `at`. Forks share a
    memory, and the first to go on takes `running`.
    """

    questions: tuple[Question, ...]
    running: list[Running]
    fuel: int = 0
    spent: int = 0
    at: int = 0


_NOTHING = Memory((), [])


class ScriptBot(Supervised):
    description = translatable("Plays by its owner's script.")
    remembers = True

    def __init__(
        self,
        program: Program,
        *,
        version: int = 1,
        games: Collection[str] = tuple(GAMES),
        file: str = "script",
        budget: int = limits.MOVE_FUEL,
    ) -> None:
        """`file` is what tracebacks call a script of one file, and `budget` is its fuel for a move."""
        super().__init__()
        self.program, self.version, self.games, self.file, self.budget = program, version, games, file, budget
        # In its costliest move.
        self.most_fuel = 0
        # The ways of being stopped whose place is known.
        self._watched: set[Stop] = set()

    def forgetful(self) -> Self:
        """The same script started anew for each move, for an analysis whose views come from no real game."""
        twin = copy(self)
        twin.remembers = False
        return twin

    def begin_batch(self) -> None:
        """Only this batch's time-outs count, so that no game depends on which batches were played before it."""
        self.timeouts = self.fuel_used = 0

    def check_loads(self) -> None:
        """Raises ScriptError with the line and the message."""
        outcome = self._ask(_NOTHING, Question(None))[1]
        if isinstance(outcome, BotFault):
            reason = str(outcome.message)
            if outcome.kind == "timeout":
                reason = _("Its lines outside `choose` use more than {fuel:,} fuel.", fuel=self.budget)
            if outcome.line:
                reason = _("Line {line}: {reason}", line=outcome.line, reason=reason)
            elif outcome.traceback:
                reason = shown_traceback(outcome.traceback)
            raise ScriptError(_("The script does not load. {reason}", reason=reason), line=outcome.line)

    def attempt(self, view: View, rng: Random, match: Match | None) -> Choice:
        if match is None:
            fields = view.as_dict()
            answer, _printed = self.answer({**fields, "since": fields.get("history", ()), "random": rng.random()})
        else:
            answer, _printed = self.answer_in(match, view, rng)
        return view.legal[view.legal.index(answer)]

    def answer(self, view: Mapping[str, Any]) -> tuple[str, str]:
        """For a plain view by itself: a legal answer and what was printed, or else FaultError."""
        return _judged(self._ask(_NOTHING, _question(view))[1], view)

    def answer_in(self, match: Match, view: View, rng: Random) -> tuple[str, str]:
        """As `answer`, with all that it remembers of the match. It takes a number from `rng` for each view."""
        seat, events = view.seat, match.events
        memory = match.memories.get((self, seat), _NOTHING)
        if last_choice(events, seat) != memory.at:
            memory = self._caught_up(memory, match, seat, rng)
        fields = plain_view(view, events)
        fields["random"] = rng.random()
        memory, outcome = self._ask(memory, _question(fields))
        match.memories = {**match.memories, (self, seat): memory._replace(at=len(events))}
        return _judged(outcome, fields)

    def _caught_up(self, memory: Memory, match: Match, seat: int, rng: Random) -> Memory:
        """Its answers to the views that it has missed come too late to count, and so do its faults."""
        timeouts = 0
        for view in earlier_views(match.events, seat, after=memory.at):
            self.check_not_benched()
            memory, outcome = self._ask(memory, _question({**view, "random": rng.random()}), is_past=True)
            timeouts += isinstance(outcome, BotFault) and outcome.is_runaway
            if timeouts == MOST_TIMEOUTS:
                self.timeouts = MOST_TIMEOUTS
                raise BenchedError
        return memory

    def _ask(self, memory: Memory, question: Question, *, is_past: bool = False) -> tuple[Memory, Reply | BotFault]:
        """A script that is stopped loses its instance, and starts anew at its next move."""
        self.fuel_used += 0 if memory.running else memory.fuel
        running = memory.running.pop() if memory.running else self._rebuilt(memory)
        try:
            reply = running.answer(question)
        except StoppedError as stop:
            is_told = is_past or (stop.why == "memory" and running.progress.frames)
            progress = running.progress if is_told else self._where_it_stops(memory, question, stop.why)
            anew = Memory((), [], spent=memory.spent + running.fuel_used)
            return anew, stopped_fault(stop.why, self.budget, progress, self.program, self.file)
        finally:
            self.fuel_used += running.fuel_used
            self.most_fuel = max(self.most_fuel, running.fuel_used)
        used = running.fuel_used
        memory = Memory((*memory.questions, question), [running], memory.fuel + used, memory.spent + used)
        if reply.failure:
            return memory, raised_fault(reply.failure, reply.printed, self.program, self.file)
        return memory, reply

    def _rebuilt(self, memory: Memory) -> Running:
        running = Running(self.program, self.budget)
        for question in memory.questions:
            running.answer(question)
        return running

    def _where_it_stops(self, memory: Memory, question: Question, why: Stop) -> Progress:
        """A stopped instance can tell nothing, so the move is run again and watched. Only the first fault is kept."""
        if why in self._watched:
            return Progress()
        self._watched.add(why)
        running = self._rebuilt(memory)
        with suppress(StoppedError):
            running.answer(question, watched=True)
        return running.progress


def _question(view: Mapping[str, Any]) -> Question:
    changing = dict(view)
    rules, ranks = changing.pop("rules", {}), changing.pop("ranks", {})
    return Question(messages.encode(changing), rules, ranks)


def _judged(outcome: Reply | BotFault, view: Mapping[str, Any]) -> tuple[str, str]:
    legal: Sequence[str] = view["legal"]
    if isinstance(outcome, BotFault):
        fault = outcome
    elif outcome.is_text and outcome.answer in legal:
        return outcome.answer, outcome.printed
    else:
        text = outcome.answer
        fault = illegal_fault(text, legal) if outcome.is_text else illegal_fault(None, legal, shown=text)
        fault.printed = as_printable(outcome.printed)
    fault.view = msgspec.json.decode(messages.encode(view))
    raise FaultError(fault)
