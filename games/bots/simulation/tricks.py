"""Tables that agree with a view of a game of tricks."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any

from games.bots.shown_by_play import rank_limits
from games.bots.simulation.reading import FiveCardFields, TrickFields
from games.bots.simulation.tables import seated, taken_up
from games.bots.simulation.unseen import Unseen, left_in
from games.rules.cards import RANKS, PackCard
from games.rules.five_card.events import Bid
from games.rules.five_card.game import FIRST_CARDS, FURTHER_CARDS, SKITUPPSLAG_CARDS, SKITUPPSLAG_RANKS
from games.rules.krypkille.game import hand_size
from games.rules.match import Match
from games.rules.options import Rules
from games.rules.tricks.events import HandsDealt


class TrickDeal:
    def __init__(self, rules: Any, view: TrickFields) -> None:
        self._view, plays = view, view.plays
        played = {seat: [play.card for play in plays if play.seat == seat] for seat in view.order}
        sizes = _hand_sizes(rules, view)
        # How many cards each of the others holds. They lie in this order among the unseen ones, before the stock.
        self._counts = {seat: sizes[seat] - len(played[seat]) for seat in view.order if seat != view.seat}
        if len(view.hand) + len(played[view.seat]) != sizes[view.seat] or min(self._counts.values()) < 0:
            raise ValueError("a hand has the wrong size")

        limits = rank_limits(rules, [*view.tricks, view.trick])
        allowed = [RANKS[slice(*limits[seat])] for seat, count in self._counts.items() for _ in range(count)]
        cards = left_in(rules.pack, [*view.hand, *(play.card for play in plays)])
        if isinstance(view, FiveCardFields) and rules.skituppslag and not view.to_bid:
            self._unseen = self._with_no_skituppslag(cards, allowed, view.knockers, played)
        else:
            self._unseen = Unseen(cards, allowed)

        held, _stock = self._hands("set-up")
        self._state = _replayed(rules, view, {seat: [*played[seat], *held[seat]] for seat in view.order})

    def deal(self, seed: str) -> Match:
        state = self._state.copy()
        state.hands, stock = self._hands(seed)
        return taken_up(state, stock, seed)

    def _hands(self, seed: str) -> tuple[dict[int, list[PackCard]], list[PackCard]]:
        unseen = iter(self._unseen.shuffled(seed))
        hands = {seat: list(islice(unseen, count)) for seat, count in self._counts.items()}
        return {self._view.seat: list(self._view.hand), **hands}, list(unseen)

    def _with_no_skituppslag(
        self,
        cards: Sequence[PackCard],
        allowed: Sequence[Sequence[PackCard]],
        knockers: Sequence[int],
        played: Mapping[int, Sequence[PackCard]],
    ) -> Unseen:
        """Play has begun, so no knocker had one to show."""
        quotas, narrowed, start = [], list(allowed), 0
        for seat, count in self._counts.items():
            if seat in knockers:
                most = SKITUPPSLAG_CARDS - 1 - sum(card in SKITUPPSLAG_RANKS for card in played[seat])
                quotas.append((slice(start, start + count), most))
                for place in range(start + max(most, 0), start + count):
                    narrowed[place] = [card for card in allowed[place] if card not in SKITUPPSLAG_RANKS]
            start += count
        # To keep the low cards to a hand's first places finds an arrangement, but would then make them too rare.
        unseen = Unseen(cards, narrowed)
        unseen.allow(allowed, partial(_is_within, quotas))
        return unseen


def _is_within(quotas: Sequence[tuple[slice, int]], cards: Sequence[PackCard]) -> bool:
    return all(sum(map(SKITUPPSLAG_RANKS.__contains__, cards[hand])) <= most for hand, most in quotas)


def _hand_sizes(rules: Any, view: TrickFields) -> dict[int, int]:
    if not isinstance(view, FiveCardFields):
        return dict.fromkeys(view.order, hand_size(rules, len(view.order)))
    drew = () if view.to_bid else view.knockers
    return {seat: FIRST_CARDS + FURTHER_CARDS * (seat in drew) for seat in view.order}


def _replayed(rules: Rules, view: TrickFields, hands: Mapping[int, Sequence[PackCard]]) -> Any:
    """The state at the choice. The rules judge each card that was played."""
    is_five_card = isinstance(view, FiveCardFields)
    state = seated(rules, view.paid, view.order[-1], view.order)
    if state.turn_order(state.dealer) != view.order:
        raise ValueError("the seats are not in their order")
    first = FIRST_CARDS if is_five_card else None
    state.apply([HandsDealt(view.order, tuple(tuple(hands[seat][:first]) for seat in view.order))])
    if isinstance(view, FiveCardFields):
        _take_up_bidding(state, view)
    further = [card for seat in view.order for card in hands[seat][first:]] if is_five_card else []
    match = taken_up(state, further, "")
    deal = state.deal
    for play in view.plays:
        match.play(play.seat, play.card)
    if state.deal != deal or state.result:
        raise ValueError("the deal is over")
    return state


def _take_up_bidding(state: Any, view: FiveCardFields) -> None:
    if state.out or view.deal > state.deals_in_game or len(view.taken) != state.size:
        raise ValueError("every seat plays every deal")
    if len(set(view.to_bid) & set(view.order) - set(view.knockers)) < len(view.to_bid):
        raise ValueError("a seat bids once")
    if not view.to_bid and len(set(view.knockers) & set(view.order)) < 2:
        raise ValueError("it takes two to play")
    state.deal, state.taken, state.to_bid = view.deal, list(view.taken), list(view.to_bid)
    state.pot -= sum(view.taken)
    # Checks matter only until somebody knocks. Till then, a seat that may check is speaking for the first time.
    yet_to_speak = view.order[view.order.index(view.seat) :] if Bid.CHECK in view.legal else ()
    for seat in view.order:
        if seat not in yet_to_speak:
            state.bids[seat] = Bid.CHECK if seat in view.to_bid else Bid.KNOCK if seat in view.knockers else Bid.FOLD
