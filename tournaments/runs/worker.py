"""One worker process. It holds batches of several users at once, and plays each of them a short turn at a time."""

import faulthandler
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from games.common.every import Every
from games.common.parallel import rarely_collecting
from games.common.pausing import Pausable
from games.imports import jobs
from games.live import heartbeats, thinking
from games.live.thinking import Thinking
from games.site.db import leases, write_queue
from games.site.db.outages import OUTAGES, run_jobs
from tournaments.runs import batches
from tournaments.runs.batches import Claim, Demand
from tournaments.runs.models import Run
from tournaments.runs.shares import Ledger, Share

TURN_SECONDS = 0.2
# A batch that is set aside within a block keeps its scripts in memory. Beyond these a run has to wait.
MOST_HELD = 40
MOST_HELD_OF_A_SHARE = 3
# Bots have limits of their own. A plug-in that gets past those is stopped with its process, and its batch has failed.
_LONGEST_TURN_SECONDS = 600
_STANDARD_ERROR = 2


class _Held:
    def __init__(self, claim: Claim) -> None:
        self.claim, self.played_at = claim, 0.0
        self.games: Pausable[Any] = Pausable(partial(claim.kind.play, claim.run, claim.batch))


class _Option(NamedTuple):
    share: Share
    waiting_since: float
    play: Callable[[], object]


class Worker:
    def __init__(self, *, turn_seconds: float = TURN_SECONDS, on_claim: Callable[[], object] = lambda: None) -> None:
        self._turn_seconds, self._on_claim = turn_seconds, on_claim
        self._held: dict[Run, _Held] = {}
        # By space, the live table that it has set aside.
        self._tables: dict[int, Thinking] = {}
        self._ledger, self._has_said_busy = Ledger(), False

    def work(self, *, until: Callable[[], bool]) -> None:
        """Take turns while anybody wants one. What it holds outlasts an outage of the database."""
        heartbeat = Every(heartbeats.SECONDS_BETWEEN)

        def hold_on() -> None:
            batches.renew([held.claim.batch.pk for held in list(self._held.values())])
            for table in list(self._tables.values()):
                table.renew_lease()
            if heartbeat.is_due():
                run_jobs(self._show_life, jobs.tend)

        def take_turns() -> None:
            while not until():
                faulthandler.dump_traceback_later(_LONGEST_TURN_SECONDS, file=_STANDARD_ERROR, exit=True)
                if not self.take_turn():
                    return

        run_jobs(self._show_life, jobs.tend)
        try:
            with leases.renewing(hold_on):
                while not run_jobs(take_turns) and self._held:
                    time.sleep(1)
        finally:
            faulthandler.cancel_dump_traceback_later()
            self._give_up()
        if self._has_said_busy:
            run_jobs(self._show_life)

    def take_turn(self) -> bool:
        """Play for whoever has had least. Says whether anybody wanted a turn."""
        demands = batches.demands()
        for ended in self._held.keys() - {demand.run for demand in demands}:
            self._held.pop(ended).games.drop()
        for space_id in [space_id for space_id, table in self._tables.items() if not table.is_wanted()]:
            self._tables.pop(space_id).moves.drop()
        if not (options := list(self._options(demands))):
            return False
        chosen = min(options, key=lambda each: (self._ledger.lead(each.share), each.waiting_since))
        began = time.monotonic()
        try:
            chosen.play()
        finally:
            self._ledger.charge(chosen.share, time.monotonic() - began, among={each.share for each in options})
        return True

    def _show_life(self) -> None:
        heartbeats.note_worker(batches=(held := len(self._held) + len(self._tables)))
        self._has_said_busy = bool(held)

    def _give_up(self) -> None:
        """Leave what it holds to other workers."""
        while self._tables:
            self._tables.popitem()[1].moves.drop()
        while self._held:
            _run, held = self._held.popitem()
            held.games.drop()
            with suppress(*OUTAGES):
                batches.give_up(held.claim.batch)

    def _options(self, demands: list[Demand]) -> Iterator[_Option]:
        for space_id in {*thinking.awaited_in(), *self._tables}:
            yield _Option(Share("live tables", space_id), 0, partial(self._think, space_id))
        for run, held in self._held.items():
            yield _Option(run.share, held.played_at, partial(self._play, held))
        for demand in self._may_take_on(demands):
            since = demand.run.worked_at.timestamp() if demand.run.worked_at else 0
            yield _Option(demand.run.share, since, partial(self._take_on, demand.run))

    def _may_take_on(self, demands: list[Demand]) -> Iterator[Demand]:
        """A busy worker adds a batch only for a round, or for a run or a user that is worse off than those it has.

        Or in a crowd every worker would hold a batch of everybody's, and none of them would be done soon.
        """
        here, everywhere = Counter(run.share for run in self._held), Counter[Share]()
        for demand in demands:
            everywhere[demand.run.share] += demand.leased
        fewest = min((everywhere[share] for share in here), default=float("inf"))
        for demand in demands:
            share = demand.run.share
            # Half of the places are for those who have none, since a slow script keeps its place for minutes.
            places = MOST_HELD / 2 if everywhere[share] else MOST_HELD
            has_room = demand.run not in self._held and here[share] < MOST_HELD_OF_A_SHARE and len(self._held) < places
            is_due = not demand.leased or everywhere[share] < fewest or share.of == "rounds"
            if demand.has_free and has_room and is_due:
                yield demand

    def _think(self, space_id: int) -> None:
        table, is_paused = self._tables.get(space_id) or Thinking.in_space(space_id), False
        try:
            if table and not table.moves.go_on(self._turn_seconds, within_a_block=2 * self._turn_seconds):
                self._tables[space_id], is_paused = table, True
        finally:
            if not is_paused:
                self._tables.pop(space_id, None)

    def _take_on(self, run: Run) -> None:
        if claim := batches.claim(run):
            self._held[run] = _Held(claim)
            self._on_claim()
            self._play(self._held[run])

    def _play(self, held: _Held) -> None:
        batch, is_paused = held.claim.batch, False
        # It has been lost before. That must not happen again and again for the fault of another that is held here.
        is_suspect = batch.attempts > 1
        # So that a crowd all get a first result soon.
        seconds = self._turn_seconds / (1 if held.played_at or held.claim.run.worked_at else 2)
        try:
            with batches.noting_failure(batch), rarely_collecting():
                if is_suspect:
                    batches.count_attempt(batch, counts=True)
                if held.games.go_on(seconds, within_a_block=2 * self._turn_seconds):
                    with write_queue.one_long_write_at_a_time():
                        batches.commit(held.claim, held.games.result)
                    return
                if is_suspect:
                    batches.count_attempt(batch, counts=False)
                is_paused, held.played_at = True, time.time()
        finally:
            if not is_paused:
                self._held.pop(held.claim.run).games.drop()
