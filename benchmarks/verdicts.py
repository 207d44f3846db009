"""Whether `compare` can be trusted: how often its interval holds the truth when it stops, and how often it errs.

The runs that are played are cut short, since the early looks are the hardest. Runs of the full default length are
then made by drawing from their blocks, which are independent of each other.
"""

from argparse import ArgumentParser
from collections import deque
from collections.abc import Mapping, Sequence
from math import hypot
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from benchmarks.figures import report
from games.bots.bot import Bot
from games.bots.registry import BUILT_IN
from games.bots.runner import play_game
from games.common.intervals import Interval
from games.common.parallel import every_core, in_order
from games.rules.cards import Card
from games.rules.moves import Choice
from games.rules.one_card.views import OneCardView
from games.rules.registry import PRESETS
from tournaments.comparing.comparison import NamedBot, OnPause, unwatched
from tournaments.comparing.estimates import Sample
from tournaments.comparing.of_bots import DEFAULT_MAX_GAMES, BotComparison, BotSums, Verdict
from tournaments.comparing.of_rules import Effect, RuleComparison


class Coin(Bot[OneCardView]):
    """As `threshold-5`, but a coin decides with a 6 and on re-entry. The two sides are exactly level, and do part."""

    def __init__(self, *, heads: bool) -> None:
        self.heads = heads

    def choose(self, view: OneCardView, rng: Random) -> Choice:
        if view.price is None and view.card is not Card.SIX:
            return BUILT_IN["threshold-5"].choose(view, rng)
        return view.legal[(rng.random() < 0.5) == self.heads]


BOTS: dict[str, Bot[Any]] = {**BUILT_IN, "heads": Coin(heads=True), "tails": Coin(heads=False)}


class Field(NamedTuple):
    a: str
    b: str
    others: str
    variant: str
    size: int
    most_blocks: int

    @property
    def is_level(self) -> bool:
        return self.a == "heads"

    def __str__(self) -> str:
        pair = "a level pair" if self.is_level else f"`{self.a}` and `{self.b}`"
        return f"{pair} among `{self.others}`, `{self.variant}`, {self.size} seats"


FIELDS = (
    Field("heads", "tails", "threshold-5", "no-reentry", 6, 600),
    Field("threshold-4", "threshold-7", "threshold-5", "no-reentry", 6, 600),
    Field("heads", "tails", "random", "classic", 6, 200),
    Field("counter", "threshold-5", "threshold-5", "classic", 6, 300),
    Field("heads", "tails", "threshold-5", "classic", 13, 110),
    Field("threshold-3", "threshold-5", "threshold-5", "classic", 13, 110),
    Field("heads", "tails", "random", "classic", 13, 110),
)
# For `compare_rules`, with four `threshold-5` under `no-reentry`. The first seldom matters.
CHANGES = ({"pig_undoes": "chain"}, {"harlequin": "dealt_low"})


class Run(NamedTuple):
    verdict: Verdict
    interval: Interval | None
    leads: list[float]


class Noted(BotComparison):
    """A comparison that notes each block's lead."""

    def __init__(self, field: Field, seed: str, max_games: int) -> None:
        a, b, others = (NamedBot(name, BOTS[name]) for name in field[:3])
        rules = PRESETS[field.variant].rules
        super().__init__(a, b, field=[others], rules=rules, table_size=field.size, seed=seed, max_games=max_games)
        self.leads: list[float] = []

    def play(self, blocks: range, with_examples: bool = False, on_pause: OnPause[BotSums] = unwatched) -> BotSums:
        sums = BotSums(games=len(blocks) * self.games_a_block)
        for block in blocks:
            self.leads.append(super().play(range(block, block + 1)).leads.total)
            sums.leads.observe(self.leads[-1])
        return sums

    def finish(self) -> Run:
        (sums,) = deque(self.run(jobs=1), maxlen=1)
        return Run(self.verdict(sums), self.point(sums).interval, self.leads)


class Drawn(Noted):
    """One whose blocks are drawn from those that were played."""

    def __init__(self, field: Field, seed: int, pool: np.ndarray) -> None:
        super().__init__(field, "", DEFAULT_MAX_GAMES)
        self.pool, self.rng = pool, np.random.default_rng(seed)

    def play(self, blocks: range, with_examples: bool = False, on_pause: OnPause[BotSums] = unwatched) -> BotSums:
        leads = self.pool[self.rng.integers(len(self.pool), size=len(blocks))]
        sample = Sample(len(blocks), *(float((leads**power).sum()) for power in (1, 2, 4)))
        return BotSums(games=len(blocks) * self.games_a_block, leads=sample)


