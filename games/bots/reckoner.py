"""A bot for the games with lives. It reasons from the powers of the pack, so it plays any relative."""

from collections.abc import Sequence
from functools import lru_cache
from math import inf, prod
from random import Random
from typing import Literal, NamedTuple

from games.bots.bot import Bot
from games.bots.simple import with_no_swap
from games.bots.tracking import track
from games.common.language import translatable
from games.rules.cards import PackCard, Seen
from games.rules.moves import Choice
from games.rules.one_card.events import Stood
from games.rules.one_card.moves import REENTER, STAND, SWAP
from games.rules.registry import RELATIVES
from games.rules.relatives.cards import Power
from games.rules.relatives.options import RelativeRules
from games.rules.relatives.views import RelativeView

# What a turn says of an unseen card: its holder stood on it, offered it in vain, got it in a swap, or had no turn.
_Sign = Literal["content", "stuck", "got", "fresh"]
# No loss to one card is larger, so more lives than this change nothing.
_MOST_LOST = 3
# With so little to save, the longer sums of a swap are not made.
_SAFE_ENOUGH = 0.005


class Reckoner(Bot[RelativeView]):
    description = translatable(
        "Reckons the lives that standing and swapping would cost it, from all that it has seen in the deal."
    )
    games = tuple(RELATIVES)

    def choose(self, view: RelativeView, rng: Random) -> Choice:
        if view.price is not None:
            share = view.rules.lives / (view.rules.lives + sum(view.lives))
            return REENTER if share * (view.pot + view.price) > view.price else view.passive
        if SWAP not in view.legal or view.card is None:
            return with_no_swap(view)
        return SWAP if _swaps(_situation(view, view.card)) else STAND


class _Situation(NamedTuple):
    """All that the choice between standing and swapping rests on."""

    rules: RelativeRules
    card: PackCard
    dealt: Seen
    # Of each earlier player: their card if it is known, or else what their turn says of it.
    earlier: tuple[PackCard | _Sign, ...]
    later: tuple[Seen, ...]
    set_aside: tuple[PackCard, ...]
    lives: int
    may_draw_again: bool


def _situation(view: RelativeView, card: PackCard) -> _Situation:
    seen, turn = track(view), view.order.index(view.seat)
    stood = {event.seat for event in view.history if type(event) is Stood}

    def sign(seat: int) -> _Sign:
        if seat in seen.swaps or (seat in stood and seen.passes.get(seat)):
            return "got"
        return "content" if seat in stood else "stuck" if seat in seen.offered else "fresh"

    # Where those with no life left are not compared, their cards are as good as set aside.
    rivals = [seat for seat in view.order[:turn] if view.lives[seat] or view.rules.compares_lifeless]
    given_to_stock = [swap.gave for swap in seen.swaps.values() if swap.holder is None and swap.gave]
    later = tuple(map(seen.known.get, view.order[turn + 1 :]))
    return _Situation(
        view.rules,
        card,
        view.dealt,
        tuple(sorted((seen.known.get(seat) or sign(seat) for seat in rivals), key=str)),
        later,
        (*seen.turned_up, *given_to_stock),
        min(view.lives[view.seat], _MOST_LOST),
        not later and seen.offered.count(view.seat) + 1 < view.rules.dealers_draws,
    )


# The sums cost many times as much as the rest of a choice, and the same situations come again and again.
@lru_cache(maxsize=1 << 16)
def _swaps(situation: _Situation) -> bool:
    reckoning = _Reckoning(situation)
    standing = reckoning.cost_of_standing(situation.card)
    return standing > _SAFE_ENOUGH and reckoning.cost_of_swapping() < standing


@lru_cache(maxsize=1024)
def _highest_poor(rules: RelativeRules, players: int) -> int:
    """The rank up to which the others are taken to swap: about half the pack between two, and less among more."""
    cards = rules.pack.cards
    return cards[int(len(cards) * 0.75 / players**0.7)].rank


def _share(part: float, whole: float) -> float:
    """A small pack may have no unseen card of a kind."""
    return part / whole if whole > 0 else 1.0


