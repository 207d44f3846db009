"""The state of a game of one-card Kille, and how each event changes it."""

from typing import ClassVar

from msgspec import Struct

from games.rules.cards import CUCKOO, Seen
from games.rules.events import Event
from games.rules.one_card import events as ev
from games.rules.one_card.options import OneCardRules
from games.rules.state import Folds, State

FACE_UP = -1


class Piece(Struct, eq=False, gc=False):
    """One physical card in a deal, followed wherever it moves, so that twins are told apart."""

    card: Seen
    dealt_to: int | None
    # A bit for each seat that has seen it; all bits once it is face up.
    seen_by: int
    # The rank that it has if it is a Harlequin.
    low: bool


class Exchange(Struct, gc=False):
    """A swap that stands, with what it takes to undo it."""

    asker: int
    holder: int | None
    gave: Piece
    got: Piece
    gave_was_low: bool
    got_was_low: bool


class OneCardState(State[OneCardRules]):
    def __init__(self, rules: OneCardRules, size: int, dealer: int) -> None:
        super().__init__(rules, size, dealer)
        self.chances_used = 0
        self.proposals_accepted = 0
        # The answers to re-entry that are still due after this deal; None until the offer is made.
        self.offers: list[tuple[int, int]] | None = None
        self._clear_table()

    def _clear_table(self) -> None:
        self.as_dealt: dict[int, Piece] = {}
        # In turn order.
        self.held: dict[int, Piece] = {}
        self.set_aside: list[Piece] = []
        self.drawn = 0
        self.waiting: list[int] = []
        self.exchanges: dict[int, Exchange] = {}
        self.struck: dict[int, set[str]] = {}
        self.cuckoo_shown = False
        self.answering: int | None = None
        # The choices of this deal and what came of them.
        self.history: list[Event] = []
        # Where the swaps are in it: they are all that a seat's view has to conceal.
        self.swaps_at: list[tuple[int, ev.Swapped]] = []

    def dealt(self, event: ev.Dealt) -> None:
        self.begin_deal(event)
        self._clear_table()
        low = self.rules.harlequin == "dealt_low"
        for index, seat in enumerate(event.seats):
            self.as_dealt[seat] = Piece(event.cards[index], seat, 1 << seat, low)
        self.held = self.as_dealt.copy()
        self.waiting = list(event.seats)
        self.offers = None

    def revealed(self, event: ev.Revealed) -> None:
        self.held[event.seat].seen_by = FACE_UP
        if event.card is CUCKOO:
            self._stop_for_cuckoo()

    def _stop_for_cuckoo(self) -> None:
        self.cuckoo_shown = True
        self.waiting.clear()

    def took_turn(self, event: ev.Stood | ev.Offered) -> None:
        self.history.append(event)
        self.waiting.remove(event.seat)

    def met(self, event: ev.Met) -> None:
        self.history.append(event)
        if event.holder is None:
            self.drawn += 1
            self.set_aside.append(Piece(event.card, None, FACE_UP, low=False))
        else:
            self.held[event.holder].seen_by = FACE_UP
        if event.card is CUCKOO:
            self._stop_for_cuckoo()

    def swapped(self, event: ev.Swapped) -> None:
        self.swaps_at.append((len(self.history), event))
        self.history.append(event)
        asker, holder = event.seat, event.holder
        gave = self.held[asker]
        if holder is None:
            self.drawn += 1
            got = Piece(event.got, None, 0, low=False)
            self.set_aside.append(gave)
        else:
            got = self.held[holder]
            self.held[holder] = gave
            gave.seen_by |= 1 << holder
        self.held[asker] = got
        got.seen_by |= FACE_UP if event.got_face_up else 1 << asker
        if event.gave_face_up:
            gave.seen_by = FACE_UP
        self.exchanges[asker] = Exchange(asker, holder, gave, got, gave.low, got.low)
        if event.harlequin is not None:
            gave.low = got.low = event.harlequin == "low"

    def swap_undone(self, event: ev.SwapUndone) -> None:
        self.history.append(event)
        exchange = self.exchanges.pop(event.seat)
        holder, gave, got = exchange.holder, exchange.gave, exchange.got
        gave.low, got.low = exchange.gave_was_low, exchange.got_was_low
        self.held[event.seat] = gave
        if holder is None:
            self.set_aside.remove(gave)
            self.set_aside.append(got)
        else:
            self.held[holder] = got

    def was_struck(self, event: ev.Struck) -> None:
        self.history.append(event)
        self.struck.setdefault(event.seat, set()).add(event.cause)
        if event.seat in self.waiting:
            self.waiting.remove(event.seat)

    def redeal_proposed(self, event: ev.RedealProposed) -> None:
        self.history.append(event)
        self.answering = self.dealer

    def redeal_referred(self, event: ev.RedealReferred) -> None:
        self.history.append(event)
        self.answering = self.order[1]

    def redeal_declined(self, event: ev.RedealDeclined) -> None:
        self.history.append(event)
        self.answering = None

    def redeal_accepted(self, event: ev.RedealAccepted) -> None:
        self.history.append(event)
        self.answering = None
        self.proposals_accepted += 1

    def deal_ended(self, event: ev.DealEnded) -> None:
        self.close_deal(event)
        if event.played_out:
            self.proposals_accepted = 0
            for piece in self.held.values():
                piece.seen_by = FACE_UP

    def reentry_offered(self, event: ev.ReentryOffered) -> None:
        self.offers = list(zip(event.seats, event.prices, strict=True))
        self.chances_used = event.chance or self.chances_used

    def reentered(self, event: ev.Reentered) -> None:
        self.answered_offer(event)
        self.buy_back_in(event.seat, event.price)

    def answered_offer(self, event: ev.Reentered | ev.Left) -> None:
        self.offers = self.offers and self.offers[1:]

    folds: ClassVar[Folds] = {
        **State.folds,
        ev.Dealt: dealt,
        ev.Revealed: revealed,
        ev.Stood: took_turn,
        ev.Offered: took_turn,
        ev.Met: met,
        ev.Swapped: swapped,
        ev.SwapUndone: swap_undone,
        ev.Struck: was_struck,
        ev.RedealProposed: redeal_proposed,
        ev.RedealReferred: redeal_referred,
        ev.RedealDeclined: redeal_declined,
        ev.RedealAccepted: redeal_accepted,
        ev.DealEnded: deal_ended,
        ev.ReentryOffered: reentry_offered,
        ev.Reentered: reentered,
        ev.Left: answered_offer,
    }

    @property
    def is_duel(self) -> bool:
        """Whether this deal is played by the two-player rules."""
        return len(self.order) == 2 and self.rules.two_player_rules
