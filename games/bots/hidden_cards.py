"""The cards that a seat has not seen in a deal of one card each, and what the rules allow each of them to be.

A deal's cards are numbered as slots: those dealt, in turn order, and then those drawn so far. The
hidden ones are dropped at once and stand-ins put in their place, so nothing after can depend on them.
"""

from collections.abc import Sequence
from typing import Generic, TypeVar

from games.bots.staged_deal import EmptyStockError, Layout, StagedDeal
from games.rules.cards import PackCard, Seen
from games.rules.events import Chose, Event
from games.rules.one_card.events import Swapped
from games.rules.refusals import UnseenCardError
from games.rules.views import EYES_OF

DealT = TypeVar("DealT", bound=StagedDeal)


class HiddenCards(Generic[DealT]):
    def __init__(self, trial: DealT, events: Sequence[Event], seat: int) -> None:
        """`trial` is not yet dealt, and `events` lead from the dealing to the seat's choice.

        Raises UnseenCardError if they lack a card that the seat saw.
        """
        self.seat, self.trial = seat, trial
        self._eyes = EYES_OF[seat]
        self._seen = [trial.game.conceal(event, self._eyes) for event in events]
        self._made = [event for event in self._seen if isinstance(event, Chose)]

        trial.apply(self._seen)
        self.view = view = trial.view()
        received = [event.gave for event in view.history if type(event) is Swapped and event.holder == seat]
        if None in (view.dealt, *received):
            raise UnseenCardError(seat)
        # By slot; None where it is hidden.
        self.cards: list[Seen] = list(trial.state.cards.values())

        plain, self.pack = view.rules.plain_cards, view.rules.pack
        self._stood_in = [card or plain[0] for card in self.cards]
        # For each hidden slot, the cards with which the rules would have led to what the seat saw.
        self.possible = {
            slot: [card for card in self.pack.ranks if card in plain or self._fits(slot, card)]
            for slot, known in enumerate(self.cards)
            if known is None
        }

    def suppose(self, cards: Sequence[PackCard]) -> None:
        """Bring the trial to the choice, with these cards in the slots and any more of them in the stock."""
        self.trial.deal(self._layout(cards))
        for made in self._made:
            self.trial.choose(made.choice, made.forced)

    def explain(self, cards: Sequence[PackCard]) -> bool:
        """As `suppose`, for cards that may not lead to what the seat saw. It says whether they did."""
        trial = self.trial
        trial.deal(self._layout(cards))
        try:
            for made in self._made:
                if trial.turn is None or trial.turn.seat != made.seat or made.choice not in trial.turn.legal:
                    return False
                trial.choose(made.choice, made.forced)
        except EmptyStockError:
            return False
        return [trial.game.conceal(event, self._eyes) for event in trial.events] == self._seen

    def _fits(self, slot: int, card: PackCard) -> bool:
        return self.explain([*self._stood_in[:slot], card, *self._stood_in[slot + 1 :]])

    def _layout(self, cards: Sequence[PackCard]) -> Layout:
        players = len(self.view.order)
        return Layout(cards[:players], cards[players:])
