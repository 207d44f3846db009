"""What does a rule change? The same bots play each game twice, on the same shuffles, with and without it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import NormalDist
from typing import Self

from msgspec import Struct

from games.bots.registry import slowness_of
from games.bots.runner import play_game
from games.bots.supervised import begin_batch
from games.common import pausing
from games.common.errors import InvalidError
from games.common.intervals import Interval, Z, rounded
from games.rules.events import Chose, WentOut
from games.rules.options import Options, Rules
from games.rules.refusals import InvalidOptionError
from games.rules.registry import check_size, game_of
from games.rules.shuffle import derive_seed
from tournaments.comparing.comparison import (
    Comparison,
    NamedBot,
    OnPause,
    Point,
    Sums,
    check_games,
    check_plays,
    choices_a_batch,
    unwatched,
)
from tournaments.comparing.estimates import Sample

_CHOICES_A_BATCH = 18_000


class RuleSums(Sums):
    # By measure: its total under the base rules, and the sample of what the change added in each game.
    base: dict[str, float] = {}
    differences: dict[str, Sample] = {}
    faults: dict[str, int] = {}

    def add(self, other: Self) -> None:
        super().add(other)
        self.faults = dict(Counter(self.faults) + Counter(other.faults))
        for measure, sample in other.differences.items():
            self.base[measure] = self.base.get(measure, 0) + other.base[measure]
            self.differences.setdefault(measure, Sample()).add(sample)


class Effect(Struct):
    """A mean for a game, without the change and with it. Money is in stakes. The last seat deals first."""

    measure: str
    base: float
    changed: float
    difference: float
    ci95: Interval | None


class RulesResult(Struct, kw_only=True, tag_field="kind", tag="rules"):
    """`faults` counts, by bot, the moves that were made for it after an error, an illegal answer or a time-out."""

    results: list[Effect]
    games: int
    seed: str
    bots: list[str]
    rules: Options
    change: Options
    faults: dict[str, int]
    benched: list[str] = []

    @property
    def clear(self) -> set[str]:
        """The measures that differ by more than chance would make any of so many differ (Bonferroni)."""
        widening = NormalDist().inv_cdf(1 - 0.025 / max(1, len(self.results))) / Z
        return {
            each.measure
            for each in self.results
            if each.ci95 and abs(each.difference) > widening * (each.ci95[1] - each.ci95[0]) / 2
        }


class RuleComparison(Comparison[RuleSums, RulesResult]):
    sums_type = RuleSums
    games_a_block = 1

    def __init__(
        self, change: Mapping[str, object], bots: Sequence[NamedBot], *, rules: Rules, games: int, seed: str
    ) -> None:
        """`bots` are by seat, and keep their seats."""
        try:
            self.changed = rules.changed(change)
        except InvalidOptionError as error:
            raise InvalidError(str(error), code=error.code, field=f"change.{error.option}") from None
        check_games(games, field="games")
        for each in (rules, self.changed):
            check_size(each, len(bots), field="bots")
            for named in bots:
                check_plays(named, each, len(bots), field="bots")

        game = game_of(rules)
        self.causes = list(dict.fromkeys([*game.causes, *game_of(self.changed).causes]))
        self.rules, self.bots, self.seed, self.blocks = rules, bots, seed, games
        self.change = {name: self.changed.every_option[name] for name in change}
        self.choices_a_game = max(game.usual_choices(each, len(bots)) for each in (rules, self.changed))
        self.choices_a_game *= slowness_of(named.bot for named in bots)
        self.blocks_a_batch = max(1, choices_a_batch(_CHOICES_A_BATCH, bots) // self.choices_a_game)
        self.measures = [
            "deals",
            "pot",
            *(f"net_seat_{seat}" for seat in range(len(bots))),
            *(f"exits_{cause}" for cause in self.causes),
        ]

    def play(self, blocks: range, with_examples: bool = False, on_pause: OnPause[RuleSums] = unwatched) -> RuleSums:
        begin_batch(named.bot for named in self.bots)
        samples = {name: Sample() for name in self.measures}
        sums = RuleSums(base=dict.fromkeys(self.measures, 0), differences=samples)

        def play_both(game: int) -> list[list[float]]:
            seed = derive_seed(self.seed, "game", game)
            return [self._measure(rules, seed, sums.faults) for rules in (self.rules, self.changed)]

        for base, changed in map(play_both, blocks):
            for measure, before, after in zip(self.measures, base, changed, strict=True):
                sums.base[measure] += before
                sums.differences[measure].observe(after - before)
            sums.games += 1
            if sums.games < len(blocks):
                pausing.between_blocks(lambda: on_pause(sums))
        sums.note_bots(self.bots)
        return sums

    def point(self, sums: RuleSums) -> Point:
        """The game's length is the measure that is watched."""
        deals = sums.differences.get("deals", Sample())
        return Point(sums.games, rounded(deals.mean), self._interval("deals", deals))

    def result(self, sums: RuleSums) -> RulesResult:
        effects = [
            Effect(
                measure,
                rounded(base := sums.base[measure] / sums.games),
                rounded(base + sample.mean),
                rounded(sample.mean),
                self._interval(measure, sample),
            )
            for measure, sample in ((measure, sums.differences[measure]) for measure in self.measures if sums.games)
        ]
        return RulesResult(
            results=effects,
            games=sums.games,
            seed=self.seed,
            bots=[named.name for named in self.bots],
            rules=self.rules.options,
            change=self.change,
            faults=sums.faults,
            benched=sums.benched,
        )

    def _interval(self, measure: str, sample: Sample) -> Interval | None:
        # A change that has not mattered yet still may: by a deal, an exit, or a pot that goes to another.
        unseen = 0 if self.changed == self.rules else len(self.bots) if measure.startswith("net_") else 1
        interval = sample.interval if sample.count == self.blocks else sample.interval_at_every_look
        return interval(unseen=unseen)

    def _measure(self, rules: Rules, seed: str, faults: dict[str, int]) -> list[float]:
        """Play a game, and give its `measures` in order."""
        match = play_game(rules, [named.bot for named in self.bots], seed)
        exits = dict.fromkeys(self.causes, 0)
        for event in match.events:
            if type(event) is WentOut:
                for cause in event.causes:
                    exits[cause] += 1
            elif isinstance(event, Chose) and event.forced:
                name = self.bots[event.seat].name
                faults[name] = faults.get(name, 0) + 1
        end = match.state.result
        return [match.state.deal, *(money / rules.stake for money in (end.pot, *end.net)), *exits.values()]
