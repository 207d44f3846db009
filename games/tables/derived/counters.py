"""What the tallies count. Projections add to these counters and statistics read them, so both use the same names.

To add a counter, give it the next TALLY_VERSION as `since`. A table is counted under its own version until an upgrade
has recounted it, so removing it takes away only what it added.
"""

from collections import defaultdict
from functools import cache, lru_cache
from typing import Any, NamedTuple, Self

from games.rules.cards import PackCard
from games.rules.game import Game
from games.rules.moves import Move

# Users make cards, so the counters that are named after them are not kept for ever.
_kept = lru_cache(maxsize=4096)


class Counter(str):
    """One running sum. Its text is its stored key. Only a `signed` one can be below zero."""

    since: int
    signed: bool

    def __new__(cls, key: str, *, since: int = 1, signed: bool = False) -> Self:
        counter = super().__new__(cls, key)
        counter.since, counter.signed = since, signed
        return counter

    @classmethod
    def stored(cls, key: str) -> Self:
        """For a key that is read back."""
        return cls(key, signed=key.rpartition(":")[2] in ("net", "xx", "xn"))


Counts = defaultdict[Counter, int]
# In place of a player's id, for the counts of the table itself.
WHOLE_TABLE = 0


class Moments(NamedTuple):
    """A sum and the sum of its terms' squares, from which come a mean and its interval."""

    total: Counter
    squares: Counter

    @classmethod
    def named(cls, key: str, *, signed: bool = False) -> Self:
        return cls(Counter(key, signed=signed), Counter(f"{key}:squared"))

    def add(self, counts: Counts, value: int) -> None:
        counts[self.total] += value
        counts[self.squares] += value * value


# Of a table, and of a player.
GAMES = Counter("games")

# Of a player. Money is in counters, the game's chips.
DEALS = Counter("deals")
WINS = Counter("wins")
PLACES = Counter("places")
NET = Moments.named("net", signed=True)
# Of their games, those of which only the places are known.
GAMES_WITHOUT_NET = Counter("games:without_net")
REENTRY_COUNT = Counter("reentry:count")
REENTRY_GAMES = Counter("reentry:games")
REENTRY_WINS = Counter("reentry:wins")
# What they paid from their first re-entry on, and what they took for it.
REENTRY_PAID = Counter("reentry:paid")
REENTRY_TAKEN = Counter("reentry:taken")


@_kept
def exits(cause: str) -> Counter:
    return Counter(f"exit:{cause}")


@_kept
def lives_lost(cause: str) -> Counter:
    return Counter(f"lives:{cause}")


@_kept
def turns(pack: str, card: PackCard, move: Move) -> Counter:
    return _of_pack(pack, f"turn:{card}:{move}")


# Of a table.
LENGTH = Moments.named("length")
POT = Moments.named("pot")
REENTRIES = Moments.named("reentries")
# Deals that were played out with every seat in.
FULL_DEALS = Counter("full_deals")
NOBODY_OUT = Counter("played_out:nobody_out")
SOMEBODY_OUT = Counter("played_out:somebody_out")


class Position(NamedTuple):
    wins: Counter
    net: Moments
    exits: Counter


@cache
def position(number: int) -> Position:
    """Position 1 is on the dealer's left."""
    key = f"position:{number}"
    return Position(Counter(f"{key}:wins"), Moments.named(f"{key}:net", signed=True), Counter(f"{key}:exits"))


@cache
def endings(ending: str) -> Counter:
    return Counter(f"ending:{ending}")


@cache
def swaps(pack: str) -> Counter:
    return _of_pack(pack, "swaps")


@_kept
def outcomes(pack: str, card: PackCard, move: Move, lost: bool) -> Counter:
    return _of_pack(pack, f"turn:{card}:{move}:{'out' if lost else 'in'}")


@_kept
def meetings(pack: str, power: PackCard) -> Counter:
    return _of_pack(pack, f"met:{power}")


def pack_of(game: Game[Any]) -> str:
    """What its cards are counted under. A 7 is another card in each pack, so their counts must not add up.

    Users' packs share one name, and are read only for one set of rules at a time.
    """
    return "own" if game.pack.is_own else game.key


def _of_pack(pack: str, key: str) -> Counter:
    return Counter(key if pack == "one_card" else f"{pack}:{key}")
