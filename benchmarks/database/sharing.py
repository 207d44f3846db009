"""How much time goes on what only one can do at a time, which bounds what more workers can give."""

import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from statistics import median
from typing import Any
from unittest.mock import patch

from django.contrib.auth.models import User
from django.db import connection

from benchmarks.database import load
from benchmarks.figures import report
from games.feed.models import Change
from games.players.players import entry_called
from games.site.db.locks import Lock
from games.site.scopes import OPERATOR
from games.variants.models import Variant
from tests.support.tournaments import claim_any, play_a_batch
from tournaments.experiments import starting
from tournaments.runs import batches, lifecycle, result_queue
from tournaments.runs.models import Tournament
from tournaments.runs.worker import Worker

GAMES = 12_000
ANY = "any"
# About as many batches as ten workers commit in a second.
MANY = 30
_ROWS = re.compile(r'^(?:UPDATE|DELETE FROM) "(\w+)"|^SELECT .*? FROM "(\w+)".* FOR (?:NO KEY )?UPDATE', re.DOTALL)
_TABLE = re.compile(r"LOCK TABLE (\w+) IN EXCLUSIVE")


def lock_taken_by(sql: str, values: Any) -> str | None:
    """Any lock that keeps another writer out, whichever code takes it. A batch's row is its own worker's."""
    if "pg_advisory_xact_lock(" in sql:
        return Lock(values[0]).name.lower() if len(values) == 1 else str(values[0])
    found = _ROWS.match(sql) or _TABLE.match(sql)
    table = found and next(filter(None, found.groups()))
    return None if table == "tournaments_batch" else table


@contextmanager
def timing_locks(held: defaultdict[str, float]) -> Iterator[None]:
    """Add the seconds from asking for each lock to the end of its commit."""
    since: dict[str, float] = {}
    commit = connection.commit

    def release() -> None:
        for lock, start in since.items():
            held[lock] += time.perf_counter() - start
        since.clear()

    def executing(execute: Callable[..., object], sql: str, values: Any, *rest: object) -> object:
        if lock := lock_taken_by(sql, values):
            since.setdefault(ANY, time.perf_counter())
            since.setdefault(lock, time.perf_counter())
        done = execute(sql, values, *rest)
        if not connection.in_atomic_block:
            release()
        return done

    def committing() -> None:
        commit()
        release()

    with connection.execute_wrapper(executing), patch.object(connection, "commit", committing):
        yield


def beat(held: defaultdict[str, float]) -> None:
    with timing_locks(held):
        batches.count_queued()
        Change.objects.number()


def measure(what: str) -> None:
    """One worker plays all that is waiting, from the first claim to the end. Beat has a turn each second."""
    by_worker, by_beat = defaultdict[str, float](float), defaultdict[str, float](float)
    working, next_beat, is_busy, worker = 0.0, 1.0, True, Worker()
    while is_busy:
        start = time.perf_counter()
        with timing_locks(by_worker):
            is_busy = worker.take_turn()
        working += time.perf_counter() - start
        if working >= next_beat:
            beat(by_beat)
            next_beat += 1
    share = by_worker[ANY] / working
    report(f"Share of a worker's time under any shared lock: {what}", f"{share:.2%}", "below 1%", met=share < 0.01)
    report("The same by lock", _by_lock(by_worker, working))
    report("Share of beat's time under any lock, and by lock", _by_lock(by_beat, working))


def _by_lock(held: dict[str, float], whole: float) -> str:
    longest_first = sorted(held.items(), key=lambda each: -each[1])
    return ", ".join(f"{lock} {seconds / whole:.2%}" for lock, seconds in longest_first)


def measure_the_cap(what: str) -> None:
    """Beat's time for a run is a fixed part, which more workers do not add to, and a part for each batch."""

    def played_and_counted(count: int) -> tuple[float, float]:
        start, held = time.perf_counter(), defaultdict[str, float](float)
        for _ in range(count):
            assert play_a_batch()
        playing = time.perf_counter() - start
        beat(held)
        return playing / count, held[ANY]

    with patch.object(result_queue, "LEFT_FOR_BEAT", timedelta(hours=1)):
        one = median(played_and_counted(1)[1] for _ in range(5))
        a_batch, many = played_and_counted(MANY)
    each = (many - one) / (MANY - 1)
    report(f"Beat's time under locks to count 1 batch, and {MANY}: {what}", f"{one * 1000:.0f}, {many * 1000:.0f} ms")
    report("Its time for one more batch, against a worker's", f"{each / a_batch:.2%} of {a_batch * 1000:.0f} ms")


def main() -> None:
    owner, variant = User.objects.create(username="boss", is_staff=True), Variant.objects.unscoped().get(slug="classic")
    a, b = (entry_called(slug, OPERATOR) for slug in ("counter", "threshold-5"))

    def tournament(games: int, keep: str) -> None:
        made = load.schedule(games, f"{games} {keep}")
        Tournament.objects.unscoped().filter(pk=made.pk).update(keep=keep)
        lifecycle.start(made.pk)

    def comparison(games: int) -> None:
        starting.compare_bots(owner, a=a, b=b, variant=variant, games=games, seed="sharing")

    loads: dict[str, Callable[[int], None]] = {
        "a tournament that keeps its games": lambda games: tournament(games, "games"),
        "one that keeps totals": lambda games: tournament(3 * games, "totals"),
        "a comparison": lambda games: comparison(3 * games),
    }
    for what, start in loads.items():
        start(GAMES)
        measure(what)
    for what, start in loads.items():
        start(5 * GAMES)
        measure_the_cap(what)
        claimed = claim_any()
        assert claimed
        claimed.kind.fail(claimed.run.pk, "It has been measured.")


if __name__ == "__main__":
    main()
