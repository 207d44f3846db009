"""One deal of a game of one card each, that analysis can deal and play many times over."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple, Self

from games.analysis.chances import Chances
from games.bots.bot import Bot
from games.bots.runner import play_on
from games.bots.staged_deal import EmptyStockError, Layout, StagedDeal
from games.rules.cards import PackCard
from games.rules.events import Event, WentOut
from games.rules.moves import Choice, Turn
from games.rules.one_card.game import OneCard
from games.rules.one_card.views import SwapView
from games.rules.options import Rules
from games.rules.registry import game_of
from games.rules.relatives.events import lives_lost_in
from games.rules.relatives.options import RelativeRules
from games.rules.relatives.state import RelativeState
from games.rules.sources import CardSource

GAME = OneCard()

# The choices that led to an outcome, each with what its maker knew.
Trail = tuple[tuple[SwapView[Any], Choice], ...]


def shuffled(cards: Iterable[PackCard], rng: Random) -> list[PackCard]:
    # Only random() is promised to give the same numbers in every version of Python.
    draw = rng.random
    return sorted(cards, key=lambda _: draw())


def random_layout(rules: Rules, players: int, rng: Random) -> Layout:
    pack = shuffled(rules.pack.cards, rng)
    return Layout(pack[:players], pack[players:])


class Outcome(NamedTuple):
    out: frozenset[int]
    thrown_in: bool = False
    # By seat, in a game with lives.
    lives_lost: Mapping[int, int] | None = None

    def cost(self, seat: int) -> int:
        """What the seat wants to keep low: its lives lost, or in a game with none its exits."""
        return seat in self.out if self.lives_lost is None else self.lives_lost.get(seat, 0)


def can_be_explored(rules: Rules) -> bool:
    """Exploring takes a draw for a tie to be between two, and to be settled. A user's pack may allow other ends."""
    return not (isinstance(rules, RelativeRules) and rules.is_own and rules.draws_for_ties)


class TrialDeal(StagedDeal):
    """A staged deal that can be played out, or followed down every line."""

    @classmethod
    def of(cls, rules: Rules, players: int, *, proposals_accepted: int = 0) -> Self:
        """A first deal, in which each seat's number is its place in the turn order."""
        state = game_of(rules).state_type(rules, players, players - 1)
        if proposals_accepted:
            state.proposals_accepted = proposals_accepted
        return cls(state)

    def outcome(self, cards: CardSource | None = None) -> Outcome:
        """How the deal ends, once no choice is left."""
        if not self.state.in_play:
            return Outcome(frozenset(), thrown_in=True)
        ending = self.game.advance(self.state, cards or self.cards)
        out = frozenset([event.seat for event in ending if type(event) is WentOut])
        if type(self.state) is RelativeState:
            return Outcome(out, lives_lost=lives_lost_in([*self.state.history, *ending]))
        return Outcome(out)

    def play_out(self, bots: Sequence[Bot[Any]], rng: Random) -> Outcome:
        """Let the bots, by seat, make the choices that are left."""
        play_on(self, bots, [rng] * len(bots))
        return self.outcome()

    def play_through(self, bots: Sequence[Bot[Any]], rng: Random) -> Outcome:
        """That of this deal, or else of the first of its redeals that is played out."""
        while (outcome := self.play_out(bots, rng)).thrown_in:
            self.cards = random_layout(self.state.rules, len(self.state.order), rng)
            self.apply(self.game.deal(self.state, self.cards))
        return outcome

    def play_anew(self, bots: Sequence[Bot[Any]], rng: Random) -> Outcome:
        """As `play_through`, from a random deal. This trial is left as it is, so several can be under way."""
        twin = self.fork()
        twin.deal(random_layout(self.state.rules, len(bots), rng))
        return twin.play_through(bots, rng)

    def explore(
        self, pack: Mapping[PackCard, int], chances: Callable[[SwapView[Any]], Chances], *, first: Chances | None = None
    ) -> Iterator[tuple[float, Trail, Outcome]]:
        """Every way that the deal can go on, with its chance, when the rest of the stock is a shuffle of `pack`.

        `first` takes the place of `chances` for the choice that is due now. This trial is used up.
        """
        if self.turn is None:
            yield from self._endings()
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

    def _endings(self) -> list[tuple[float, Trail, Outcome]]:
        try:
            return [(1.0, (), self.outcome())]
        except EmptyStockError:
            # Two draw for a tie, and each is as likely as the other to get the lower card in the end.
            low, *_, high = self.state.rules.pack.cards
            drawn = (low,) * self.state.drawn
            return [(0.5, (), self.outcome(Layout((), (*drawn, *pair)))) for pair in ((low, high), (high, low))]

    def _results(
        self, turn: Turn, choice: Choice, pack: Mapping[PackCard, int]
    ) -> list[tuple[float, list[Event], Mapping[PackCard, int]]]:
        game, state = self.game, self.state
        try:
            return [(1.0, game.decide(state, turn, choice, None, self.cards), pack)]
        except EmptyStockError:
            # Some cards only bring on the next. To count their orders would be twenty times the work.
            live = {card: count for card, count in pack.items() if count and card not in game.passed_in_stock}
        total = sum(live.values())
        return [
            (
                count / total,
                game.decide(state, turn, choice, None, Layout((), (card,) * (state.drawn + 1))),
                {**live, card: count - 1},
            )
            for card, count in live.items()
        ]
