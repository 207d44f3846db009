"""Placing the unseen cards at random, where some places can hold only some cards."""

import hashlib
import struct
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence

from games.rules.cards import PackCard
from games.rules.packs import Pack

# Passes over the cards: to forget the first arrangement, which is not random, and then between two deals.
_FIRST_PASSES = 30
_PASSES = 3


def left_in(pack: Pack, seen: Iterable[PackCard]) -> list[PackCard]:
    left = Counter(pack.cards)
    left.subtract(seen)
    if min(left.values()) < 0:
        raise ValueError("a card is seen more often than the pack has it")
    return list(left.elements())


class Unseen:
    """The cards in a row, whose first places each have a limit on what they may hold.

    To shuffle until all fit could take for ever late in a deal of tricks. So it begins with one arrangement that
    fits, and makes only the exchanges of a shuffle that keep it so. In the long run that makes all equally likely.
    """

    def __init__(self, cards: Sequence[PackCard], allowed: Sequence[Collection[PackCard]]) -> None:
        """Raises ValueError if no arrangement fits."""
        self._cards = _matched(cards, allowed)
        self._allowed = [*map(frozenset, allowed), *[frozenset(cards)] * (len(cards) - len(allowed))]
        self._fits: Callable[[Sequence[PackCard]], bool] | None = None
        self._is_mixed = False

    def allow(self, allowed: Sequence[Collection[PackCard]], fits: Callable[[Sequence[PackCard]], bool]) -> None:
        """Widen the limits of the first places, but keep to arrangements that `fits` accepts."""
        self._allowed[: len(allowed)], self._fits = map(frozenset, allowed), fits

    def shuffled(self, seed: str) -> list[PackCard]:
        cards, allowed, fits, count = self._cards, self._allowed, self._fits, len(self._cards)
        passes, self._is_mixed = _PASSES if self._is_mixed else _FIRST_PASSES, True
        digest = hashlib.shake_128(f"{seed}/unseen".encode()).digest(4 * count * passes)
        for here, (word,) in zip([*range(count)] * passes, struct.iter_unpack(">I", digest), strict=True):
            there = here + word % (count - here)
            one, other = cards[here], cards[there]
            if other in allowed[here] and one in allowed[there]:
                cards[here], cards[there] = other, one
                if fits and not fits(cards):
                    cards[here], cards[there] = one, other
        return cards.copy()


def _matched(cards: Sequence[PackCard], allowed: Sequence[Collection[PackCard]]) -> list[PackCard]:
    """An arrangement that fits, found by augmenting paths."""
    place_of: dict[int, int] = {}

    def fill(place: int, tried: set[int]) -> bool:
        fitting = [index for index, card in enumerate(cards) if card in allowed[place]]
        for index in sorted(fitting, key=place_of.__contains__):
            if index not in tried:
                tried.add(index)
                if index not in place_of or fill(place_of[index], tried):
                    place_of[index] = place
                    return True
        return False

    if not all(fill(place, set()) for place in range(len(allowed))):
        raise ValueError("the unseen cards do not fit")
    return [cards[index] for index in sorted(range(len(cards)), key=lambda index: place_of.get(index, len(allowed)))]
