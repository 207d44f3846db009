"""The hands that `sampler` supposes the others to hold. Each has a row, with a column for each deal."""

from random import Random

import numpy as np

from games.bots.sampler.hands import Bits, Packs, bits_of, rank_of
from games.bots.shown_by_play import rank_limits
from games.bots.thrifty import strength, strength_to_knock
from games.rules.cards import CUCKOO, PIG, Card
from games.rules.five_card.game import FIRST_CARDS, FURTHER_CARDS
from games.rules.five_card.views import FiveCardView
from games.rules.krypkille.views import KrypkilleView

# It takes a knocker to have a card of the first rank or higher, and one who folded to have none of the second.
_STRONG, _NEVER_FOLDED = PIG.rank, CUCKOO.rank
_CARDS = FIRST_CARDS + FURTHER_CARDS
# A loose player knocks on a card of this rank, which is so large a share of all hands.
_LOOSE, _LOOSE_SHARE = Card.NINE.rank, 0.85
# Until it has seen some bids it takes a table to be a little loose, with the weight of so many bids.
_FIRST_GUESS, _BIDS_GUESSED = 0.2, 3


def looseness(view: FiveCardView) -> float:
    """From 0 to 1: how freely this table knocks. Earlier deals show in the money, since each loser paid a pot."""
    players, earlier = len(view.order), view.deal - 1
    losers = sum(view.paid) / (players * view.rules.stake) - view.deal
    knocks, bids = earlier + losers + len(view.knockers), players * view.deal - len(view.to_bid)
    # The share of hands on which players knock by the rules of thumb.
    usual = 1 / players + 1 / 6
    excess = (knocks - usual * bids) / (_LOOSE_SHARE - usual)
    return min(max((excess + _FIRST_GUESS * _BIDS_GUESSED) / (bids + _BIDS_GUESSED), 0.0), 1.0)


def after_a_knock(view: FiveCardView, deals: int, rng: Random) -> tuple[Bits, int]:
    """The hands in turn order if this seat knocks, and its own row. One who then folds has an empty hand."""
    packs, loose = Packs(view.hand, deals, rng), int(deals * looseness(view))
    hands = {seat: packs.draw(1, _STRONG, but=loose)[:, 0] for seat in view.knockers}
    packs.draw(FIRST_CARDS * (len(view.order) - len(view.knockers) - len(view.to_bid)), 0, _NEVER_FOLDED)
    for seat in view.knockers:
        hands[seat] += packs.draw(_CARDS - 1).sum(axis=1)
    hands[view.seat] = bits_of(view.hand) + packs.draw(FURTHER_CARDS).sum(axis=1)

    later, knockers = view.to_bid[1:], np.full(deals, len(view.knockers) + 1)
    rest = packs.draw(_CARDS * len(later))
    for index, seat in enumerate(later):
        cards = rest[:, _CARDS * index : _CARDS * (index + 1)]
        *_, second, best = rank_of(np.sort(cards[:, :FIRST_CARDS])).T
        knocks = strength(best, second) >= strength_to_knock(len(view.order), knockers)
        knocks[:loose] = best[:loose] >= _LOOSE
        hands[seat], knockers = cards.sum(axis=1) * knocks, knockers + knocks
    seats = [seat for seat in view.order if seat in hands]
    return np.array([hands[seat] for seat in seats]), seats.index(view.seat)


def in_play(view: FiveCardView | KrypkilleView, deals: int, rng: Random) -> Bits:
    """The hands from the leader of this trick, within what the play has shown."""
    playing = view.knockers if isinstance(view, FiveCardView) else view.order
    leader = playing.index(view.trick[0].seat if view.trick else view.seat)
    seats, tricks = playing[leader:] + playing[:leader], [*view.tricks, view.trick]
    plays, limits = [play for trick in tricks for play in trick], rank_limits(view.rules, tricks)
    packs = Packs([*view.hand, *(play.card for play in plays)], deals, rng)
    has_shown_strength = {play.seat for play in plays if play.card.rank >= _STRONG}

    hands = {view.seat: np.full(deals, bits_of(view.hand), np.int64)}
    others = [seat for seat in seats if seat != view.seat]
    # Those who can hold the fewest ranks come first, or the others might take all that fit them.
    for seat in sorted(others, key=lambda seat: limits[seat][1] - limits[seat][0]):
        count, (low, high) = len(view.hand) - (seats.index(seat) < len(view.trick)), limits[seat]
        if isinstance(view, FiveCardView) and count and seat not in has_shown_strength and high > _STRONG + 1:
            strong = packs.draw(1, _STRONG, high, but=int(deals * looseness(view)))
            hands[seat] = strong[:, 0] + packs.draw(count - 1, low, high).sum(axis=1)
        else:
            hands[seat] = packs.draw(count, low, high).sum(axis=1)
    return np.array([hands[seat] for seat in seats])
