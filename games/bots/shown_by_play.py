"""What the cards played in a deal of tricks show of those that are still held."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Protocol

from games.rules.cards import RANKS, Card
from games.rules.krypkille.options import KrypkilleRules
from games.rules.options import Rules


class _Play(Protocol):
    @property
    def seat(self) -> int: ...

    @property
    def card(self) -> Card: ...


def rank_limits(rules: Rules, tricks: Iterable[Sequence[_Play]]) -> defaultdict[int, tuple[int, int]]:
    """By seat: the lowest rank that it can still hold, and the lowest above that which it cannot.

    A card that creeps is its player's lowest. Where a player must beat if they can, one who did not could not.
    """
    creeps = isinstance(rules, KrypkilleRules)
    must_beat, beats_best = (
        (rules.must_beat, rules.beat == "best") if isinstance(rules, KrypkilleRules) else (True, True)
    )
    limits = defaultdict[int, tuple[int, int]](lambda: (0, len(RANKS)))
    for trick in tricks:
        to_beat = 0
        for play in trick:
            if (rank := play.card.rank) < to_beat:
                low, high = limits[play.seat]
                limits[play.seat] = max(low, rank) if creeps else low, min(high, to_beat) if must_beat else high
            to_beat = max(to_beat, rank) if beats_best else rank
    return limits