class _Reckoning:
    """The lives that a move may be expected to cost, if the unseen cards are taken as independent."""

    def __init__(self, situation: _Situation) -> None:
        self.situation, self.rules, self.powers = situation, situation.rules, situation.rules.powers
        unseen = dict(self.rules.pack.copies)
        for known in (situation.card, *situation.earlier, *situation.later, *situation.set_aside):
            if isinstance(known, PackCard):
                unseen[known] = max(0, unseen[known] - 1)
        total = sum(unseen.values())
        self.chances = {card: count / total for card, count in unseen.items() if count}
        self.poor = _highest_poor(self.rules, len(situation.earlier) + 1 + len(situation.later))
        self._tables: dict[PackCard, _Table] = {}

    def cost_of_standing(self, card: PackCard) -> float:
        if card is self.rules.fool:
            return 1.0
        # The highest card's rank says as much already.
        if card in self.rules.never_lose and card is not self.rules.pack.ranks[-1]:
            return 0.0
        table = self._against(card)
        return table.earlier * table.after_turns(self.situation.later)

    def cost_of_swapping(self) -> float:
        later = [card for card in self.situation.later if not self._passes(card)]
        acts = bool(later) or self.rules.stock_acts
        chances = {later[0]: 1.0} if later and later[0] else self.chances
        met = {card: chance for card, chance in chances.items() if not (acts and self._passes(card))}
        costs = {
            card: self._cost_of_power(self.powers[card], len(later))
            if acts and card in self.powers
            else self._cost_of_getting(card, later)
            for card in met
        }
        if not (total := sum(met.values())):
            return inf
        mean = sum(chance * costs[card] for card, chance in met.items()) / total
        if self.situation.may_draw_again:
            return sum(chance * min(costs[card], mean) for card, chance in met.items()) / total
        return mean

    def _cost_of_getting(self, card: PackCard, later: list[Seen]) -> float:
        if not later or card is self.rules.fool:
            return self.cost_of_standing(card)
        table, given = self._against(card), self.situation.card
        if given.rank > card.rank and given is not self.rules.fool:
            # The next player knows that there is a lower card, and stands.
            return table.earlier * table.after_turns(later[1:])
        return table.earlier * table.after_offer(len(later) - 1, table.leaves(given))

    def _cost_of_power(self, power: Power, later: int) -> float:
        situation = self.situation
        kept = situation.dealt or situation.card if power.undoes else situation.card
        if kept == power.shelters:
            return 0.0
        if kept is self.rules.fool:
            at_showdown = 1.0
        else:
            table = self._against(kept)
            rest = max(0, later - 1)
            at_showdown = table.earlier * (table.fresh**rest if power.stops else table.after_turns([None] * rest))
            if power.undoes and kept is not situation.card:
                at_showdown *= table.leaves(situation.card)
        paid = min(power.costs, situation.lives)
        return paid + at_showdown * (situation.lives > paid)

    def _passes(self, card: Seen) -> bool:
        return card is not None and card in self.powers and self.powers[card].passes

    def _against(self, card: PackCard) -> "_Table":
        if card not in self._tables:
            self._tables[card] = _Table(self, card)
        return self._tables[card]


class _Table:
    """The chances that one card ends as the lowest: that every other seat's card leaves it to lose."""

    def __init__(self, reckoning: _Reckoning, card: PackCard) -> None:
        self._card, self._rules, self._highest_poor = card, reckoning.rules, reckoning.poor
        # For each kind of unseen card: its chance, and its chance of leaving this card to lose.
        kinds = poor, good, passing, blocking = [[0.0, 0.0] for _ in range(4)]
        for other, chance in reckoning.chances.items():
            if power := reckoning.powers.get(other):
                kind = passing if power.passes else blocking
            else:
                kind = poor if other.rank <= reckoning.poor else good
            kind[0] += chance
            kind[1] += chance * self.leaves(other)
        self.fresh = sum(leaving for _, leaving in kinds)
        self._poor, self._plain, self._passing, self._blocking = poor[0], poor[1] + good[1], passing[1], blocking[1]
        self._content, self._stuck = self.fresh - poor[1], _share(poor[1], poor[0])
        by_sign = {
            "fresh": self.fresh,
            "content": _share(self._content, 1 - poor[0]),
            "stuck": self._stuck,
            "got": _share(self._plain, poor[0] + good[0]),
        }
        self.earlier = prod(
            self.leaves(held) if isinstance(held, PackCard) else by_sign[held] for held in reckoning.situation.earlier
        )

    def leaves(self, other: PackCard) -> float:
        """The chance that another seat's card leaves this one to lose. A Fool loses beside the lowest card."""
        if other is self._card:
            return 0.5 if self._rules.draws_for_ties else 1.0
        return float(other.rank > self._card.rank or other is self._rules.fool)

    def after_turns(self, seats: Sequence[Seen]) -> float:
        """For seats that have their turns to come. The first poor card among them sets off a chain of swaps."""
        chance = 1.0
        for waiting, known in enumerate(reversed(seats)):
            if known is None:
                chance = self._content * chance + self._poor * self.after_offer(waiting, self._stuck)
            elif known.rank <= self._highest_poor:
                chance = self.after_offer(waiting, self.leaves(known))
            else:
                chance *= self.leaves(known)
        return chance

    def after_offer(self, seats: int, leaving: float) -> float:
        """For a seat that passes a poor card on, and so many after it. The card counts only if it is stopped."""
        if self._rules.stock_acts:
            chance = _share(self._plain + self._blocking * leaving, 1 - self._passing)
        else:
            chance = self.fresh
        for waiting in range(seats):
            chance = (self._plain + self._passing) * chance + self._blocking * leaving * self.fresh**waiting
        return chance
