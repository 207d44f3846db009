"""Where the cards come from. The rules are handed a source, and never shuffle."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from games.rules.cards import Hand, Seen


class CardSource(Protocol):
    def hands(self, deal: int, seats: Sequence[int], size: int) -> Sequence[Hand] | None:
        """A hand of `size` cards for each seat, or None if this deal is not to be dealt."""

    def draw(self, deal: int, position: int) -> Seen:
        """The card at this position in the deal's stock, from 0."""


@runtime_checkable
class MarkedSource(Protocol):
    """A record, which may have cards that nobody saw, and a mark for each player who went out."""

    def marked_out(self) -> frozenset[int] | None:
        """Who went out of the deal in play, or None if that was not noted."""


def marked_out(source: CardSource) -> frozenset[int] | None:
    return source.marked_out() if isinstance(source, MarkedSource) else None
