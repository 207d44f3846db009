"""Training `expert`, and a responder to any bot, by fitted policy iteration.

A round plays by the policy so far, and refits it to the lessons of the later half of all rounds.
Answering an average of past selves, as in fictitious play, keeps self-play from going in circles.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from random import Random
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np
from msgspec import structs

from games.analysis import duel
from games.analysis.training import lessons
from games.analysis.training.fitting import Learner, Lessons
from games.analysis.training.lessons import Lesson, training_rng
from games.analysis.trial_deal import GAME, TrialDeal
from games.bots.bot import Bot
from games.bots.counter import Counter
from games.bots.expert.bot import Expert
from games.bots.expert.policy import ACTIVE_MOVES, ExpertPolicy
from games.bots.expert.situations import IN_DEAL_SIZES, OFFER_SIZES, deal_options
from games.bots.simple import Threshold
from games.rules.cards import Card
from games.rules.one_card.options import PRESETS, OneCardRules

T = TypeVar("T")
Progress = Callable[[], object]


class Effort(NamedTuple):
    """How many deals of self-play there are to learn from, and how many games to learn re-entry."""

    deals: int
    games: int


class _Course(NamedTuple):
    """How one network is taught. The last round makes three times the `passes` over its lessons."""

    network: Literal["deals", "offers"]
    rounds: int
    passes: int
    rate: float


EXPERT_EFFORT = Effort(deals=1_500_000, games=20_000)

_SELF_PLAY = _Course("deals", rounds=16, passes=4, rate=2e-3)
# Gentle, since it has only to shift what is known already.
_ADAPTING = _Course("deals", rounds=3, passes=2, rate=4e-4)
_REENTRY = _Course("offers", rounds=6, passes=20, rate=2e-3)
EXPERT_ROUNDS = _SELF_PLAY.rounds + _ADAPTING.rounds + _REENTRY.rounds
RESPONDER_ROUNDS = 2 * _ADAPTING.rounds

_PRESETS = [preset.rules for preset in PRESETS.values() if isinstance(preset.rules, OneCardRules)]
_OPTION_VALUES = OneCardRules().listed_values()
_CUSTOM_SHARE = 0.25
# Every game passes through the small deals, and they are cheap to play.
_DEAL_SIZES = [size for size in GAME.table_sizes for _ in range(round(26 / size))]
_THRESHOLDS: list[Bot[Any]] = [Threshold(Card(str(highest))) for highest in range(2, 10)]
_COUNTER = Counter()
# Stands for the learner in a company.
_ITSELF = None
Company = Sequence[Bot[Any] | None]
# Whom the other seats are drawn from, with each company listed as often as it is to be met.
_DEAL_COMPANIES: list[Company] = [*[_THRESHOLDS] * 5, *[[_COUNTER]] * 3, [Threshold(Card.FIVE)], [_ITSELF]]
_REENTRY_COMPANIES: list[Company] = [
    *[_THRESHOLDS] * 4,
    *[[*_THRESHOLDS, _COUNTER, _ITSELF, _ITSELF, _ITSELF]] * 2,
    [_COUNTER],
    [_ITSELF],
]


def train_expert(seed: str, effort: Effort = EXPERT_EFFORT, progress: Progress = lambda: None) -> ExpertPolicy:
    policy = _from_self_play(seed, effort.deals, progress)
    policy = _adapted_to_company(policy, seed, effort.deals, progress)
    return _with_reentry(policy, seed, effort.games, progress)


def train_responder(
    bot: Bot[Any], rules: OneCardRules, size: int, seed: str, effort: Effort, progress: Progress = lambda: None
) -> Expert:
    """A bot for one seat at a table where `bot` has all the others. It starts from `expert`."""
    (rng, numbers), luck = _generators(seed, "responder"), lessons.Luck()

    def seated(learner: Expert, players: int) -> list[Bot[Any]]:
        seat = _pick(range(players), rng)
        return [learner if each == seat else bot for each in range(players)]

    def deal(learner: Expert) -> Iterable[Lesson]:
        players = _pick(range(3, size + 1), rng)
        return lessons.from_deal(_trial(rules, players), seated(learner, players), learner, rng)

    def game(learner: Expert) -> Iterable[Lesson]:
        return lessons.from_game(rules, seated(learner, size), learner, luck, rng) if rules.most_reentries else ()

    policy = structs.replace(Expert().policy, duels=[duel.best_response(rules, bot).play])
    policy = _improve(policy, _ADAPTING._replace(passes=8), deal, effort.deals, numbers, progress)
    return Expert(_improve(policy, _REENTRY._replace(rounds=_ADAPTING.rounds), game, effort.games, numbers, progress))


def _from_self_play(seed: str, deals: int, progress: Progress) -> ExpertPolicy:
    rng, numbers = _generators(seed, "training")
    blank = ExpertPolicy(
        Learner.blank(IN_DEAL_SIZES, 48, len(ACTIVE_MOVES), numbers).weights,
        Learner.blank(OFFER_SIZES, 12, 1, numbers).weights,
        [duel.solve(rules) for rules in {deal_options(rules, 2): rules for rules in _PRESETS}.values()],
    )

    def deal(learner: Expert) -> Iterable[Lesson]:
        trial = _any_deal(rng)
        return lessons.from_deal(trial, [learner] * trial.state.size, learner, rng)

    return _improve(blank, _SELF_PLAY, deal, deals, numbers, progress)


def _adapted_to_company(policy: ExpertPolicy, seed: str, deals: int, progress: Progress) -> ExpertPolicy:
    """Self-play reads too much into the swaps of players who swap more freely than it does."""
    rng, numbers = _generators(seed, "company")

    def deal(learner: Expert) -> Iterable[Lesson]:
        trial, company = _any_deal(rng), _pick(_DEAL_COMPANIES, rng)
        seat = _pick(range(size := trial.state.size), rng)
        bots = [
            learner if each == seat or rng.random() < 0.1 else _pick(company, rng) or learner for each in range(size)
        ]
        return lessons.from_deal(trial, bots, learner, rng)

    return _improve(policy, _ADAPTING, deal, deals, numbers, progress)


def _with_reentry(policy: ExpertPolicy, seed: str, games: int, progress: Progress) -> ExpertPolicy:
    """What a seat is worth hangs on whether the others re-enter too, and most bots never do."""
    rng, numbers = _generators(seed, "re-entry")
    lucks = [lessons.Luck() for _ in _REENTRY_COMPANIES]

    def game(learner: Expert) -> Iterable[Lesson]:
        rules = OneCardRules(reentry="none")
        while not rules.most_reentries:
            rules = _any_rules(rng) if rng.random() < _CUSTOM_SHARE else _pick(_PRESETS, rng)
        kind = _pick(range(len(_REENTRY_COMPANIES)), rng)
        bots = [_pick(_REENTRY_COMPANIES[kind], rng) or learner for _ in range(_pick(GAME.table_sizes, rng))]
        return lessons.from_game(rules, bots, learner, lucks[kind], rng)

    return _improve(policy, _REENTRY, game, games, numbers, progress)


def _improve(
    policy: ExpertPolicy,
    course: _Course,
    play: Callable[[Expert], Iterable[Lesson]],
    plays: int,
    numbers: np.random.Generator,
    progress: Progress,
) -> ExpertPolicy:
    learner = Learner(getattr(policy, course.network), numbers)
    learnt: list[Lessons] = []
    for number in range(1, course.rounds + 1):
        player = Expert(policy)
        # Rounds grow, since the first have only rough errors to find.
        count = plays * 2 * number // (course.rounds * (course.rounds + 1))
        learnt.append(Lessons([lesson for _ in range(count) for lesson in play(player)]))
        passes = course.passes * (3 if number == course.rounds else 1)
        learner.fit(learnt[number // 2 :], passes=passes, rate=course.rate)
        policy = structs.replace(policy, **{course.network: learner.weights})
        progress()
    return policy


def _generators(seed: str, stage: str) -> tuple[Random, np.random.Generator]:
    rng = training_rng(seed, stage)
    return rng, np.random.default_rng(rng.getrandbits(128))


def _any_deal(rng: Random) -> TrialDeal:
    custom = rng.random() < _CUSTOM_SHARE
    rules = _any_rules(rng) if custom else _pick(_PRESETS, rng)
    # The presets' deals between two are solved, and other variants' must be learnt.
    return _trial(rules, 2 if custom and rng.random() < 0.35 else _pick(_DEAL_SIZES, rng))


@cache
def _trial(rules: OneCardRules, players: int) -> TrialDeal:
    return TrialDeal.of(rules, players)


def _pick(choices: Sequence[T], rng: Random) -> T:
    return choices[int(rng.random() * len(choices))]


def _any_rules(rng: Random) -> OneCardRules:
    return OneCardRules().changed({name: _pick(values, rng) for name, values in _OPTION_VALUES.items()})
