"""What a player can choose, and whose choice it is."""

from enum import StrEnum
from typing import Literal

from msgspec import Struct

from games.rules.cards import Card


class Move(StrEnum):
    """The base of each game's own moves."""


# To choose a card is to play it.
Choice = Move | Card
PLAY = "play"

# Why a move was made for a player.
Forced = Literal["timeout", "fault"]


class Turn(Struct, frozen=True, gc=False):
    """The choice that a game is waiting for. `price` is what saying yes costs, if anything."""

    seat: int
    legal: tuple[Choice, ...]
    price: int | None = None

    @property
    def moves(self) -> list[str]:
        """The names of the legal moves. They give no card away."""
        return list(dict.fromkeys(map(move_name, self.legal)))

    @property
    def cards(self) -> list[Card]:
        return [choice for choice in self.legal if isinstance(choice, Card)]


def move_name(choice: Choice) -> str:
    return PLAY if isinstance(choice, Card) else choice.value
