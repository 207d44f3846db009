"""A bot that reasons from what it has seen in the deal."""

from collections.abc import Sequence
from random import Random

from games.bots.bot import Bot
from games.rules.cards import CAVALIER, COPIES, CUCKOO, HARLEQUIN, HUSSAR, INN, PIG, RANKS, Card
from games.rules.moves import Choice
from games.rules.one_card.events import Met, Offered, Stood, Struck, Swapped, SwapUndone
from games.rules.one_card.moves import ACCEPT, PROPOSE_REDEAL, REENTER, STAND, SWAP
from games.rules.one_card.views import OneCardView

# What it takes the others to do: swap this card and all below it.
_OTHERS_SWAP = Card.FIVE.rank
_THROWS_IN = Card.THREE
_TOP = len(RANKS)


class Counter(Bot[OneCardView]):
    description = "Reasons from all that it has seen in the deal, and re-enters when the price is worth it."

    def choose(self, view: OneCardView, rng: Random) -> Choice:
        if view.price is not None:
            # It buys an even share of a pot that it adds to.
            return REENTER if (view.pot + view.price) / (view.players_in + 1) > view.price else view.passive
        if view.card is None:
            return view.passive
        poor = view.low_harlequin or view.card <= _THROWS_IN
        if ACCEPT in view.legal:
            return ACCEPT if poor else view.passive
        if PROPOSE_REDEAL in view.legal and poor:
            return PROPOSE_REDEAL
        if view.low_harlequin:
            return SWAP
        if view.card >= INN:
            return STAND
        table = _Table(view, view.card)
        return SWAP if table.risk_of_swapping() < table.risk_of_standing(view.card.rank) else STAND


