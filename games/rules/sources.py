"""Where the cards come from. The rules are handed a source, and never shuffle."""

from collections.abc import Sequence
from typing import Protocol

from games.rules.cards import Hand, Seen


class CardSource(Protocol):
    def hands(self, deal: int, seats: Sequence[int], size: int) -> Sequence[Hand] | None:
        """A hand of `size` cards for each seat, or None if this deal is not to be dealt."""

    def draw(self, deal: int, position: int) -> Seen:
        """The card at this position in the deal's stock, from 0."""
