"""What a seat knew when it chose, and what that says of the cards that it had not seen.

A deal's cards are numbered as slots: those dealt, in turn order, and then those drawn so far. The
hidden ones are dropped at once and stand-ins put in their place, so nothing after can depend on them.
"""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from games.analysis.chances import Model
from games.analysis.positions import Position
from games.analysis.trial_deal import GAME, EmptyStockError, Layout, TrialDeal
from games.rules.cards import HARLEQUIN, RANKS, Card, Seen
from games.rules.events import Chose
from games.rules.moves import Choice
from games.rules.one_card.events import Swapped
from games.rules.one_card.swapping import POWERS
from games.rules.one_card.views import OneCardView
from games.rules.refusals import UnseenCardError
from games.rules.views import EYES_OF

# How often an earlier choice is taken to have been made at random. Without it, one odd move would fit no cards at all.
SLIP = 0.05

# Until the showdown the rules treat these all alike. There are more of them than a deal can hide.
PLAIN = tuple(card for card in RANKS if card not in POWERS and card is not HARLEQUIN)


class Clue(NamedTuple):
    """Another's earlier choice. `view` is what they knew, with `stand_ins` for the hidden cards in `slots`."""

    view: OneCardView
    choice: Choice
    slots: tuple[int, ...]
    stand_ins: tuple[Card, ...]
    # Whether the card that they held would have been low, had it been a Harlequin.
    low: bool

    def likelihood(self, cards: Sequence[Card], model: Model) -> float:
        """The chance of that choice, had the slots held these cards."""
        view = self.view
        real = dict[Seen, Seen](zip(self.stand_ins, cards, strict=True)).get
        card = real(view.card, view.card)
        history = [
            replace(event, gave=real(event.gave, event.gave), got=real(event.got, event.got))
            if type(event) is Swapped and view.seat in (event.seat, event.holder)
            else event
            for event in view.history
        ]
        view = replace(
            view,
            card=card,
            dealt=real(view.dealt, view.dealt),
            low_harlequin=self.low and card is HARLEQUIN,
            history=tuple(history),
        )
        return (1 - SLIP) * model.chances(view).get(self.choice, 0.0) + SLIP / len(view.legal)


class Knowledge:
    def __init__(self, position: Position) -> None:
        """Raises UnseenCardError if the seat saw a card that the record does not give."""
        self.seat = position.made.seat
        self.trial = TrialDeal(position.before)
        self._eyes = EYES_OF[self.seat]
        self._seen = [GAME.conceal(event, self._eyes) for event in position.events]
        self._made = [event for event in self._seen if isinstance(event, Chose)]

        self.trial.apply(self._seen)
        self.view = view = self.trial.view()
        received = [event.gave for event in view.history if type(event) is Swapped and event.holder == self.seat]
        if None in (view.dealt, *received):
            raise UnseenCardError(self.seat)
        # By slot; None where it is hidden.
        self.cards: list[Seen] = list(self.trial.state.cards.values())

        spare = (card for card in PLAIN if card not in self.cards)
        self._stood_in = [card or next(spare) for card in self.cards]
        # For each hidden slot, the cards with which the rules would have led to what the seat saw.
        self.possible = {
            slot: [card for card in RANKS if card in PLAIN or self._fits(slot, card)]
            for slot, known in enumerate(self.cards)
            if known is None
        }

    def clues(self) -> list[Clue]:
        trial, clues = self.trial, []
        slot_of = {self._stood_in[slot]: slot for slot in self.possible}
        trial.deal(self._layout(self._stood_in))
        for made in self._made:
            view = trial.view()
            swapped = [card for event in view.history if type(event) is Swapped for card in (event.gave, event.got)]
            stand_ins = tuple(card for card in slot_of if card in (view.card, view.dealt, *swapped))
            # A move that was made for a player says nothing of their card.
            if stand_ins and not made.forced:
                slots = tuple(slot_of[card] for card in stand_ins)
                clues.append(Clue(view, made.choice, slots, stand_ins, trial.state.held[made.seat] in trial.state.low))
            trial.choose(made.choice, made.forced)
        return clues

    def suppose(self, cards: Sequence[Card]) -> None:
        """Bring the trial to the choice, with these cards in the slots and any more of them in the stock."""
        self.trial.deal(self._layout(cards))
        for made in self._made:
            self.trial.choose(made.choice, made.forced)

    def _fits(self, slot: int, card: Card) -> bool:
        trial = self.trial
        trial.deal(self._layout([*self._stood_in[:slot], card, *self._stood_in[slot + 1 :]]))
        try:
            for made in self._made:
                if trial.turn is None or trial.turn.seat != made.seat:
                    return False
                trial.choose(made.choice, made.forced)
        except EmptyStockError:
            return False
        return [GAME.conceal(event, self._eyes) for event in trial.events] == self._seen

    def _layout(self, cards: Sequence[Card]) -> Layout:
        players = len(self.view.order)
        return Layout(cards[:players], cards[players:])
