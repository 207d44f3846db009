"""The state of a game with lives, and how its own events change it."""

from collections.abc import Hashable

from games.rules.cards import Hand
from games.rules.events import WentOut
from games.rules.one_card.events import Offered, Reentered, Revealed, Stood
from games.rules.one_card.pieces import PieceState
from games.rules.relatives import events as ev
from games.rules.relatives.options import RelativeRules
from games.rules.state import folds


class RelativeState(PieceState[RelativeRules]):
    def __init__(self, rules: RelativeRules, size: int, dealer: int) -> None:
        self.lives = [rules.lives] * size
        # Those who have lost no life in this game, and how often somebody has gone out.
        self.unscathed = tuple(range(size))
        self.exits = 0
        super().__init__(rules, size, dealer)

    def lay_out(self, seats: tuple[int, ...], cards: Hand) -> None:
        super().lay_out(seats, cards)
        self.lives_as_dealt = tuple(self.lives)
        # By seat: the causes of their losses in this deal, and the innkeeper who accepted them.
        self.causes: dict[int, frozenset[str]] = {}
        self.hosts: dict[int, int] = {}

    @property
    def carried(self) -> Hashable:
        return super().carried, tuple(self.lives), self.unscathed, tuple(self.reentries)

    @property
    def lives_given_back(self) -> list[int]:
        """What each seat gets if this deal leaves nobody a life."""
        return [self.rules.lives] * self.size if self.rules.all_come_back else list(self.lives_as_dealt)

    def is_out_for_good(self, seat: int) -> bool:
        return seat in self.out and not self.rules.all_come_back

    def revealed(self, event: Revealed) -> None:
        self.history.append(event)
        super().revealed(event)

    def took_turn(self, event: Stood | Offered) -> None:
        if event.forced:
            self.hiding_at.append(len(self.history))
        self.history.append(event)
        # The dealer's second turn is not waited for.
        self._end_turns_of(event.seat)

    def reentered(self, event: Reentered) -> None:
        super().reentered(event)
        self.lives[event.seat] = self.rules.lives

    def went_out(self, event: WentOut) -> None:
        super().went_out(event)
        self.exits += 1

    @folds(ev.LivesLost)
    def lives_lost(self, event: ev.LivesLost) -> None:
        self.history.append(event)
        self.lives[event.seat] = event.left
        if event.seat in self.unscathed:
            self.unscathed = tuple(seat for seat in self.unscathed if seat != event.seat)
        self.causes[event.seat] = self.causes.get(event.seat, frozenset()) | {event.cause}
        if not event.left:
            self._end_turns_of(event.seat)

    @folds(ev.TurnsSkipped)
    def turns_skipped(self, event: ev.TurnsSkipped) -> None:
        self.history.append(event)
        self._end_turns_of(*event.seats)

    @folds(ev.TurnsStopped)
    def turns_stopped(self, event: ev.TurnsStopped) -> None:
        self.history.append(event)
        self.stopped = True
        self.waiting.clear()

    @folds(ev.Withdrew, ev.Insisted, ev.GuestDeclined)
    def spoke_at_the_inn(self, event: ev.Withdrew | ev.Insisted | ev.GuestDeclined) -> None:
        self.history.append(event)

    @folds(ev.GuestAccepted)
    def guest_accepted(self, event: ev.GuestAccepted) -> None:
        self.history.append(event)
        self.hosts[event.guest] = event.seat

    @folds(ev.TieDrawn)
    def tie_drawn(self, event: ev.TieDrawn) -> None:
        self.set_aside.append(piece := self.draw())
        self.show(piece, event.card)

    @folds(ev.LivesCounted)
    def lives_counted(self, event: ev.LivesCounted) -> None:
        self.lives = list(event.lives)
        if event.restored:
            self.out = {seat: deal for seat, deal in self.out.items() if not event.lives[seat]}

    def _end_turns_of(self, *seats: int) -> None:
        for seat in seats:
            if seat in self.waiting:
                self.waiting.remove(seat)
