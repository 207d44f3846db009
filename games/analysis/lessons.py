"""What a learner finds out by playing: it tries its other moves on the same cards, and sees what they bring."""

from collections.abc import Iterator, Sequence
from math import nan
from random import Random
from typing import Any

from games.analysis.sandbox import Layout, Mark, Sandbox
from games.bots.bot import Bot
from games.bots.expert import situations
from games.bots.expert.bot import Expert, even_share
from games.bots.expert.policy import ACTIVE_MOVES
from games.bots.playing import play_game, play_on
from games.rules.events import Chose
from games.rules.match import Match, fold
from games.rules.moves import Choice
from games.rules.one_card import views
from games.rules.one_card.events import Left, Reentered
from games.rules.one_card.moves import REENTER
from games.rules.one_card.options import OneCardRules
from games.rules.one_card.turns import next_turn
from games.rules.one_card.views import OneCardView
from games.rules.sources import Shuffle

Lesson = tuple[Sequence[int], Sequence[float]]

# The share of deals in which somebody makes a move at random, so that lines off the beaten path are learnt too.
_STRAYING = 0.2
# A choice whose moves seem this close is always tried; a plain one only now and then.
_CLOSE = 0.12
_PLAIN_TRIED = 0.12


def from_deal(sandbox: Sandbox, bots: Sequence[Bot[Any]], learner: Expert, rng: Random) -> Iterator[Lesson]:
    """Play a deal. For the learner's choices, what each move gained over the passive one."""
    sandbox.deal(Layout.at_random(len(bots), rng))
    strays_at = int(rng.random() * len(bots)) if rng.random() < _STRAYING else -1
    tried: list[tuple[Mark, OneCardView, Choice]] = []
    while sandbox.turn:
        view = sandbox.view()
        if strays_at == 0:
            choice = view.legal[int(rng.random() * len(view.legal))]
            # The outcome no longer says what the earlier choices were worth.
            tried.clear()
        else:
            choice = bots[view.seat].choose(view, rng)
        strays_at -= 1
        if bots[view.seat] is learner and (rng.random() < _PLAIN_TRIED or _is_close(learner.gains(view))):
            tried.append((sandbox.mark(), view, choice))
        sandbox.play(choice)
    went_out = sandbox.play_through(bots, rng)

    for mark, view, choice in tried:
        payoffs = {choice: _payoff(view, went_out)}
        for move in view.legal:
            if move is not choice:
                sandbox.restore(mark)
                sandbox.play(move)
                payoffs[move] = _payoff(view, sandbox.play_through(bots, rng))
        yield situations.in_deal(view), [payoffs.get(move, nan) - payoffs[view.passive] for move in ACTIVE_MOVES]


def from_game(rules: OneCardRules, bots: Sequence[Bot[Any]], learner: Expert, rng: Random) -> Iterator[Lesson]:
    """Play a game. For the learner's offers of re-entry, what the seat was then worth, in even shares."""
    seed = str(rng.random())
    played = play_game(rules, bots, seed)
    state = fold(played.events[:1])
    for index, event in enumerate(played.events[1:], 1):
        if isinstance(event, Reentered | Left) and bots[event.seat] is learner and (turn := next_turn(state)):
            view, price = views.view(state, turn), turn.price or 0
            if game := _having_reentered(played, index, event, view, bots, learner, rng):
                taken = game.state.result.net[event.seat] + state.paid[event.seat] + price
                yield situations.offer(view), [taken / even_share(view)]
        state.apply(event)


def _having_reentered(
    played: Match, index: int, answer: Chose, view: OneCardView, bots: Sequence[Bot[Any]], learner: Expert, rng: Random
) -> Match | None:
    if answer.choice is REENTER:
        return played
    if learner.worth(view) < 0.8 * (view.price or 0) and rng.random() > _PLAIN_TRIED:
        return None
    seed = str(rng.random())
    match = Match(played.events[:index], Shuffle(seed))
    match.play(answer.seat, REENTER)
    play_on(match, bots, seed)
    return match


def _is_close(gains: list[float]) -> bool:
    *_, second, best = sorted(gains)
    return best - second < _CLOSE


def _payoff(view: OneCardView, out: frozenset[int]) -> float:
    """An even share of the game among those who stay in, scaled so that the usual share is 1."""
    players = len(view.order)
    return 0.0 if view.seat in out else (players - 1) / (players - len(out))
