"""One game in progress. Live play, bots, imports, replay and analysis all step through this."""

from collections.abc import Sequence
from typing import Any, Self

from games.rules.events import Event, GameStarted
from games.rules.game import Game
from games.rules.moves import Forced, Turn
from games.rules.options import Rules
from games.rules.refusals import GameOverError, IllegalMoveError, NoChoiceError, OutOfTurnError
from games.rules.registry import GAMES
from games.rules.sources import CardSource
from games.rules.views import View


def rules_of(start: GameStarted) -> Rules:
    return type(GAMES[start.game].default_rules)(**start.rules)  # type: ignore[arg-type]


def opening(events: Sequence[Event]) -> GameStarted:
    start = events[0]
    if not isinstance(start, GameStarted):
        raise ValueError("a log must open with game_started")
    return start


def fold(events: Sequence[Event]) -> Any:
    """The state after these events, of the type that their game keeps."""
    start = opening(events)
    state = GAMES[start.game].state_type(rules_of(start), start.size, start.dealer)
    for event in events:
        state.apply(event)
    return state


class Match:
    """A game's events so far, their fold in `state`, and the choice that is due in `turn`."""

    def __init__(self, events: Sequence[Event], cards: CardSource) -> None:
        """Take up a game from its events."""
        self.game: Game[Any] = GAMES[opening(events).game]
        self.events = list(events)
        self.cards = cards
        self.state = fold(events)
        self.turn: Turn | None = None
        self.proceed()

    @classmethod
    def start(cls, rules: Rules, size: int, cards: CardSource, *, dealer: int | None = None) -> Self:
        """Begin a game and deal. The last seat deals first unless another is named."""
        GAMES[rules.game].check_size(size, of_record=True)
        return cls([GameStarted(rules.game, rules.options, size, size - 1 if dealer is None else dealer)], cards)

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
        self._go_on(self.game.decide(self.state, turn, legal, forced, self.cards))

    def proceed(self) -> None:
        """Let all happen that needs no choice: until a turn, the end, or the source's last deal."""
        self._go_on([])

    def _go_on(self, events: list[Event]) -> None:
        game, state = self.game, self.state
        folds = state.folds
        while True:
            for event in events:
                folds[type(event)](state, event)
            self.events += events
            self.turn = turn = game.turn(state)
            if turn is not None or state.result is not None or not (events := game.advance(state, self.cards)):
                return

    def _no_turn(self) -> Turn:
        if self.finished:
            raise GameOverError("the game is over")
        raise NoChoiceError("the deal is over, and nobody has a choice to make")
