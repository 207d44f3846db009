"""What a learner finds out by playing: it tries its other moves on the same cards, and sees what they bring."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from math import nan
from random import Random
from typing import Any

from games.analysis.trial_deal import TrialDeal, random_layout
from games.bots.bot import Bot
from games.bots.expert import situations
from games.bots.expert.bot import Expert, even_share
from games.bots.expert.policy import ACTIVE_MOVES
from games.bots.runner import choice_of, play_on
from games.rules.deals import deals_of
from games.rules.events import Event, Staked, WentOut
from games.rules.match import Match, fold
from games.rules.moves import Choice
from games.rules.one_card import views
from games.rules.one_card.events import Dealt, Left, Reentered
from games.rules.one_card.moves import REENTER
from games.rules.one_card.options import OneCardRules
from games.rules.one_card.turns import next_turn
from games.rules.one_card.views import OneCardView
from games.rules.shuffle import Shuffle, derive_seed

Lesson = tuple[Sequence[int], Sequence[float]]

# The share of deals in which somebody makes a move at random, so that lines off the beaten path are learnt too.
_STRAYING = 0.2
# A choice whose moves seem this close is always tried; a plain one only now and then.
_CLOSE = 0.12
_PLAIN_TRIED = 0.12
# Until it has played more deals than this, a learner is taken to do about as well as anybody.
_PRIOR_DEALS = 200


def training_rng(seed: str, position: str | int) -> Random:
    """Training has generators of its own, so that its result does not hang on how tables seed their bots."""
    return Random(int(derive_seed(seed, "bot", position), 16))


def from_deal(trial: TrialDeal, bots: Sequence[Bot[Any]], learner: Expert, rng: Random) -> Iterator[Lesson]:
    """Play a deal. For the learner's choices, what each move gained over the passive one."""
    trial.deal(random_layout(trial.state.rules, len(bots), rng))
    strays_at = int(rng.random() * len(bots)) if rng.random() < _STRAYING else -1
    tried: list[tuple[TrialDeal, OneCardView, Choice]] = []
    while trial.turn:
        view = trial.view()
        if strays_at == 0:
            choice = view.legal[int(rng.random() * len(view.legal))]
            # The outcome no longer says what the earlier choices were worth.
            tried.clear()
        else:
            choice = choice_of(bots[view.seat], view, rng)
        strays_at -= 1
        if bots[view.seat] is learner and (rng.random() < _PLAIN_TRIED or _is_close(learner.gains(view))):
            tried.append((trial.fork(), view, choice))
        trial.choose(choice)
    went_out = trial.play_through(bots, rng).out

    for before, view, choice in tried:
        payoffs = {choice: _payoff(view, went_out)}
        for move in view.legal:
            if move is not choice:
                branch = before.fork()
                branch.choose(move)
                payoffs[move] = _payoff(view, branch.play_through(bots, rng).out)
        yield situations.in_deal(view), [payoffs.get(move, nan) - payoffs[view.passive] for move in ACTIVE_MOVES]


class Luck:
    """What chance gave a seat in its deals. It averages nothing, so taking it out of a result removes only noise."""

    def __init__(self) -> None:
        # By the deal's size and the place in it: how many have been seen, and the learner's mean share after them.
        self._usual: dict[tuple[int, int], tuple[int, float]] = {}

    def of(self, seat: int, pot: int, events: Sequence[Event]) -> float:
        """In counters, over the deals in these events, which begin with this pot."""
        luck = 0.0
        pot += sum(map(_paid_in, takewhile(lambda event: type(event) is not Dealt, events)))
        for deal in deals_of(events):
            seats = deal.begun.seats
            if seat in seats and deal.closed and deal.closed.played_out:
                out = [event.seat for event in deal.events if type(event) is WentOut]
                share = 0.0 if seat in out else 1 / (len(seats) - len(out))
                place = len(seats), seats.index(seat)
                seen, usual = self._usual.get(place, (_PRIOR_DEALS, 1 / len(seats)))
                self._usual[place] = seen + 1, usual + (share - usual) / (seen + 1)
                luck += pot * (share - usual)
            pot += sum(map(_paid_in, deal.events))
        return luck


def _paid_in(event: Event) -> int:
    return event.price if type(event) is Reentered else event.amount * len(event.seats) if type(event) is Staked else 0


def from_game(
    rules: OneCardRules, bots: Sequence[Bot[Any]], learner: Expert, luck: Luck, rng: Random
) -> Iterator[Lesson]:
    """Play a game. For the learner's offers of re-entry, what the seat was then worth, in even shares.

    At a table without the learner, every offer is tried with the learner taking over the seat.
    """
    seed = str(rng.random())
    played = _played_on(Match.start(rules, len(bots), Shuffle(seed)), bots, seed)
    state = fold(played.events[:1])
    seats = [seat for seat, bot in enumerate(bots) if bot is learner] or range(len(bots))
    for index, event in enumerate(played.events[1:], 1):
        if isinstance(event, Reentered | Left) and event.seat in seats and (turn := next_turn(state)):
            seat, view, price = turn.seat, views.view(state, turn), turn.price or 0
            as_played = bots[seat] is learner and event.choice is REENTER
            # A price far above an even share is seldom worth a game to find out about.
            if as_played or price < 1.2 * even_share(view) or rng.random() < _PLAIN_TRIED:
                seated = [*bots[:seat], learner, *bots[seat + 1 :]]
                game = played if as_played else _having_reentered(played.events[:index], seat, seated, rng)
                taken = game.state.result.net[seat] + state.paid[seat] + price
                taken -= luck.of(seat, state.pot, game.events[index:])
                yield situations.offer(view), [taken / even_share(view)]
        state.apply([event])


def _having_reentered(events: Sequence[Event], seat: int, bots: Sequence[Bot[Any]], rng: Random) -> Match:
    seed = str(rng.random())
    match = Match(events, Shuffle(seed))
    match.play(seat, REENTER)
    return _played_on(match, bots, seed)


def _played_on(match: Match, bots: Sequence[Bot[Any]], seed: str) -> Match:
    play_on(match, bots, [training_rng(seed, seat) for seat in range(len(bots))])
    return match


def _is_close(gains: list[float]) -> bool:
    *_, second, best = sorted(gains)
    return best - second < _CLOSE


def _payoff(view: OneCardView, out: frozenset[int]) -> float:
    """An even share of the game among those who stay in, scaled so that the usual share is 1."""
    players = len(view.order)
    return 0.0 if view.seat in out else (players - 1) / (players - len(out))
