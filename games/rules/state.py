"""What every game keeps track of: who is in, who deals, and the money."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, ClassVar, Generic, Self, TypeVar

from games.rules.events import (
    DealBegun,
    DealClosed,
    Event,
    GameEnded,
    GameStarted,
    MoveNoted,
    PlayUnknown,
    Staked,
    WentOut,
)
from games.rules.options import Rules

RulesT = TypeVar("RulesT", bound=Rules)
FoldT = TypeVar("FoldT", bound=Callable[[Any, Any], None])

MOST_DEALS = 1000
# Of any game. Each has its own `table_sizes`.
FEWEST_SEATS = 2
MOST_SEATS = 13
USUAL_TABLE_SIZE = 6
_TWICE_ROUND = [list(range(size)) * 2 for size in range(MOST_SEATS + 1)]
_CONTAINERS = frozenset([list, dict, set])


def folds(*event_types: type[Event]) -> Callable[[FoldT], FoldT]:
    """Mark the method of a State that takes in these events. A subclass may override it like any other."""

    def mark(method: FoldT) -> FoldT:
        vars(method)["event_types"] = event_types
        return method

    return mark


class State(Generic[RulesT]):
    """The fold of a table's events. It changes in place, and never judges or shuffles."""

    _folds: ClassVar[Mapping[type[Event], Callable[[Any, Any], None]]]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._folds = {
            event_type: getattr(cls, name)
            for base in reversed(cls.__mro__)
            for name, method in vars(base).items()
            for event_type in getattr(method, "event_types", ())
        }

    def __init__(self, rules: RulesT, size: int, dealer: int) -> None:
        self.rules = rules
        self.size = size
        self.dealer = dealer
        self.deal = 0
        self.order: tuple[int, ...] = ()
        self.in_play = False
        self.ending: str | None = None
        self.pot = 0
        self.paid = [0] * size
        # For each player who is out now, the deal that put them out.
        self.out: dict[int, int] = {}
        self.reentries = [0] * size
        self.paid_before_reentry: dict[int, int] = {}
        self.result: GameEnded | None = None

    def apply(self, events: Iterable[Event]) -> None:
        by_type = self._folds
        for event in events:
            by_type[type(event)](self, event)

    def copy(self) -> Self:
        """A state that can go on without changing this one. A subclass that nests containers must extend this."""
        twin = object.__new__(type(self))
        twin.__dict__ = {
            name: value.copy() if type(value) in _CONTAINERS else value for name, value in vars(self).items()
        }
        return twin

    @property
    def carried(self) -> Hashable:
        """Between deals: all that the deals to come, and the nets, depend on. Places are not covered."""
        return self.dealer, frozenset(self.out), self.pot, tuple(self.paid)

    def is_out_for_good(self, seat: int) -> bool:
        """Between deals: whether the seat has no way back into the game."""
        return seat in self.out

    def clockwise_from(self, seat: int) -> list[int]:
        """Every seat, from the left of this one round to itself."""
        return _TWICE_ROUND[self.size][seat + 1 : seat + 1 + self.size]

    def turn_order(self, dealer: int) -> tuple[int, ...]:
        """Those who are in, from the dealer's left."""
        seats = self.clockwise_from(dealer)
        for seat in self.out:
            seats.remove(seat)
        return tuple(seats)

    def next_order(self) -> tuple[int, ...]:
        """The turn order of the next deal, which passes to the next player who is in."""
        order = self.turn_order(self.dealer)
        return order[1:] + order[:1] if self.deal else order

    def pay(self, seat: int, amount: int) -> None:
        self.paid[seat] += amount
        self.pot += amount

    def buy_back_in(self, seat: int, price: int) -> None:
        self.paid_before_reentry.setdefault(seat, self.paid[seat])
        self.pay(seat, price)
        self.reentries[seat] += 1
        del self.out[seat]

    @folds(GameStarted)
    def game_started(self, _event: GameStarted) -> None:
        """The state is made from this event, so there is nothing more to take in."""

    @folds(Staked)
    def staked(self, event: Staked) -> None:
        for seat in event.seats:
            self.pay(seat, event.amount)

    def begin_deal(self, event: DealBegun) -> None:
        self.deal += 1
        self.order = event.seats
        self.dealer = event.seats[-1]
        self.in_play = True
        self.ending = None

    def close_deal(self, event: DealClosed) -> None:
        self.in_play = False
        self.ending = event.ending

    @folds(PlayUnknown)
    def play_unknown(self, _event: PlayUnknown) -> None:
        """A game forgets here where its cards lie."""

    @folds(MoveNoted)
    def move_noted(self, _event: MoveNoted) -> None:
        """What came of it is not known."""

    @folds(WentOut)
    def went_out(self, event: WentOut) -> None:
        self.out[event.seat] = self.deal

    @folds(GameEnded)
    def game_ended(self, event: GameEnded) -> None:
        self.result = event
