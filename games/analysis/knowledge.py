"""What a seat knew when it chose, and what the others' choices say of the cards that it had not seen."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from msgspec.structs import replace

from games.analysis.chances import Model
from games.analysis.positions import Position
from games.analysis.trial_deal import TrialDeal
from games.bots.hidden_cards import HiddenCards
from games.rules.cards import HARLEQUIN, PackCard, Seen
from games.rules.moves import Choice
from games.rules.one_card.events import Swapped
from games.rules.one_card.pieces import Exchange
from games.rules.one_card.turns import TURN
from games.rules.one_card.views import SwapView
from games.rules.relatives.turns import moves_with
from games.rules.relatives.views import RelativeView

# How often an earlier choice is taken to have been made at random. Without it, one odd move would fit no cards at all.
SLIP = 0.05


class Clue(NamedTuple):
    """Another's earlier choice. `view` is what they knew, with stand-ins for the hidden cards in `slots`."""

    view: SwapView[Any]
    choice: Choice
    slots: tuple[int, ...]
    # The slots of the card that they held and the one dealt to them; and of those given and got in each swap of
    # theirs, by its place in their history.
    held: int
    dealt: int
    swaps: Mapping[int, tuple[int, int]]
    # Whether the card that they held would have been low, had it been a Harlequin.
    low: bool

    def likelihood(self, cards: Sequence[PackCard], model: Model) -> float:
        """The chance of that choice, had the slots held these cards."""
        view, real = self.view, dict[int, Seen](zip(self.slots, cards, strict=True)).get
        card, history = real(self.held, view.card), list[Any](view.history)
        for place, (gave, got) in self.swaps.items():
            swap = history[place]
            history[place] = replace(swap, gave=real(gave, swap.gave), got=real(got, swap.got))
        view = replace(
            view,
            legal=moves_with(card, view.rules) if type(view) is RelativeView and view.legal is TURN else view.legal,
            card=card,
            dealt=real(self.dealt, view.dealt),
            low_harlequin=self.low and card is HARLEQUIN,
            history=tuple(history),
        )
        return (1 - SLIP) * model.chances(view).get(self.choice, 0.0) + SLIP / len(view.legal)


class Knowledge(HiddenCards[TrialDeal]):
    def __init__(self, position: Position) -> None:
        """Raises UnseenCardError if the seat saw a card that the record does not give."""
        super().__init__(TrialDeal(position.before), position.events, position.made.seat)

    def clues(self) -> list[Clue]:
        trial, clues = self.trial, []
        # For each swap so far, by its place in the history: who took part, and the pieces given and got.
        swaps: dict[int, Exchange] = {}
        trial.deal(self._layout(self._stood_in))
        for made in self._made:
            state = trial.state
            slot_of = {piece: slot for slot, piece in enumerate(state.cards)}
            held, dealt = slot_of[state.held[made.seat]], slot_of[made.seat]
            own = {
                place: (slot_of[swap.gave], slot_of[swap.got])
                for place, swap in swaps.items()
                if made.seat in (swap.asker, swap.holder)
            }
            slots = tuple(slot for slot in self.possible if slot in (held, dealt, *chain(*own.values())))
            # A move that was made for a player says nothing of their card.
            if slots and not made.forced:
                clues.append(
                    Clue(trial.view(), made.choice, slots, held, dealt, own, state.held[made.seat] in state.low)
                )
            trial.choose(made.choice, made.forced)
            if type(last := state.history[-1]) is Swapped:
                swaps[len(state.history) - 1] = state.exchanges[last.seat]
        return clues
