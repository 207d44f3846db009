"""The state of a game of one-card Kille, and how each event changes it.

The cards of a deal are followed as pieces, so that the two of a rank are told apart. A piece is a number: the
seat that the card was dealt to, or from the table's size upwards for the cards drawn from the stock.

Concealed events fold too. The state then holds what their reader knows, with None for each card not seen.
"""

from collections.abc import Hashable

from msgspec import Struct

from games.rules.cards import CUCKOO, Seen
from games.rules.events import Event
from games.rules.one_card import events as ev
from games.rules.one_card.options import OneCardRules
from games.rules.state import State, folds

Piece = int
_NO_PIECES: frozenset[Piece] = frozenset()


class Exchange(Struct, frozen=True, gc=False):
    """A swap that stands, with what it takes to undo it."""

    asker: int
    holder: int | None
    gave: Piece
    got: Piece
    # Those of the two that were low before.
    were_low: frozenset[Piece]


class OneCardState(State[OneCardRules]):
    # With those of State it has 29 attributes. At 30 CPython stores them another way, and play is 5% slower.
    def __init__(self, rules: OneCardRules, size: int, dealer: int) -> None:
        super().__init__(rules, size, dealer)
        self.chances_used = 0
        self.proposals_accepted = 0
        self._lay_out((), ())

    def _lay_out(self, seats: tuple[int, ...], cards: tuple[Seen, ...]) -> None:
        self.cards: dict[Piece, Seen] = {}
        # By seat, in turn order.
        self.held: dict[int, Piece] = {}
        for index, seat in enumerate(seats):
            self.cards[seat], self.held[seat] = cards[index], seat
        self.face_up: set[Piece] = set()
        # The pieces that are low if they are Harlequins.
        self.low: frozenset[Piece] = frozenset(seats) if self.rules.harlequin == "dealt_low" else _NO_PIECES
        self.set_aside: list[Piece] = []
        self.drawn = 0
        self.waiting = list(seats)
        self.exchanges: dict[int, Exchange] = {}
        self.struck: dict[int, frozenset[str]] = {}
        self.cuckoo_shown = False
        self.answering: int | None = None
        # The choices of this deal and what came of them, and where the swaps are among those.
        self.history: list[Event] = []
        self.swaps_at: list[int] = []
        # The answers to re-entry that are still due after this deal; None until the offer is made.
        self.offers: list[tuple[int, int]] | None = None

    def card_of(self, seat: int) -> Seen:
        return self.cards[self.held[seat]]

    def dealt_to(self, piece: Piece) -> int | None:
        """None for a card from the stock."""
        return piece if piece < self.size else None

    @property
    def is_duel(self) -> bool:
        """Whether this deal is played by the two-player rules."""
        return len(self.order) == 2 and self.rules.two_player_rules

    @property
    def carried(self) -> Hashable:
        redeal = self.ending == "redeal"
        return super().carried, tuple(self.reentries), self.chances_used, self.proposals_accepted, redeal

    def is_out_for_good(self, seat: int) -> bool:
        return seat in self.out and (self.rules.reentry != "twice" or self.chances_used == 2)

    @folds(ev.Dealt)
    def dealt(self, event: ev.Dealt) -> None:
        self.begin_deal(event)
        self._lay_out(event.seats, event.cards)

    @folds(ev.Revealed)
    def revealed(self, event: ev.Revealed) -> None:
        self._show(self.held[event.seat], event.card)

    @folds(ev.Stood, ev.Offered)
    def took_turn(self, event: ev.Stood | ev.Offered) -> None:
        self.history.append(event)
        self.waiting.remove(event.seat)

    @folds(ev.Met)
    def met(self, event: ev.Met) -> None:
        self.history.append(event)
        if event.holder is None:
            self.set_aside.append(piece := self._draw())
        else:
            piece = self.held[event.holder]
        self._show(piece, event.card)

    @folds(ev.Swapped)
    def swapped(self, event: ev.Swapped) -> None:
        self.swaps_at.append(len(self.history))
        self.history.append(event)
        asker, holder, held = event.seat, event.holder, self.held
        gave = held[asker]
        if holder is None:
            got = self._draw()
            self.set_aside.append(gave)
        else:
            got, held[holder] = held[holder], gave
        held[asker] = got
        if event.gave is not None:
            self.cards[gave] = event.gave
        if event.got is not None:
            self.cards[got] = event.got
        if event.gave_face_up:
            self.face_up.add(gave)
        if event.got_face_up:
            self.face_up.add(got)
        self.exchanges[asker] = Exchange(asker, holder, gave, got, self.low and self.low & {gave, got})
        if event.harlequin is not None:
            self.low = self.low | {gave, got} if event.harlequin == "low" else self.low - {gave, got}

    @folds(ev.SwapUndone)
    def swap_undone(self, event: ev.SwapUndone) -> None:
        self.history.append(event)
        exchange = self.exchanges.pop(event.seat)
        holder, gave, got = exchange.holder, exchange.gave, exchange.got
        self.low = self.low - {gave, got} | exchange.were_low
        self.held[event.seat] = gave
        if holder is None:
            self.set_aside.remove(gave)
            self.set_aside.append(got)
        else:
            self.held[holder] = got

    @folds(ev.Struck)
    def was_struck(self, event: ev.Struck) -> None:
        self.history.append(event)
        self.struck[event.seat] = self.struck.get(event.seat, frozenset()) | {event.cause}
        if event.seat in self.waiting:
            self.waiting.remove(event.seat)

    @folds(ev.RedealProposed)
    def redeal_proposed(self, event: ev.RedealProposed) -> None:
        self.history.append(event)
        self.answering = self.dealer

    @folds(ev.RedealReferred)
    def redeal_referred(self, event: ev.RedealReferred) -> None:
        self.history.append(event)
        self.answering = self.order[1]

    @folds(ev.RedealDeclined)
    def redeal_declined(self, event: ev.RedealDeclined) -> None:
        self.history.append(event)
        self.answering = None

    @folds(ev.RedealAccepted)
    def redeal_accepted(self, event: ev.RedealAccepted) -> None:
        self.history.append(event)
        self.answering = None
        self.proposals_accepted += 1

    @folds(ev.DealEnded)
    def deal_ended(self, event: ev.DealEnded) -> None:
        self.close_deal(event)
        if event.ending != "redeal":
            self.proposals_accepted = 0
            if None in self.cards.values():
                self.cards.update(zip(self.held.values(), event.cards, strict=True))
            self.face_up.update(self.held.values())

    @folds(ev.ReentryOffered)
    def reentry_offered(self, event: ev.ReentryOffered) -> None:
        self.offers = list(zip(event.seats, event.prices, strict=True))
        self.chances_used = event.chance or self.chances_used

    @folds(ev.Reentered)
    def reentered(self, event: ev.Reentered) -> None:
        self.answered_offer(event)
        self.buy_back_in(event.seat, event.price)

    @folds(ev.Left)
    def answered_offer(self, _event: ev.Reentered | ev.Left) -> None:
        self.offers = self.offers and self.offers[1:]

    def _draw(self) -> Piece:
        piece = self.size + self.drawn
        self.drawn += 1
        self.cards[piece] = None
        return piece

    def _show(self, piece: Piece, card: Seen) -> None:
        self.cards[piece] = card
        self.face_up.add(piece)
        if card is CUCKOO:
            self.cuckoo_shown = True
            self.waiting.clear()
