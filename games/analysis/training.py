"""Training `expert`, and a responder to any bot, by fitted policy iteration.

A round plays by the policy so far, and refits it to the lessons of the later half of all rounds.
Answering an average of past selves, as in fictitious play, keeps self-play from going in circles.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from random import Random
from typing import Any, NamedTuple, TypeVar

import numpy as np
from msgspec import inspect, structs

from games.analysis import duel, lessons
from games.analysis.fitting import Learner, Lessons
from games.analysis.lessons import Lesson
from games.analysis.sandbox import GAME, Sandbox
from games.bots.bot import Bot
from games.bots.counter import Counter
from games.bots.expert.bot import Expert
from games.bots.expert.policy import ACTIVE_MOVES, ExpertPolicy
from games.bots.expert.situations import IN_DEAL_SIZES, OFFER_SIZES, deal_options
from games.bots.playing import generator
from games.bots.simple import Threshold
from games.rules.cards import Card
from games.rules.one_card.options import PRESETS, OneCardRules

T = TypeVar("T")
Progress = Callable[[], object]

DEAL_ROUNDS = 16
GAME_ROUNDS = 6
ROUNDS = DEAL_ROUNDS + GAME_ROUNDS

_PRESETS = [preset.rules for preset in PRESETS.values() if isinstance(preset.rules, OneCardRules)]
_CUSTOM_SHARE = 0.25
# Every game passes through the small deals, and they are cheap to play.
_DEAL_SIZES = [size for size in GAME.table_sizes for _ in range(round(26 / size))]
_YARDSTICKS: list[Bot[Any]] = [Counter(), *(Threshold(Card(str(highest))) for highest in range(3, 10))]


class Effort(NamedTuple):
    """How many deals are played to learn their choices, and how many games to learn re-entry."""

    deals: int
    games: int


EXPERT_EFFORT = Effort(deals=1_500_000, games=100_000)


def train_expert(seed: str, effort: Effort = EXPERT_EFFORT, progress: Progress = lambda: None) -> ExpertPolicy:
    rng = generator(seed, "training")
    numbers = np.random.default_rng(rng.getrandbits(128))
    start = ExpertPolicy(
        Learner.blank(IN_DEAL_SIZES, 48, len(ACTIVE_MOVES), numbers).weights,
        Learner.blank(OFFER_SIZES, 12, 1, numbers).weights,
        [duel.solve(rules) for rules in {deal_options(rules, 2): rules for rules in _PRESETS}.values()],
    )

    def deal(learner: Expert) -> Iterable[Lesson]:
        custom = rng.random() < _CUSTOM_SHARE
        rules = _any_rules(rng) if custom else _pick(_PRESETS, rng)
        # The presets' deals between two are solved, and other variants' must be learnt.
        size = 2 if custom and rng.random() < 0.35 else _pick(_DEAL_SIZES, rng)
        return lessons.from_deal(_sandbox(rules, size), [learner] * size, learner, rng)

    def game(learner: Expert) -> Iterable[Lesson]:
        rules = OneCardRules(reentry="none")
        while not rules.most_reentries:
            rules = _any_rules(rng) if rng.random() < _CUSTOM_SHARE else _pick(_PRESETS, rng)
        # What a seat is worth hangs on whether the others re-enter too, so half the tables have other bots.
        others = _YARDSTICKS if rng.random() < 0.5 else [learner]
        bots = [learner if rng.random() < 0.3 else _pick(others, rng) for _ in range(_pick(_DEAL_SIZES, rng))]
        return lessons.from_game(rules, bots, learner, rng)

    return _improve(start, deal, game, effort, numbers, progress)


def train_responder(
    bot: Bot[Any], rules: OneCardRules, size: int, seed: str, effort: Effort, progress: Progress = lambda: None
) -> Expert:
    """A bot for one seat at a table where `bot` has all the others. It starts from `expert`."""
    rng = generator(seed, "responder")
    start = structs.replace(Expert().policy, duels=[duel.best_response(rules, bot).play])

    def seated(learner: Expert, players: int) -> list[Bot[Any]]:
        seat = _pick(range(players), rng)
        return [learner if each == seat else bot for each in range(players)]

    def deal(learner: Expert) -> Iterable[Lesson]:
        players = _pick(range(3, size + 1), rng)
        return lessons.from_deal(_sandbox(rules, players), seated(learner, players), learner, rng)

    def game(learner: Expert) -> Iterable[Lesson]:
        return lessons.from_game(rules, seated(learner, size), learner, rng) if rules.most_reentries else ()

    return Expert(_improve(start, deal, game, effort, np.random.default_rng(rng.getrandbits(128)), progress))


def _improve(
    policy: ExpertPolicy,
    deal: Callable[[Expert], Iterable[Lesson]],
    game: Callable[[Expert], Iterable[Lesson]],
    effort: Effort,
    numbers: np.random.Generator,
    progress: Progress,
) -> ExpertPolicy:
    for part, play, plays, rounds in (
        ("deals", deal, effort.deals, DEAL_ROUNDS),
        ("offers", game, effort.games, GAME_ROUNDS),
    ):
        learner = Learner(getattr(policy, part), numbers)
        learnt: list[Lessons] = []
        for number in range(1, rounds + 1):
            player = Expert(policy)
            # Rounds grow, since the first have only rough errors to find.
            count = plays * 2 * number // (rounds * (rounds + 1))
            learnt.append(Lessons([lesson for _ in range(count) for lesson in play(player)]))
            learner.fit(learnt[number // 2 :], passes=12 if number == rounds else 4)
            policy = structs.replace(policy, **{part: learner.weights})
            progress()
    return policy


@cache
def _sandbox(rules: OneCardRules, players: int) -> Sandbox:
    return Sandbox.of(rules, players)


def _pick(choices: Sequence[T], rng: Random) -> T:
    return choices[int(rng.random() * len(choices))]


def _any_rules(rng: Random) -> OneCardRules:
    return OneCardRules(**{name: _pick(values, rng) for name, values in _option_values().items()})


@cache
def _option_values() -> dict[str, Sequence[Any]]:
    options: dict[str, Sequence[Any]] = {}
    for field in structs.fields(OneCardRules):
        kind = inspect.type_info(field.type)
        match kind.type if isinstance(kind, inspect.Metadata) else kind:
            case inspect.LiteralType(values=values):
                options[field.name] = values
            case inspect.BoolType():
                options[field.name] = (False, True)
    return options
