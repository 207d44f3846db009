"""The state of a game of five-card Kille."""

from collections.abc import Hashable

from games.rules.five_card.events import (
    Bid,
    CardsDrawn,
    Checked,
    Folded,
    Knocked,
    PotMatched,
    PotTaken,
    SkituppslagShown,
)
from games.rules.five_card.options import FiveCardRules
from games.rules.state import folds
from games.rules.tricks.events import HandsDealt
from games.rules.tricks.state import TrickState


class FiveCardState(TrickState[FiveCardRules]):
    def __init__(self, rules: FiveCardRules, size: int, dealer: int) -> None:
        super().__init__(rules, size, dealer)
        self.taken = [0] * size
        self.bids: dict[int, Bid] = {}
        self.to_bid: list[int] = []

    def hands_dealt(self, event: HandsDealt) -> None:
        super().hands_dealt(event)
        self.bids, self.to_bid, self.playing = {}, list(event.seats), ()

    @folds(Checked, Folded, Knocked)
    def bid(self, event: Checked | Folded | Knocked) -> None:
        self.bids[event.seat] = event.move
        self.to_bid.remove(event.seat)
        if isinstance(event, Checked):
            self.to_bid.append(event.seat)

    @folds(CardsDrawn)
    def cards_drawn(self, event: CardsDrawn) -> None:
        self.hands[event.seat] += event.cards
        self.playing += (event.seat,)

    @folds(SkituppslagShown)
    def skituppslag_shown(self, _event: SkituppslagShown) -> None:
        """The cards stay in the hand, and the deal ends at once."""

    @folds(PotMatched)
    def pot_matched(self, event: PotMatched) -> None:
        for seat in event.seats:
            self.pay(seat, event.amount)

    @folds(PotTaken)
    def pot_taken(self, event: PotTaken) -> None:
        for seat in event.seats:
            self.taken[seat] += event.amount
            self.pot -= event.amount

    @property
    def carried(self) -> Hashable:
        return super().carried, tuple(self.taken)

    @property
    def deals_in_game(self) -> int:
        return self.rules.deals or self.size

    def who(self, bid: Bid) -> tuple[int, ...]:
        """Those whose last word was this, from the dealer's left."""
        return tuple(seat for seat in self.order if self.bids.get(seat) is bid)
