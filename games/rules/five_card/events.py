"""The moves and events that only five-card Kille has."""

from games.rules.cards import Card, Hand
from games.rules.events import Chose, Event
from games.rules.moves import Move


class Bid(Move):
    CHECK = "check"
    FOLD = "fold"
    KNOCK = "knock"


class Checked(Chose, frozen=True, tag="checked"):
    """A player put off choosing, while nobody had knocked."""

    move = Bid.CHECK


class Folded(Chose, frozen=True, tag="folded"):
    """A player gave up this deal."""

    move = Bid.FOLD


class Knocked(Chose, frozen=True, tag="knocked"):
    """A player chose to play for the pot."""

    move = Bid.KNOCK


class CardsDrawn(Event, frozen=True, tag="cards_drawn"):
    """A knocker got two further cards."""

    seat: int
    cards: Hand

    @property
    def drawn(self) -> Hand:
        return self.cards


class SkituppslagShown(Event, frozen=True, tag="skituppslag_shown"):
    """A knocker showed three or more of the Masks, Flowerpots and Wreaths."""

    seat: int
    cards: tuple[Card, ...]


class PotMatched(Event, frozen=True, tag="pot_matched"):
    """Each of these knockers lost, and paid in as much as the pot held when play ended."""

    seats: tuple[int, ...]
    amount: int


class PotTaken(Event, frozen=True, tag="pot_taken"):
    """Each of these seats took `amount` from the pot: a deal's winner, or everybody when the last deal had none."""

    seats: tuple[int, ...]
    amount: int
