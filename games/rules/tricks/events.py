"""The events that the games of tricks share. A card of None is unseen."""

from games.rules.cards import Card, Hand, Seen
from games.rules.events import Chose, DealBegun, DealClosed, Event
from games.rules.moves import Choice, Move


class TrickMove(Move):
    PLAY = "play"


class HandsDealt(DealBegun, frozen=True, tag="hands_dealt"):
    """Each of `seats`, in turn order with the dealer last, was dealt its hand of `hands`."""

    hands: tuple[Hand, ...]

    @property
    def dealt(self) -> tuple[Hand, ...]:
        return self.hands


class CardPlayed(Chose, frozen=True, tag="card_played"):
    """A card was played to the trick, face up. `crept` marks one that went under the card to beat in Krypkille."""

    move = TrickMove.PLAY

    card: Seen = None
    crept: bool = False

    @property
    def choice(self) -> Choice:
        return self.card or self.move


class TrickWon(Event, frozen=True, tag="trick_won"):
    """The trick went to `seat`, who leads to the next."""

    seat: int
    card: Card


class TricksEnded(DealClosed, frozen=True, tag="tricks_ended"):
    """A deal of a game of tricks ended. The hands of those who `folded` stay hidden until the game ends."""

    winner: int | None = None
    folded: tuple[int, ...] = ()

    @property
    def taker(self) -> int | None:
        return self.winner
