"""Tables that agree with a view of one-card Kille or a relative."""

from typing import Any

from games.bots.hidden_cards import HiddenCards
from games.bots.simulation.reading import RelativeFields, SwapFields
from games.bots.simulation.tables import seated, taken_up
from games.bots.simulation.unseen import Unseen, left_in
from games.bots.staged_deal import StagedDeal
from games.rules.match import Match
from games.rules.one_card.events import Dealt
from games.rules.options import Rules
from games.rules.relatives.events import LivesLost


class SwapDeal:
    """For a choice within a deal."""

    def __init__(self, rules: Rules, view: SwapFields) -> None:
        before = _table(rules, view)
        for event in view.history:
            if isinstance(event, LivesLost):
                before.lives[event.seat] += event.count
        _check_lives(before, view)
        dealt = Dealt(view.order, tuple(view.dealt if seat == view.seat else None for seat in view.order))
        self._hidden = hidden = HiddenCards(StagedDeal(before), [dealt, *view.history], view.seat)
        self._unseen = Unseen(left_in(rules.pack, filter(None, hidden.cards)), list(hidden.possible.values()))
        self._is_checked = False

    def deal(self, seed: str) -> Match:
        hidden, unseen = self._hidden, iter(self._unseen.shuffled(seed))
        cards = [*(card or next(unseen) for card in hidden.cards), *unseen]
        if self._is_checked:
            hidden.suppose(cards)
        elif not hidden.explain(cards):
            raise ValueError("the rules do not lead to this history")
        self._is_checked = True
        return taken_up(hidden.trial.state, cards[len(hidden.view.order) :], seed)


class Reentry:
    """For an offer of re-entry. The deal is over, so its cards no longer matter."""

    def __init__(self, rules: Rules, view: SwapFields) -> None:
        self._state = state = _table(rules, view)
        _check_lives(state, view)
        offered = [seat for seat, _price in view.offers]
        if not rules.most_reentries or len(state.out.keys() & offered) < len(offered):
            raise ValueError("re-entry is offered once, to those who are out")
        if max(view.order) >= state.size:
            raise ValueError("there is no such seat")
        state.deal, state.order, state.ending, state.offers = 1, view.order, "showdown", list(view.offers)
        # These only show in the views of the offer.
        state.history = list(view.history)
        if view.dealt:
            state.cards[view.seat] = view.dealt
        if view.card:
            state.cards[state.size], state.held[view.seat] = view.card, state.size
            state.low = frozenset([state.size] * view.low_harlequin)

    def deal(self, seed: str) -> Match:
        return taken_up(self._state.copy(), (), seed)


def _table(rules: Rules, view: SwapFields) -> Any:
    """All that lasts from deal to deal. The deal's number is not kept, since only the limit on deals reads it."""
    state = seated(rules, view.paid, view.order[-1], view.still_in)
    if len(view.reentries) != state.size:
        raise ValueError("`reentries` is by seat")
    state.reentries = list(view.reentries)
    if isinstance(view, RelativeFields):
        state.lives, state.unscathed = list(view.lives), view.unscathed
        # Exits count only while somebody is unscathed, and till then a re-entry is the only way back.
        state.exits = len(state.out) + sum(view.reentries)
    else:
        state.chances_used, state.proposals_accepted = view.chances_used, view.proposals_accepted
    return state


def _check_lives(state: Any, view: SwapFields) -> None:
    if isinstance(view, RelativeFields):
        alive = [seat not in state.out for seat in range(state.size)]
        if list(map(bool, state.lives)) != alive or not all(0 <= each <= state.rules.lives for each in state.lives):
            raise ValueError("just those who are in have lives")
