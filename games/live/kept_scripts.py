"""The instances of live tables' scripts that this process keeps between moves.

It only saves time: a script that is not found here is given its views again. So only the costly ones are kept.
"""

import threading
from random import Random

from games.bots.scripts.bot import Memory
from games.rules.state import MOST_SEATS
from games.tables.models import Table

# A full table's. Each may hold as much memory as a script is allowed.
_MOST = MOST_SEATS
QUICK_TO_REBUILD = 100_000_000

# With the seed, since a restore may give a table's id to another game.
_kept: dict[tuple[int, str, int], tuple[Memory, Random]] = {}
_lock = threading.Lock()


def keep(table: Table, seat: int, memory: Memory, rng: Random) -> None:
    if memory.spent > QUICK_TO_REBUILD:
        with _lock:
            _kept[table.pk, table.seed, seat] = memory, rng
            if len(_kept) > _MOST:
                del _kept[next(iter(_kept))]


def take(table: Table, seat: int) -> tuple[Memory, Random] | None:
    with _lock:
        return _kept.pop((table.pk, table.seed, seat), None)
