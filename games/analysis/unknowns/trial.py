"""One attempt to play a deal through the rules so that all that its record says comes true.

A card is left unseen until the rules need it. It is then picked, and the deal is played again from its start.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from games.analysis.unknowns.budget import Budget
from games.analysis.unknowns.clues import NO_TURN, Clues, Supposition, Unknown
from games.analysis.unknowns.picking import Pick, Picker, Picks, Place
from games.records.record import UNSEEN
from games.records.writing import causes_in, lives_in, losers_in
from games.rules.cards import Hand, PackCard, Seen
from games.rules.events import DealClosed
from games.rules.moves import Choice, Turn
from games.rules.one_card.moves import LEAVE
from games.rules.refusals import UnseenCardError
from games.rules.state import State

_STEPS_TO_DEAL = 3


class MisfitError(Exception):
    """Nothing that begins with these picks fits the record."""


class PickedMoreError(Exception):
    """A card that was unseen has been picked, so the deal must be played again."""


class Completion(NamedTuple):
    """A whole deal that fits the record."""

    picks: Picks
    # What it shows to be possible.
    bears_out: list[Supposition]
    # Where the card came from that each seat shows, in a game that has a showdown.
    held: Mapping[int, Place]
    # The table after it, and after the answers to re-entry.
    after: State[Any]


class Trial(ABC):
    """It is the match's source of cards."""

    def __init__(self, clues: Clues, supposed: Supposition | None, picker: Picker, budget: Budget) -> None:
        self.clues, self.picker, self.budget = clues, picker, budget
        self.unknown: Unknown | None = supposed[0] if supposed else None
        self.value: Any = supposed[1] if supposed else None
        self.spare = dict(clues.spare)
        self.picks: dict[Place, Any] = {}

    def run(self, start: Picks) -> Completion | None:
        """Of the picks to start with, those are left out for which the pack has no card."""
        if min(self.spare.values()) < 0:
            return None
        supposed = self._supposed_card()
        for place, value in (*supposed.items(), *(pick for pick in start.items() if pick[0] not in supposed)):
            if not place.holds_a_card or self.spare.get(value, 1):
                self._put(place, value)
        while True:
            try:
                return self._play()
            except PickedMoreError:
                continue
            except MisfitError:
                return None

    @abstractmethod
    def look_at(self, error: UnseenCardError) -> None:
        """Pick the card that the rules need."""

    @abstractmethod
    def unsaid(self, turn: Turn, upcoming: str | None) -> Sequence[Choice]:
        """The moves that a record may leave out at this turn, where the player's next noted move is `upcoming`."""

    @abstractmethod
    def draw(self, deal: int, position: int) -> Seen: ...

    @abstractmethod
    def finish(self) -> dict[int, Place]:
        """The last checks of a deal that has ended as is noted. It gives the Completion's `held`."""

    def make(self, choice: Choice) -> None:
        self.match.choose(choice)

    def hands(self, deal: int, seats: Sequence[int], size: int) -> list[Hand] | None:
        if deal != self.clues.table.state.deal + 1:
            return None
        return [
            tuple(card or self.to_play(Place("dealt", seat, number)) for number, card in enumerate(hand))
            for seat, hand in self.clues.hands.items()
        ]

    def to_play(self, place: Place) -> Seen:
        """The card that the rules are given."""
        card: Seen = self.card_at(place)
        return card

    def card_at(self, place: Place) -> Any:
        kind, seat, number = place
        if kind == "dealt" and seat is not None:
            return self.clues.hands[seat][number] or self.picks.get(place)
        return (kind == "listed" and self.clues.marks.stock[number]) or self.picks.get(place)

    def pick(self, options: Sequence[Pick]) -> Any:
        if not options:
            raise MisfitError
        self.budget.spend()
        place, value = self.picker.pick(options, self.picks)
        self._put(place, value)
        return value

    def left_in_pack(self) -> list[PackCard]:
        """The lowest first."""
        return [card for card, count in self.spare.items() if count]

    def listed_drawn(self, among: int | None = None) -> int:
        """How many of the record's stock have been drawn, in all or `among` so many first draws."""
        return sum(place.kind == "listed" for place in self.drawn[:among])

    def next_in_stock(self) -> Place:
        clues, position = self.clues, len(self.drawn)
        listed = self.listed_drawn()
        if listed == len(clues.marks.stock) or (clues.stock_has_gaps and self._is_a_gap(position)):
            if clues.progress == "played":
                raise MisfitError
            self.drawn.append(Place("unlisted", None, position))
        else:
            self.drawn.append(Place("listed", None, listed))
        return self.drawn[-1]

    def drawers(self) -> list[tuple[Place, int]]:
        """Each card drawn so far, with the seat that drew it."""
        events: list[Any] = self.match.events
        return list(zip(self.drawn, [event.seat for event in events for _card in event.drawn], strict=False))

    def check_moves(self) -> None:
        """When the turns are over."""
        for seat, row in self.clues.rows.items():
            if any(move != UNSEEN for move in row[self.read[seat] :]):
                raise MisfitError
        if self.unknown and self.unknown.kind == "move" and self.chosen.get(self.unknown, NO_TURN) != self.value:
            raise MisfitError

    def check_drawer(self) -> None:
        if self.unknown and self.unknown.kind == "drawer":
            drawer = dict(self.drawers()).get(Place("listed", None, self.unknown.place))
            if drawer not in (None, self.value):
                raise MisfitError

    def check_stock(self) -> None:
        """When nothing more can be drawn."""
        if self.listed_drawn() < len(self.clues.marks.stock):
            raise MisfitError
        self.check_drawer()

    def _supposed_card(self) -> Picks:
        match self.unknown:
            case Unknown("dealt", int(seat)):
                return {Place("dealt", seat, self.clues.hands[seat].index(None)): self.value}
            case Unknown("stock", _, place):
                return {Place("listed", None, place): self.value}
        return {}

    def _put(self, place: Place, value: Any) -> None:
        self.picks[place] = value
        if place.holds_a_card and value in self.spare:
            self.spare[value] -= 1

    def _is_a_gap(self, position: int) -> bool:
        place = Place("gap", None, position)
        return bool(self.picks[place] if place in self.picks else self.pick([(place, False), (place, True)]))

    def _play(self) -> Completion:
        self.budget.spend(_STEPS_TO_DEAL)
        self.match = match = self.clues.table.fork()
        match.cards = self
        self.drawn: list[Place] = []
        # By seat: how many moves they have made, and how many of their row have been used up.
        self.made, self.read = dict.fromkeys(self.clues.hands, 0), dict.fromkeys(self.clues.hands, 0)
        self.chosen: dict[Unknown, Choice] = {}
        try:
            match.proceed()
            while match.state.in_play and match.turn:
                self.budget.spend()
                self.make(self._choice(match.turn))
        except UnseenCardError as error:
            self.look_at(error)
            raise PickedMoreError from None
        self.check_moves()
        self.check_stock()
        self._check_outcome()
        self._answer_offers()
        held = self.finish()
        return Completion(self.picks, list(self._borne_out(held)), held, match.state)

    def _choice(self, turn: Turn) -> Choice:
        seat, row = turn.seat, self.clues.rows.get(turn.seat, ())
        place, read = Place("move", seat, self.made[seat]), self.read[seat]
        self.made[seat] += 1
        upcoming = row[read] if read < len(row) else None
        if upcoming is None:
            # A `?` that ends a row stands for all the rest of it.
            is_free = self.clues.progress == "unfinished" or (row and row[-1] == UNSEEN)
            return self._one_of(place, turn.legal if is_free else self.unsaid(turn, None))
        if upcoming == UNSEEN:
            self.read[seat] += 1
            unknown = Unknown("move", seat, read)
            legal = [move for move in turn.legal if unknown != self.unknown or move == self.value]
            self.chosen[unknown] = choice = self._one_of(place, legal)
            return choice
        if upcoming in turn.legal:
            self.read[seat] += 1
            return turn.legal[turn.legal.index(upcoming)]
        return self._one_of(place, self.unsaid(turn, upcoming))

    def _one_of(self, place: Place, moves: Sequence[Choice]) -> Choice:
        earlier: Choice | None = self.picks.get(place)
        if earlier is not None and earlier in moves:
            return earlier
        # The move was picked for a card that was still unseen. The other moves have trials of their own.
        if earlier is not None and self.picker.is_thorough:
            raise MisfitError
        choice: Choice = self.pick([(place, move) for move in moves])
        return choice

    def _check_outcome(self) -> None:
        marks, events = self.clues.marks, self.match.events
        winner = next(event for event in events if isinstance(event, DealClosed)).taker
        if (
            (marks.out is not None and marks.out != losers_in(events))
            or (marks.lives and not marks.lives.items() <= (lives_in(events) or {}).items())
            or (winner != marks.winner and (marks.winner is not None or self.clues.progress == "concluded"))
        ):
            raise MisfitError
        causes = causes_in(events) if marks.causes else {}
        if any(not own <= causes.get(seat, frozenset()) for seat, own in marks.causes.items()):
            raise MisfitError

    def _answer_offers(self) -> None:
        answers = dict(self.clues.answers)
        while turn := self.match.turn:
            self.match.play(turn.seat, answers.pop(turn.seat, LEAVE))
        if answers:
            raise MisfitError

    def _borne_out(self, held: Mapping[int, Place]) -> Iterator[Supposition]:
        for seat, hand in self.clues.hands.items():
            for number, known in enumerate(hand):
                if known is None:
                    # A card that the rules never needed can be any that is left.
                    picked = self.picks.get(Place("dealt", seat, number))
                    yield from (
                        (Unknown("dealt", seat), card) for card in ([picked] if picked else self.left_in_pack())
                    )
            for number in range(len(self.clues.rows.get(seat, ()))):
                yield (unknown := Unknown("move", seat, number)), self.chosen.get(unknown, NO_TURN)
        for place, drawer in self.drawers():
            if place.kind == "listed":
                yield Unknown("stock", None, place.number), self.card_at(place)
                yield Unknown("drawer", None, place.number), drawer
        yield from ((Unknown("shown", seat), self.card_at(place)) for seat, place in held.items())
