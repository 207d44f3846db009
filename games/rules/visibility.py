"""Who sees which card. The API, the pages and the exports all read a table through a Transcript.

While a deal is in play a seat's owner sees what that seat knows, and everybody else what a
bystander sees. Once it has ended its cards are public, except those thrown in or folded, which
stay hidden until the game is over.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from games.common.errors import ForbiddenError, InvalidError
from games.common.language import _, ngettext
from games.rules.events import Chose, DealBegun, DealClosed, Event
from games.rules.match import fold, opening, rules_of
from games.rules.registry import game_of
from games.rules.views import BYSTANDER, EYES_OF, Eyes, Snapshot, table_fields


class HiddenCardsError(ForbiddenError):
    def __init__(self, deal: int) -> None:
        reason = _("Only its owner may see what that seat knows of deal {deal} before it is public.", deal=deal)
        super().__init__(reason, code="hidden_cards", field="seat")


def check_seat(seat: int | None, size: int) -> None:
    if seat is not None and seat >= size:
        raise InvalidError(_("This table has seats 0 to {last}.", last=size - 1), code="max_value", field="seat")


class Step(NamedTuple):
    seq: int
    deal: int
    event: Event


def steps(events: Sequence[Event]) -> Iterator[Step]:
    """Number the events and their deals. What leads up to the first deal counts as part of it."""
    deal = 0
    for seq, event in enumerate(events, 1):
        if event.bounds_a_deal and isinstance(event, DealBegun):
            deal += 1
        # Three times as quick as calling Step.
        yield tuple.__new__(Step, (seq, deal or 1, event))


class Transcript:
    """A table's events as one reader may see them.

    `live` says that the game is still being played, and `own_seats` which seats the reader owns.
    """

    def __init__(self, events: Sequence[Event], *, live: bool = False, own_seats: Collection[int] = ()) -> None:
        start = opening(events)
        self.game = game_of(rules_of(start))
        self.size = start.size
        self.is_live = live
        self._events = events
        self._steps = list(steps(events))
        self._own_seats = own_seats
        self._everybody = frozenset(range(start.size))
        # For each deal, the seats whose knowledge of it is public.
        self._public: dict[int, Eyes] = {}
        for _seq, deal, event in self._steps if live else ():
            if isinstance(event, DealBegun):
                self._public[deal] = BYSTANDER
            elif isinstance(event, DealClosed):
                self._public[deal] = self._everybody - self.game.withheld(event, start.size)

    def __len__(self) -> int:
        return len(self._steps)

    def steps(self, *, after: int = 0, limit: int | None = None, seat: int | None = None) -> list[Step]:
        """The events after `after`: as that seat saw them, or else with all that is public."""
        check_seat(seat, self.size)
        return [
            Step(seq, deal, self.game.conceal(event, self._eyes(deal, seat)))
            for seq, deal, event in self._steps[after:][:limit]
        ]

    def snapshot(self, *, at: int | None = None, seat: int | None = None) -> Snapshot:
        """The table after event `at`, by default the last."""
        at = len(self) if at is None else at
        self.check_step(at)
        check_seat(seat, self.size)
        eyes = self._eyes(self._steps[at - 1].deal, seat)
        # Dealing clears the table, so only the last deal has to be folded both as it was and as it was seen.
        start = next((index for index in reversed(range(at)) if isinstance(self._events[index], DealBegun)), at)
        state, deal = fold(self._events[:start]), self._events[start:at]
        known = state.copy()
        state.apply(deal)
        known.apply(self.game.conceal(event, eyes) for event in deal)
        # In the middle of a move's events nobody is on turn.
        settled = at == len(self) or isinstance(self._events[at], Chose)
        turn = self.game.turn(state) if settled else None
        return self.game.snapshot(known, table_fields(known, seq=at, seat=seat, turn=turn, eyes=eyes))

    def check_step(self, at: int) -> None:
        if at > len(self):
            reason = ngettext("This table has {count} event.", "This table has {count} events.", len(self))
            raise InvalidError(reason, code="max_value", field="at")

    def check_viewpoint(self, seat: int | None) -> None:
        """Refuse a seat that is not among the `viewpoints`."""
        check_seat(seat, self.size)
        for deal in self._public:
            self._eyes(deal, seat)

    def viewpoints(self) -> list[int]:
        """The seats as which the reader may watch the whole game so far."""
        public = self._everybody.intersection(*self._public.values())
        return sorted(public.union(self._own_seats))

    def is_public(self, deal: int) -> bool:
        """Whether every card of this deal may be seen."""
        return self._public.get(deal, self._everybody) == self._everybody

    def public_events(self) -> Sequence[Event]:
        """The events up to the first deal that holds a hidden card."""
        for seq, deal, event in self._steps:
            if isinstance(event, DealBegun) and not self.is_public(deal):
                return self._events[: seq - 1]
        return self._events

    def _eyes(self, deal: int, seat: int | None) -> Eyes:
        public = self._public.get(deal, self._everybody)
        if seat is None:
            return public
        if seat in public or seat in self._own_seats:
            return EYES_OF[seat]
        raise HiddenCardsError(deal)