class _Table:
    """What the seat can tell of the cards, and the chances that follow if unseen cards are taken as independent."""

    def __init__(self, view: OneCardView, card: Card) -> None:
        self.view, self.card = view, card
        self.known: dict[int, Card | None] = {view.seat: view.dealt}
        self.content: set[int] = set()
        self.unseen = [COPIES] * _TOP
        self._read_history()
        for known in self.known.values():
            if known:
                self.unseen[known.rank] = max(0, self.unseen[known.rank] - 1)
        total = sum(self.unseen)
        self.chance = [count / total for count in self.unseen]
        # The chance that an unseen card is of this rank or higher.
        self.at_least = [sum(self.chance[rank:]) for rank in range(_TOP + 1)]
        turn = view.order.index(view.seat)
        self.earlier, self.later = view.order[:turn], view.order[turn + 1 :]

    def _read_history(self) -> None:
        known = self.known
        for event in self.view.history:
            if type(event) is Stood:
                self.content.add(event.seat)
            elif type(event) is Met and event.holder is not None:
                known[event.holder] = event.card
            elif type(event) is Met:
                self.unseen[event.card.rank] -= 1
            elif type(event) is Swapped:
                gave, known[event.seat] = (
                    event.gave or known.get(event.seat),
                    event.got or known.get(-1 if event.holder is None else event.holder),
                )
                known[-1 if event.holder is None else event.holder] = gave
            elif type(event) is SwapUndone:
                holder = -1 if event.holder is None else event.holder
                known[event.seat], known[holder] = known.get(holder), known.get(event.seat)

    def risk_of_standing(self, rank: int) -> float:
        return self._none_below(self.earlier, rank) * self._none_below_after_turns(self.later, rank)

    def risk_of_swapping(self) -> float:
        own, later = self.card.rank, [seat for seat in self.later if self.known.get(seat) not in (INN, CAVALIER)]
        shown = self.known.get(later[0]) if later else None
        chances = [float(card is shown) for card in RANKS] if shown else self.chance
        from_stock = not later
        acts = not from_stock or self.view.rules.stock_matadors == "act"
        risk = 0.0
        for card, chance in zip(RANKS, chances, strict=True):
            if not chance or card in (INN, CAVALIER):
                continue
            if card is HARLEQUIN:
                risk += chance * (not from_stock)
            elif acts and card is HUSSAR:
                risk += chance
            elif acts and card is PIG:
                risk += chance * self._risk_of_pig()
            elif acts and card is CUCKOO:
                risk += chance * self._none_below(self.earlier, own) * self.at_least[own] ** len(later[1:])
            else:
                risk += (
                    chance
                    * self._none_below(self.earlier, card.rank)
                    * self._none_below_after_passing(later, own, card.rank)
                )
        # An Inn or a Cavalier only sends it on to the next card.
        return risk / (1 - chances[INN.rank] - chances[CAVALIER.rank])

    def _risk_of_pig(self) -> float:
        view = self.view
        passed_on = any(type(event) is Swapped and event.holder == view.seat for event in view.history)
        bitten = (
            view.rules.pig_knocks_out == "asker"
            or len(view.order) == 2
            or (view.rules.pig_knocks_out == "first_holder" and not passed_on)
        )
        return 1.0 if bitten else float(view.dealt is not None and view.dealt <= self.card)

    def _none_below(self, seats: Sequence[int], rank: int) -> float:
        """The chance that none of these seats, whose turns are over, holds a card below this rank."""
        chance = 1.0
        for seat in seats:
            if card := self.known.get(seat):
                chance *= card.rank >= rank
            elif seat in self.content:
                chance *= self.at_least[max(rank, _OTHERS_SWAP + 1)] / self.at_least[_OTHERS_SWAP + 1]
            elif self._kept_a_poor_card(seat):
                chance *= max(0.0, self.at_least[rank] - self.at_least[_OTHERS_SWAP + 1]) / (
                    1 - self.at_least[_OTHERS_SWAP + 1]
                )
            else:
                chance *= self._fresh_at_least(rank)
        return chance

    def _kept_a_poor_card(self, seat: int) -> bool:
        """Whether the seat offered a card and was struck, which leaves it holding that card."""
        return (
            any(type(event) is Struck and event.seat == seat for event in self.view.history)
            and Offered(seat) in self.view.history
        )

    def _fresh_at_least(self, rank: int) -> float:
        """The chance that a card got in a swap is of this rank or higher; the powers are never handed over."""
        powers = self.at_least[INN.rank] - self.chance[HARLEQUIN.rank]
        return (self.at_least[rank] - powers) / (1 - powers) if rank < INN.rank else 0.0

    def _none_below_after_turns(self, seats: Sequence[int], rank: int) -> float:
        """The same for seats with turns to come. The first poor card among them sets off a chain of swaps."""
        chance = 1.0
        for waiting in range(1, len(seats) + 1):
            poor = 1 - self.at_least[_OTHERS_SWAP + 1]
            high_enough = max(0.0, self.at_least[rank] - self.at_least[_OTHERS_SWAP + 1]) / poor
            chance = self.at_least[max(rank, _OTHERS_SWAP + 1)] * chance + poor * self._chain(
                waiting, rank, high_enough
            )
        return chance

    def _none_below_after_passing(self, later: Sequence[int], passed: int, rank: int) -> float:
        if not later:
            return 1.0
        if passed > _OTHERS_SWAP:
            return (passed >= rank) * self._none_below_after_turns(later[1:], rank)
        return self._chain(len(later), rank, float(passed >= rank))

    def _chain(self, seats: int, rank: int, high_enough: float) -> float:
        """The chance that none of these seats ends below the rank, when the first passes a poor card on.

        A Cuckoo, Hussar or Pig stops the card, which then counts unless it is `high_enough`.
        """
        stopped = sum(self.chance[card.rank] for card in (CUCKOO, HUSSAR, PIG))
        passed_by = self.chance[INN.rank] + self.chance[CAVALIER.rank]
        goes_on = self.at_least[rank] - stopped if rank < INN.rank else passed_by
        chance = 1.0
        for waiting in range(seats):
            chance = goes_on * chance + stopped * high_enough * self.at_least[rank] ** waiting
        return chance
