"""What each legal move may be expected to cost, given only what the seat knew."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random
from typing import Any, Literal, NamedTuple

import numpy as np
from msgspec import Struct

from games.analysis import beliefs
from games.analysis.chances import Chances, Model
from games.analysis.knowledge import SLIP, Knowledge
from games.analysis.par import USERS_CODE, Estimate, par, sampled_mean, sampled_share
from games.analysis.positions import Position
from games.analysis.trial_deal import Outcome, TrialDeal, can_be_explored
from games.bots.supervised import Supervised
from games.common.intervals import rounded
from games.rules.cards import Seen
from games.rules.moves import Choice, Forced
from games.rules.one_card.events import Left, Reentered
from games.rules.one_card.moves import LEAVE, REENTER
from games.rules.one_card.state import OneCardState
from games.rules.one_card.turns import REENTRY
from games.rules.one_card.views import SwapView
from games.rules.registry import RELATIVES

Method = Literal["exact", "sampled"]
Unit = Literal["exits", "lives"]


class Effort(NamedTuple):
    """The limits on the work for one choice.

    The hidden cards are counted if they can lie in at most `cases` ways, and the deal then go on in at most
    `lines`. Otherwise a deal between n players gets `hands` / n samples.
    """

    cases: int
    lines: int
    hands: int


# Enough to count two hidden cards.
FULL = Effort(cases=21 * 21, lines=16_000, hands=6500)
# These take so many times as long over a deal, and get fewer samples.
_SLOW_MODELS = {"counter": 10, "reckoner": 4}


class MoveOdds(Struct):
    """`out` is the chance of going out in this deal, and `redeal` that the cards are thrown in.

    `risk` adds the chance of going out in the new deal, so it is the one to compare. In a game with lives it is
    the mean of the lives lost in this deal. Each error is the reach of a 95% interval.
    `model_plays` is how often the model makes this move here.
    """

    move: str
    out: float
    error: float
    redeal: float
    risk: float
    risk_error: float
    model_plays: float


class Odds(Struct, kw_only=True):
    """One choice, as its seat knew it. `cases` is how many layouts of the hidden cards were counted or sampled.

    The others play as `model`, but an earlier choice of theirs is taken to be at random with the chance
    `slip`. `cost` is the risk of `chosen` less that of `best`. An offer of re-entry has a `price` and no
    `best`, and its `out` is that of the next deal. `model_faults` counts the times that the model failed to choose,
    and was taken to make the passive move. `model_forgets` is true for a script: it is started anew for each choice
    of the deals that are tried, so the odds do not allow for what it would remember. `unit` is what the risks and
    the cost count.
    """

    seq: int
    deal: int
    seat: int
    card: Seen
    price: int | None
    chosen: str
    forced: Forced | None
    model: str
    slip: float
    method: Method
    cases: int
    moves: list[MoveOdds]
    best: str | None
    cost: float | None
    cost_error: float | None
    model_faults: int = 0
    model_forgets: bool = False
    unit: Unit = "exits"


class _Tally(NamedTuple):
    """A row for each case, and a column for each move. `worth` is in independent samples, and None if exact."""

    out: beliefs.Floats
    redeal: beliefs.Floats
    cost: beliefs.Floats
    chances: beliefs.Floats
    worth: float | None


def unit_of(game: str) -> Unit:
    return "lives" if game in RELATIVES else "exits"


def is_reentry(position: Position) -> bool:
    return isinstance(position.made, Reentered | Left)


def odds_of(position: Position, model: Model, *, effort: Effort = FULL, seed: int = 0) -> Odds:
    """Raises UnseenCardError if the record lacks a card that the seat saw. The same knowledge gives the same odds."""
    hands = effort.hands // (USERS_CODE if isinstance(model.bot, Supervised) else _SLOW_MODELS.get(model.name, 1))
    if is_reentry(position):
        view, tally = _after_reentry(position, model, hands // position.before.size, Random(seed))
    else:
        knowledge = Knowledge(position)
        view = knowledge.view
        tally = _counted(knowledge, model, effort) or _sampled(knowledge, model, hands // len(view.order), seed)

    anew, unit = Estimate(0.0), unit_of(view.rules.game)
    if tally.redeal.any() and isinstance(position.before, OneCardState):
        accepted = position.before.proposals_accepted + 1
        anew = par(view.rules, len(view.order), model.bot, accepted)[view.order.index(view.seat)]
    plays = model.chances(view)
    moves = [
        _move_odds(move, column, tally, anew, plays.get(move, 0.0), unit) for column, move in enumerate(view.legal)
    ]

    chosen = view.legal.index(position.made.choice)
    best = min(range(len(moves)), key=lambda column: (moves[column].risk, column != chosen))
    judged = view.price is None
    return Odds(
        seq=position.seq,
        deal=position.deal,
        seat=view.seat,
        card=view.card,
        price=view.price,
        chosen=moves[chosen].move,
        forced=position.made.forced,
        model=model.name,
        slip=SLIP,
        method="exact" if tally.worth is None else "sampled",
        cases=len(tally.chances),
        moves=moves,
        best=moves[best].move if judged else None,
        cost=rounded(moves[chosen].risk - moves[best].risk) if judged else None,
        cost_error=rounded(_error_of_difference(tally, chosen, best, anew)) if judged else None,
        model_forgets=model.forgets,
        unit=unit,
    )


def _counted(knowledge: Knowledge, model: Model, effort: Effort) -> _Tally | None:
    """None if there is too much to count, or the model's own chances are not known exactly."""
    if not (model.exact and can_be_explored(knowledge.view.rules)) or beliefs.count_of_cases(knowledge) > effort.cases:
        return None
    trial, legal = knowledge.trial, knowledge.view.legal
    cases = beliefs.every_case(knowledge, model)
    figures = np.zeros((3, len(cases), len(legal)))
    lines = 0
    # The cases come lowest cards first. Mixed, a few of them show whether the rest will fit.
    for done, row in enumerate(np.random.default_rng(0).permutation(len(cases)).tolist()):
        if lines > effort.lines * min(1, 0.1 + done / len(cases)):
            return None
        cards, pack, _ = cases[row]
        knowledge.suppose(cards)
        for chance, trail, outcome in trial.explore(pack, model.chances, first=dict.fromkeys(legal, 1.0)):
            lines += 1
            if any(came := _figures(outcome, knowledge.seat)):
                figures[:, row, legal.index(trail[0][1])] += np.multiply(came, chance)
    out, redeal, cost = figures
    return _Tally(out, redeal, cost, np.array([chance for *_, chance in cases]), None) if model.exact else None


