"""Running a record through the rules."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from games.records.faults import Fault, RecordError
from games.records.record import Record, RecordedDeal, RecordedMove
from games.rules.card_names import a_card
from games.rules.cards import COPIES, Hand, Seen
from games.rules.events import Event, WentOut
from games.rules.match import Match
from games.rules.phrases import listed
from games.rules.refusals import OutOfTurnError, RulesError, UnseenCardError
from games.rules.state import State


@dataclass(frozen=True, slots=True)
class Replay:
    record: Record
    events: Sequence[Event]
    # The fold of the events.
    state: State[Any]
    # Why the replay stopped before the record did: the outcome hung on a card that nobody saw.
    stopped: str | None = None

    @property
    def finished(self) -> bool:
        return self.state.result is not None


def replay(record: Record) -> Replay:
    """Play the record's cards and moves. Raises RecordError at the first rule that they break."""
    return _Replayer(record).run()


class _Replayer:
    """Steps through a record, and is the source of its cards: one deal at a time."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self.names = record.players
        self.number = 0
        self.deal = RecordedDeal({}, (), ())
        self.drawn = 0
        self.move_number: int | None = None
        self.match = Match.start(record.rules, len(record.players), self, dealer=record.dealer)

    def run(self) -> Replay:
        try:
            for deal in self.record.deals:
                self.play_deal(deal)
        except UnseenCardError as error:
            why = f"deal {self.number}: the outcome hangs on {self.names[error.seat]}'s card, which nobody saw"
            return Replay(self.record, self.match.events, self.match.state, stopped=why)
        return Replay(self.record, self.match.events, self.match.state)

    def play_deal(self, deal: RecordedDeal) -> None:
        match = self.match
        self.move_number = None
        if match.turn is not None:
            name = self.names[match.turn.seat]
            reason = f"a move is missing before the next deal: {name} must choose {' or '.join(match.turn.legal)}"
            raise self.error("missing_move", reason, name)
        self.number += 1
        if match.finished:
            raise self.error("game_over", f"the game was over after deal {self.number - 1}")
        if deal.shown:
            raise self.error("invalid", "give the cards as dealt")
        self.deal, self.drawn = deal, 0
        self.check_copies()

        first_event = len(match.events)
        match.proceed()
        for self.move_number, move in enumerate(deal.moves, 1):
            self.play_move(move)
        self.move_number = None
        if self.drawn < len(deal.stock):
            reason = f"the stock has too many cards: {len(deal.stock)} are given, and the moves draw {self.drawn}"
            raise self.error("too_many_stock_cards", reason)
        if deal.out is not None:
            self.check_exits(deal.out, match.events[first_event:])

    def play_move(self, move: RecordedMove) -> None:
        name = self.names[move.seat]
        try:
            self.match.play(move.seat, move.choice, move.forced)
        except UnseenCardError:
            raise
        except OutOfTurnError as error:
            due = f"{self.names[error.turn.seat]} must choose {' or '.join(error.turn.legal)}"
            raise self.error(error.code, f"{name}'s {move.choice} is out of turn: {due}", name) from None
        except RulesError as error:
            raise self.error(error.code, f"{name} cannot choose {move.choice}: {error}", name) from None

    def check_copies(self) -> None:
        cards = [*chain.from_iterable(self.deal.hands.values()), *self.deal.stock]
        if len(cards) - len(set(cards)) < COPIES:
            return
        for card, copies in Counter(cards).items():
            if card is not None and copies > COPIES:
                reason = f"{a_card(card)} appears {copies} times, but the pack has only two of each card"
                raise self.error("third_copy", reason)

    def check_exits(self, noted: frozenset[int], events: Sequence[Event]) -> None:
        out = {event.seat for event in events if isinstance(event, WentOut)}
        if out != noted:
            said, found = (listed([self.names[seat] for seat in sorted(seats)]) or "nobody" for seats in (noted, out))
            reason = f"the record marks {said} as out, but the rules put out {found}"
            raise self.error("wrong_exits", reason, self.names[min(out ^ noted)])

    def hands(self, deal: int, seats: Sequence[int], size: int) -> list[Hand] | None:
        if deal != self.number:
            return None
        hands = self.deal.hands
        for seat in hands.keys() - seats:
            raise self.error("player_is_out", f"{self.names[seat]} is out, and gets no card", self.names[seat])
        for seat in seats:
            if (count := len(hands.get(seat, ()))) != size:
                reason = f"{self.names[seat]} is in this deal and must be dealt {size}, but has {count or 'no card'}"
                raise self.error("missing_card", reason, self.names[seat])
        return [hands[seat] for seat in seats]

    def draw(self, deal: int, position: int) -> Seen:
        if position >= len(self.deal.stock):
            player = self.names[self.deal.moves[self.move_number - 1].seat] if self.move_number else None
            reason = f"the stock has too few cards: card {position + 1} is drawn, and {len(self.deal.stock)} are given"
            raise self.error("too_few_stock_cards", reason, player)
        self.drawn = max(self.drawn, position + 1)
        return self.deal.stock[position]

    def error(self, code: str, reason: str, player: str | None = None) -> RecordError:
        return RecordError(Fault(code=code, reason=reason, deal=self.number, move=self.move_number, player=player))
