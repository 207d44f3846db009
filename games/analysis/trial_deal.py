"""One deal of one-card Kille that can be dealt, played and taken back many times. The rules decide every step."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from random import Random
from typing import Any, NamedTuple, Self

from games.analysis.chances import Chances
from games.bots.bot import Bot
from games.rules.cards import PACK, Card, Hand
from games.rules.events import Event, WentOut
from games.rules.moves import Choice, Forced, Turn
from games.rules.one_card import dealing, views
from games.rules.one_card.game import OneCard
from games.rules.one_card.options import OneCardRules
from games.rules.one_card.state import OneCardState
from games.rules.one_card.swapping import PASSED_BY
from games.rules.one_card.views import OneCardView

GAME = OneCard()

# The choices that led to an outcome, each with what its maker knew.
Trail = tuple[tuple[OneCardView, Choice], ...]


class EmptyStockError(Exception):
    pass


class Layout(NamedTuple):
    """The cards of a deal: those dealt, in turn order, and the stock from its top."""

    dealt: Sequence[Card]
    stock: Sequence[Card] = ()

    @classmethod
    def at_random(cls, players: int, rng: Random) -> Self:
        pack = shuffled(PACK, rng)
        return cls(pack[:players], pack[players:])

    def hands(self, deal: int, seats: Sequence[int], size: int) -> list[Hand]:
        return [(card,) for card in self.dealt]

    def draw(self, deal: int, position: int) -> Card:
        if position >= len(self.stock):
            raise EmptyStockError
        return self.stock[position]


def shuffled(cards: Iterable[Card], rng: Random) -> list[Card]:
    # Only random() is promised to give the same numbers in every version of Python.
    draw = rng.random
    return sorted(cards, key=lambda _: draw())


def fork(state: OneCardState) -> OneCardState:
    """A copy of a table between deals, when no card can move. A deep copy is far slower."""
    forked = copy(state)
    vars(forked).update({name: copy(value) for name, value in vars(state).items() if isinstance(value, list | dict)})
    return forked


class Outcome(NamedTuple):
    out: frozenset[int]
    thrown_in: bool = False


class Mark(NamedTuple):
    events: tuple[Event, ...]
    layout: Layout


class Sandbox:
    def __init__(self, before: OneCardState) -> None:
        """`before` is the table just before the deal. It is left as it is."""
        self._before = before
        self.state = fork(before)
        self.events: list[Event] = []
        self.layout = Layout(())
        self.turn: Turn | None = None

    @classmethod
    def of(cls, rules: OneCardRules, players: int, *, proposals_accepted: int = 0) -> Self:
        """A first deal, in which each seat's number is its place in the turn order."""
        state = OneCardState(rules, players, players - 1)
        state.proposals_accepted = proposals_accepted
        return cls(state)

    def deal(self, layout: Layout) -> None:
        self.restore(Mark(tuple(dealing.deal(self._before, layout)), layout))

    def mark(self) -> Mark:
        return Mark(tuple(self.events), self.layout)

    def restore(self, mark: Mark) -> None:
        # Folding `dealt` clears the table. These two are all else that a deal changes and a seat can see.
        self.state.pot = self._before.pot
        self.state.proposals_accepted = self._before.proposals_accepted
        self.events, self.layout = [], mark.layout
        self._commit(mark.events)

    def view(self) -> OneCardView:
        return views.view(self.state, self._due())

    def play(self, choice: Choice, forced: Forced | None = None) -> None:
        self._commit(GAME.decide(self.state, self._due(), choice, forced, self.layout))

    def outcome(self) -> Outcome:
        """How the deal ends, once no choice is left."""
        if not self.state.in_play:
            return Outcome(frozenset(), thrown_in=True)
        ending = GAME.advance(self.state, self.layout)
        return Outcome(frozenset([event.seat for event in ending if type(event) is WentOut]))

    def play_out(self, bots: Sequence[Bot[Any]], rng: Random) -> Outcome:
        """Let the bots, by seat, make the choices that are left."""
        state = self.state
        while turn := self.turn:
            choice = bots[turn.seat].choose(views.view(state, turn), rng)
            self._commit(GAME.decide(state, turn, choice, None, self.layout))
        return self.outcome()

    def play_through(self, bots: Sequence[Bot[Any]], rng: Random) -> frozenset[int]:
        """Who goes out, in this deal or else in the first of its redeals that is played out."""
        while (outcome := self.play_out(bots, rng)).thrown_in:
            self.layout = Layout.at_random(len(self.state.order), rng)
            self._commit(dealing.deal(self.state, self.layout))
        return outcome.out

    def explore(
        self, pack: Mapping[Card, int], chances: Callable[[OneCardView], Chances], *, first: Chances | None = None
    ) -> Iterator[tuple[float, Trail, Outcome]]:
        """Every way that the deal can go on, with its chance, when the rest of the stock is a shuffle of `pack`.

        `first` takes the place of `chances` for the choice that is due now.
        """
        if self.turn is None:
            yield 1.0, (), self.outcome()
            return
        view, mark = self.view(), self.mark()
        branches = [
            (choice, chosen * drawn, events, rest)
            for choice, chosen in (first or chances(view)).items()
            for drawn, events, rest in self._results(choice, pack)
        ]
        for number, (choice, share, events, rest) in enumerate(branches):
            if number:
                self.restore(mark)
            self._commit(events)
            for chance, trail, outcome in self.explore(rest, chances):
                yield share * chance, ((view, choice), *trail), outcome

    def _results(self, choice: Choice, pack: Mapping[Card, int]) -> list[tuple[float, list[Event], Mapping[Card, int]]]:
        state, turn = self.state, self._due()
        try:
            return [(1.0, GAME.decide(state, turn, choice, None, self.layout), pack)]
        except EmptyStockError:
            # An Inn or a Cavalier only brings on the next card. To count their orders would be twenty times the work.
            live = {card: count for card, count in pack.items() if count and card not in PASSED_BY}
        total = sum(live.values())
        return [
            (
                count / total,
                GAME.decide(state, turn, choice, None, Layout((), (card,) * (state.drawn + 1))),
                {**live, card: count - 1},
            )
            for card, count in live.items()
        ]

    def _commit(self, events: Sequence[Event]) -> None:
        state = self.state
        folds = state.folds
        for event in events:
            folds[type(event)](state, event)
        self.events += events
        self.turn = GAME.turn(state) if state.in_play else None

    def _due(self) -> Turn:
        if self.turn is None:
            raise ValueError("the deal has no choice left")
        return self.turn
