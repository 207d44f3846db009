"""One game in progress. Live play, bots, imports and analysis all step through this."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Self

from games.common.language import _
from games.rules.events import Event, GameStarted, MoveNoted, PlayUnknown
from games.rules.game import Game
from games.rules.moves import Choice, Forced, Turn
from games.rules.options import Rules
from games.rules.refusals import GameOverError, IllegalMoveError, ImpossibleOutcomeError, NoChoiceError, OutOfTurnError
from games.rules.registry import game_of, stored_rules
from games.rules.sources import CardSource, Marks, UnseenCards
from games.rules.state import State
from games.rules.views import View


def rules_of(start: GameStarted) -> Rules:
    return stored_rules(start.game, start.rules)


def opening(events: Sequence[Event]) -> GameStarted:
    start = events[0]
    if not isinstance(start, GameStarted):
        raise ValueError("a log must open with game_started")
    return start


def fold(events: Sequence[Event]) -> Any:
    """The state after these events, of the type that their game keeps."""
    start = opening(events)
    rules = rules_of(start)
    state = game_of(rules).state_type(rules, start.size, start.dealer)
    state.apply(events)
    return state


def view_after(events: Sequence[Event]) -> View:
    """What the seat knows whose choice is due after these events."""
    state = fold(events)
    game = game_of(state.rules)
    if (turn := game.turn(state)) is None:
        raise NoChoiceError(_("nobody has a choice to make"))
    return game.view(state, turn)


class Match:
    """A game's events so far, their fold in `state`, and the choice that is due in `turn`."""

    # What those who follow the game keep about it. It is replaced and never changed, so forks can share it.
    memories: Mapping[Any, Any] = {}

    def __init__(self, events: Sequence[Event], cards: CardSource, state: State[Any] | None = None) -> None:
        """Take up a game from its events. A caller that has their fold already may hand it over as `state`."""
        self.state: Any = state or fold(events)
        self.game: Game[Any] = game_of(self.state.rules)
        self.events = list(events)
        self.cards = cards
        self.turn: Turn | None = None
        self.proceed()

    @classmethod
    def start(cls, rules: Rules, size: int, cards: CardSource, *, dealer: int | None = None) -> Self:
        """Begin a game and deal. The last seat deals first unless another is named."""
        game, dealer = game_of(rules), size - 1 if dealer is None else dealer
        game.check_size(size, of_record=True)
        return cls([GameStarted(rules.game, rules.options, size, dealer)], cards, game.state_type(rules, size, dealer))

    def fork(self) -> Self:
        """The same game, to be played on apart from this one. The two share their source of cards."""
        twin = object.__new__(type(self))
        twin.state, twin.game, twin.events = self.state.copy(), self.game, self.events.copy()
        twin.cards, twin.turn, twin.memories = self.cards, self.turn, self.memories
        return twin

    @property
    def finished(self) -> bool:
        return self.state.result is not None

    def view(self) -> View:
        """What the seat that must choose knows."""
        return self.game.view(self.state, self.turn or self._no_turn())

    def play(self, seat: int, choice: str, forced: Forced | None = None) -> None:
        """Make a choice, and go on to the next one. An illegal choice raises, and changes nothing."""
        turn = self.turn or self._no_turn()
        if seat != turn.seat:
            raise OutOfTurnError(turn)
        try:
            legal = turn.legal[turn.legal.index(choice)]
        except ValueError:
            raise IllegalMoveError(turn, self.game.why_not(self.state, turn, choice)) from None
        self.choose(legal, forced)

    def choose(self, legal: Choice, forced: Forced | None = None) -> None:
        """As `play`, for a caller that has taken its choice from `turn.legal`."""
        self.apply(self.game.decide(self.state, self.turn or self._no_turn(), legal, forced, self.cards))

    def conclude(self, marks: Marks, moves: Sequence[MoveNoted] = ()) -> None:
        """End the deal in play as it is marked, with the rest of its play unknown but for these `moves`.

        Between deals it is the next deal, whose cards nobody saw. A refusal raises, and changes nothing.
        """
        state, dealing = self.state, list[Event]()
        if not state.in_play:
            if self.turn:
                raise IllegalMoveError(self.turn, _("an offer of re-entry is waiting for its answer"))
            if self.finished:
                self._no_turn()
            dealing = self.game.advance(state, UnseenCards())
            (state := state.copy()).apply(dealing)
        _check_marks(self.game, state, marks)
        ending = self.game.conclude(state, marks)
        self.apply([*dealing, PlayUnknown(marks.stock), *moves, *ending])

    def proceed(self) -> None:
        """Let all happen that needs no choice: until a turn, the end, or the source's last deal."""
        self.apply([])

    def apply(self, events: Sequence[Event]) -> None:
        """Take in events that the game has decided, and all that follows from them."""
        state = self.state
        while True:
            state.apply(events)
            self.events += events
            self.turn = turn = self.game.turn(state)
            if turn is not None or state.result is not None or not (events := self._advance()):
                return

    def _advance(self) -> Sequence[Event]:
        return self.game.advance(self.state, self.cards)

    def _no_turn(self) -> Turn:
        if self.finished:
            raise GameOverError(_("the game is over"))
        raise NoChoiceError(_("the deal is over, and nobody has a choice to make"))


def _check_marks(game: Game[Any], state: State[Any], marks: Marks) -> None:
    """What holds in every game."""
    for seat in (*(marks.out or ()), *marks.causes, *marks.shown, marks.winner):
        if seat is not None and seat not in state.order:
            raise ImpossibleOutcomeError(_("a player who is out already has no part in this deal"), seat)
    for seat, causes in marks.causes.items():
        if not causes.issubset(game.causes):
            raise ImpossibleOutcomeError(_("that is no way of losing in {game}", game=game.label), seat)
    pack = state.rules.pack
    for card, count in Counter(marks.shown.values()).items():
        if card and count > pack.copies[card]:
            raise ImpossibleOutcomeError(_("{card} is shown more often than the pack has it", card=pack.a_card(card)))
