"""Who sees which card. The API, the pages and the exports all read a table through a Transcript.

While a deal is in play a seat's owner sees what that seat knows, and everybody else what a
bystander sees. Once it has ended its cards are public, except those thrown in or folded, which
stay hidden until the game is over.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from games.rules.events import Chose, DealBegun, DealClosed, Event
from games.rules.match import fold, opening
from games.rules.refusals import RulesError
from games.rules.registry import GAMES
from games.rules.views import BYSTANDER, Eyes, Snapshot, table_fields


class HiddenCardsError(RulesError):
    code = "hidden_cards"


class Step(NamedTuple):
    seq: int
    deal: int
    event: Event


def steps(events: Sequence[Event]) -> Iterator[Step]:
    """Number the events and their deals. What leads up to the first deal counts as part of it."""
    deal = 0
    for seq, event in enumerate(events, 1):
        deal += isinstance(event, DealBegun)
        yield Step(seq, deal or 1, event)


class Transcript:
    """A table's events as one reader may see them.

    `live` says that the game is still being played, and `own_seats` which seats the reader owns.
    """

    def __init__(self, events: Sequence[Event], *, live: bool = False, own_seats: Collection[int] = ()) -> None:
        start = opening(events)
        self.game = GAMES[start.game]
        self.size = start.size
        self._events = events
        self._steps = list(steps(events))
        self._own_seats = own_seats
        self._everybody = frozenset(range(start.size))
        # For each deal, the seats whose knowledge of it is public.
        self._public: dict[int, Eyes] = {}
        for _, deal, event in self._steps if live else ():
            if isinstance(event, DealBegun):
                self._public[deal] = BYSTANDER
            elif isinstance(event, DealClosed):
                self._public[deal] = self._everybody - self.game.withheld(event, start.size)

    def __len__(self) -> int:
        return len(self._steps)

    def steps(self, *, after: int = 0, limit: int | None = None, seat: int | None = None) -> list[Step]:
        """The events after `after`: as that seat saw them, or else with all that is public."""
        return [
            Step(seq, deal, self.game.conceal(event, self._eyes(deal, seat)))
            for seq, deal, event in self._steps[after:][:limit]
        ]

    def snapshot(self, *, at: int | None = None, seat: int | None = None) -> Snapshot:
        """The table after event `at`, by default the last."""
        at = len(self) if at is None else at
        eyes = self._eyes(self._steps[at - 1].deal, seat)
        state = fold(self._events[:at])
        # In the middle of a move's events nobody is on turn.
        settled = at == len(self) or isinstance(self._events[at], Chose)
        turn = self.game.turn(state) if settled else None
        return self.game.snapshot(state, eyes, table_fields(state, seq=at, seat=seat, turn=turn, eyes=eyes))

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
            return frozenset([seat])
        raise HiddenCardsError(f"only its owner may see what seat {seat} knows of deal {deal} before it is public")