def _sampled(knowledge: Knowledge, model: Model, samples: int, seed: int) -> _Tally:
    trial, legal, rng = knowledge.trial, knowledge.view.legal, Random(seed)
    bots = [model.bot] * trial.state.size
    packs, worth = beliefs.sample(knowledge, model, samples, np.random.default_rng(seed))
    figures = np.zeros((3, samples, len(legal)))

    for row in range(samples):
        # Every move is tried on the same cards, so their difference is known better than either.
        knowledge.suppose(packs[row])
        for column, branch in enumerate([trial.fork() for _ in legal]):
            branch.choose(legal[column])
            figures[:, row, column] = _figures(branch.play_out(bots, rng), knowledge.seat)
    out, redeal, cost = figures
    return _Tally(out, redeal, cost, np.full(samples, 1 / samples), worth)


def _figures(outcome: Outcome, seat: int) -> tuple[bool, bool, int]:
    return seat in outcome.out, outcome.thrown_in, outcome.cost(seat)


def _after_reentry(position: Position, model: Model, samples: int, rng: Random) -> tuple[SwapView[Any], _Tally]:
    """To leave is to be out for sure, and to lose all the lives on offer. To re-enter is to play the next deal."""
    offered = TrialDeal(position.before)
    offered.apply(position.events)
    view = offered.view()
    places = _places_after_reentry(offered, view.seat, model)
    trials = {players: TrialDeal.of(view.rules, players) for players, _ in places}
    out, redeal, cost = figures = np.zeros((3, samples, len(REENTRY)))
    out[:], cost[:] = 1, getattr(view.rules, "lives", 1)

    def play(drawn: tuple[int, int]) -> tuple[bool, bool, int]:
        players, place = drawn
        return _figures(trials[players].play_anew([model.bot] * players, rng), place)

    played = [play(drawn) for drawn in rng.choices(list(places), list(places.values()), k=samples)]
    figures[:, :, REENTRY.index(REENTER)] = np.transpose(played)
    return view, _Tally(out, redeal, cost, np.full(samples, 1 / samples), samples)


def _places_after_reentry(offered: TrialDeal, seat: int, model: Model) -> dict[tuple[int, int], float]:
    """The chance of each size of the next deal and place in it, when the model answers the offers that are left."""
    places: defaultdict[tuple[int, int], float] = defaultdict(float)
    pending = [(offered, 1.0)]
    while pending:
        table, chance = pending.pop()
        if (turn := table.turn) is None:
            order = table.state.next_order()
            places[len(order), order.index(seat)] += chance
            continue
        answers: Chances = {REENTER: 1.0} if turn.seat == seat else model.chances(table.view())
        for answer, share in answers.items():
            after = table.fork()
            after.choose(answer)
            pending.append((after, chance * share))
    return places


def _move_odds(move: Choice, column: int, tally: _Tally, anew: Estimate, model_plays: float, unit: Unit) -> MoveOdds:
    out, redeal = float(tally.chances @ tally.out[:, column]), float(tally.chances @ tally.redeal[:, column])
    risk = float(tally.chances @ tally.cost[:, column]) + redeal * anew.value
    error = risk_error = 0.0
    if tally.worth is not None and move is not LEAVE:
        sampled = (
            sampled_mean(tally.cost[:, column], tally.worth) if unit == "lives" else sampled_share(risk, tally.worth)
        )
        error, risk_error = sampled_share(out, tally.worth).error, sampled.error
    figures: Sequence[float] = (out, error, redeal, risk, risk_error + redeal * anew.error, model_plays)
    return MoveOdds(str(move), *map(rounded, figures))


def _error_of_difference(tally: _Tally, first: int, second: int, anew: Estimate) -> float:
    redeals = tally.redeal[:, first] - tally.redeal[:, second]
    error = abs(float(tally.chances @ redeals)) * anew.error
    if tally.worth is None or first == second:
        return error
    differences = tally.cost[:, first] - tally.cost[:, second] + redeals * anew.value
    return error + sampled_mean(differences, tally.worth).error
