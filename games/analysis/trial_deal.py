"""One deal of one-card Kille that analysis can deal and play many times over."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple, Self, cast

from games.analysis.chances import Chances
from games.bots.bot import Bot
from games.bots.runner import play_on
from games.rules.cards import PACK, Card, Hand
from games.rules.events import Event, WentOut
from games.rules.match import Match
from games.rules.moves import Choice, Turn
from games.rules.one_card import dealing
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


class Outcome(NamedTuple):
    out: frozenset[int]
    thrown_in: bool = False


class TrialDeal(Match):
    """A match that does nothing by itself: it is dealt on request, and stops short of the showdown."""

    state: OneCardState

    def __init__(self, before: OneCardState) -> None:
        """`before` is the table just before the deal. It is left as it is."""
        self._before = before
        super().__init__([], Layout(()), before.copy())

    @classmethod
    def of(cls, rules: OneCardRules, players: int, *, proposals_accepted: int = 0) -> Self:
        """A first deal, in which each seat's number is its place in the turn order."""
        state = OneCardState(rules, players, players - 1)
        state.proposals_accepted = proposals_accepted
        return cls(state)

    def deal(self, layout: Layout) -> None:
        """Begin again, with these cards."""
        self.state, self.events, self.cards = self._before.copy(), [], layout
        self.apply(dealing.deal(self.state, layout))

    def fork(self) -> Self:
        twin = super().fork()
        twin._before = self._before
        return twin

    def view(self) -> OneCardView:
        return cast("OneCardView", super().view())

    def outcome(self) -> Outcome:
        """How the deal ends, once no choice is left."""
        if not self.state.in_play:
            return Outcome(frozenset(), thrown_in=True)
        ending = GAME.advance(self.state, self.cards)
        return Outcome(frozenset([event.seat for event in ending if type(event) is WentOut]))

    def play_out(self, bots: Sequence[Bot[Any]], rng: Random) -> Outcome:
        """Let the bots, by seat, make the choices that are left."""
        play_on(self, bots, [rng] * len(bots))
        return self.outcome()

    def play_through(self, bots: Sequence[Bot[Any]], rng: Random) -> frozenset[int]:
        """Who goes out, in this deal or else in the first of its redeals that is played out."""
        while (outcome := self.play_out(bots, rng)).thrown_in:
            self.cards = Layout.at_random(len(self.state.order), rng)
            self.apply(dealing.deal(self.state, self.cards))
        return outcome.out

    def play_anew(self, bots: Sequence[Bot[Any]], rng: Random) -> frozenset[int]:
        """As `play_through`, from a random deal. This trial is left as it is, so several can be under way."""
        twin = self.fork()
        twin.deal(Layout.at_random(len(bots), rng))
        return twin.play_through(bots, rng)

    def explore(
        self, pack: Mapping[Card, int], chances: Callable[[OneCardView], Chances], *, first: Chances | None = None
    ) -> Iterator[tuple[float, Trail, Outcome]]:
        """Every way that the deal can go on, with its chance, when the rest of the stock is a shuffle of `pack`.

        `first` takes the place of `chances` for the choice that is due now. This trial is used up.
        """
        if self.turn is None:
            yield 1.0, (), self.outcome()
            return
        view, turn = self.view(), self.turn
        branches = [
            (choice, chosen * drawn, events, rest)
            for choice, chosen in (first or chances(view)).items()
            for drawn, events, rest in self._results(turn, choice, pack)
        ]
        for number, (choice, share, events, rest) in enumerate(branches, 1):
            branch = self if number == len(branches) else self.fork()
            branch.apply(events)
            for chance, trail, outcome in branch.explore(rest, chances):
                yield share * chance, ((view, choice), *trail), outcome

    def _results(
        self, turn: Turn, choice: Choice, pack: Mapping[Card, int]
    ) -> list[tuple[float, list[Event], Mapping[Card, int]]]:
        state = self.state
        try:
            return [(1.0, GAME.decide(state, turn, choice, None, self.cards), pack)]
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

    def _advance(self) -> Sequence[Event]:
        return ()