def plain_difference(field: Field, games: int) -> tuple[float, float]:
    """From games that share nothing: the difference of the two mean nets, and the reach of its interval."""

    def nets(name: str) -> Sample:
        sample, rules = Sample(), PRESETS[field.variant].rules
        for game in range(games // field.size * field.size):
            table = [BOTS[name if seat == game % field.size else field.others] for seat in range(field.size)]
            sample.observe(play_game(rules, table, f"plain/{name}/{game}").state.result.net[game % field.size])
        return sample

    a, b = in_order(nets, [field.a, field.b], jobs=2)
    return a.mean - b.mean, hypot(reach_of(a), reach_of(b))


def reach_of(sample: Sample) -> float:
    return (sample.interval() or (0, 0))[1] - sample.mean


def report_runs(what: str, runs: Sequence[Run], truth: float, *, is_level: bool) -> None:
    held = fmean(run.interval is not None and run.interval[0] <= truth <= run.interval[1] for run in runs)
    report(f"{what}: intervals that hold the truth", f"{held:.1%}", "at least 94%", met=held >= 0.94)
    if is_level:
        called = fmean(run.verdict in ("better", "worse") for run in runs)
        report(f"{what}: called better or worse", f"{called:.1%}", "at most 5%", met=called <= 0.05)


def measure(field: Field, count: int, plain_games: int) -> None:
    def played(seed: int) -> Run:
        return Noted(field, f"{field}/{seed}", field.most_blocks * field.size).finish()

    runs, pooled = list(in_order(played, range(count), jobs=every_core())), Sample()
    pool = np.array([lead for run in runs for lead in run.leads])
    for lead in pool.tolist():
        pooled.observe(lead)
    truth = 0 if field.is_level else pooled.mean
    report_runs(f"{field}, up to {field.most_blocks * field.size:,} games", runs, truth, is_level=field.is_level)

    # Between a level pair a lead is as likely as its opposite.
    whole = np.concatenate([pool, -pool]) if field.is_level else pool
    drawn = list(in_order(lambda seed: Drawn(field, seed, whole).finish(), range(count), jobs=every_core()))
    report_runs(f"{field}, drawn to the end", drawn, truth, is_level=field.is_level)

    expected, reach = (0, 0) if field.is_level else plain_difference(field, plain_games)
    report(
        f"{field}: all runs together, and {'the truth' if field.is_level else 'plain games'}",
        f"{pooled.mean:+.4f} ±{reach_of(pooled):.4f}, and {expected:+.4f} ±{reach:.4f}",
        "they agree",
        met=abs(pooled.mean - expected) <= hypot(reach_of(pooled), reach),
    )


def measure_change(change: Mapping[str, object], count: int) -> None:
    """The truth is the mean of all the runs."""

    def played(seed: int) -> list[Effect]:
        bots, rules = [NamedBot("", BUILT_IN["threshold-5"])] * 4, PRESETS["no-reentry"].rules
        comparison = RuleComparison(change, bots, rules=rules, games=300, seed=str(seed))
        return comparison.result(comparison.play(range(300))).results

    held = []
    for effects in zip(*in_order(played, range(count), jobs=every_core()), strict=True):
        truth = fmean(effect.difference for effect in effects)
        held.append(fmean(low <= truth <= high for low, high in (effect.ci95 or (0, 0) for effect in effects)))
    measured = f"{fmean(held):.1%}; the worst measure's {min(held):.1%}"
    report(f"{change}, 300 games: intervals that hold the truth", measured, "at least 94%", met=fmean(held) >= 0.94)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=400)
    parser.add_argument("--plain-games", type=int, default=100_000, help="For each of the two bots.")
    options = parser.parse_args()
    print("| what | measured | target | |\n|---|---|---|---|", flush=True)
    for field in FIELDS:
        measure(field, options.runs, options.plain_games)
    for change in CHANGES:
        measure_change(change, options.runs)


if __name__ == "__main__":
    main()
