"""Is bot A better than bot B? Each takes the same seat of the same games, until the answer is sure."""

from collections import Counter
from collections.abc import Sequence
from math import ceil
from typing import Literal, Self

from msgspec import Struct, field

from games.bots.names import bot_name
from games.bots.registry import slowness_of
from games.bots.supervised import begin_batch
from games.common import pausing
from games.common.errors import InvalidError
from games.common.intervals import Interval, ratio, rounded
from games.common.language import Message, _, gettext_noop
from games.rules.options import Options, Rules
from games.rules.registry import GAMES, check_size, game_of
from tournaments.comparing.comparison import (
    Comparison,
    NamedBot,
    OnPause,
    Point,
    Sums,
    benched_sentence,
    check_games,
    check_plays,
    choices_a_batch,
    take_causes,
    unwatched,
)
from tournaments.comparing.estimates import Sample
from tournaments.comparing.examples import MOST_EXAMPLES, Example, examples_among
from tournaments.comparing.lines import Contest, Notes, Parting, play_block

Verdict = Literal["better", "worse", "level", "undecided"]

DEFAULT_MARGIN = 0.02
DEFAULT_MAX_GAMES = 1_000_000
LARGEST_MARGIN = 1000
LARGEST_FIELD = 200

# Fewer say too little of the spread for a verdict. benchmarks/verdicts.py checks that it is enough.
_FEWEST_BLOCKS = 100
# Two bots that have not parted yet still may. This is the lead in a block where only one of them wins a game.
_UNSEEN_LEAD = 1.0
CHOICES_A_BATCH = 36_000
_PARTINGS_SHOWN = 12


def default_max_games(bots: Sequence[NamedBot]) -> int:
    return DEFAULT_MAX_GAMES // slowness_of(named.bot for named in bots)


class BotSums(Sums):
    # Of A's lead over B in each block, in stakes a game.
    leads: Sample = field(default_factory=Sample)
    choices: int = 0
    partings: list[tuple[Parting, int]] = []
    # By their English, for a page to translate.
    situations: dict[str, Message] = {}
    faults: dict[str, int] = {}
    examples: list[Example] = []

    def add(self, other: Self) -> None:
        super().add(other)
        self.leads.add(other.leads)
        self.choices += other.choices
        self.partings = list((Counter(dict(self.partings)) + Counter(dict(other.partings))).items())
        self.situations |= other.situations
        self.faults = dict(Counter(self.faults) + Counter(other.faults))
        self.examples = (self.examples + other.examples)[:MOST_EXAMPLES]

    @property
    def lacks_examples(self) -> bool:
        return len(self.examples) < MOST_EXAMPLES


class PartingInfo(Struct):
    """In this `situation` A chose `a` and B chose `b`, `count` times. `share` is of all their different choices."""

    situation: str
    a: str
    b: str
    count: int
    share: float | None


class BotsResult(Struct, kw_only=True, tag_field="kind", tag="bots"):
    """`difference` is A's mean net less B's, in stakes a game, and `text` is the verdict as a sentence.

    Of the `choices` that both faced, they made `different_choices`. `partings` are the commonest of those.
    `faults` counts, by bot, the moves that were made for it after an error, an illegal answer or a time-out.
    `benched` are the bots that were no longer called after too many time-outs.
    """

    verdict: Verdict
    difference: float
    ci95: Interval | None
    games: int
    seed: str
    text: str
    a: str
    b: str
    field: list[str]
    table_size: int
    rules: Options
    margin: float
    choices: int
    different_choices: int
    partings: list[PartingInfo]
    examples: list[Example]
    faults: dict[str, int]
    benched: list[str] = []


class BotComparison(Comparison[BotSums, BotsResult]):
    sums_type = BotSums

    def __init__(
        self,
        a: NamedBot,
        b: NamedBot,
        *,
        rules: Rules,
        seed: str,
        field: Sequence[NamedBot] = (),
        table_size: int | None = None,
        margin: float = DEFAULT_MARGIN,
        max_games: int | None = None,
        games: int | None = None,
    ) -> None:
        """With `games` it plays that many, and otherwise it stops once it is sure or has played `max_games`."""
        if games is not None and max_games is not None:
            raise InvalidError(
                _("Give a fixed number of games or a limit on them, not both."), code="invalid", field="games"
            )
        self.bots = [a, b, *(field or [b])]
        most = next(count for count in (games, max_games, default_max_games(self.bots)) if count is not None)
        check_games(most, field="max_games" if games is None else "games")
        table_size = game_of(rules).usual_table_size if table_size is None else table_size
        check_size(rules, table_size, field="table_size")
        if not 0 <= margin <= LARGEST_MARGIN:
            raise InvalidError(
                _("The margin is from 0 to {most:,} stakes.", most=LARGEST_MARGIN), code="invalid", field="margin"
            )
        for name, bots in {"a": [a], "b": [b], "field": field}.items():
            for named in bots:
                check_plays(named, rules, table_size, field=name)

        self.a, self.b, self.field, self.margin, self.is_fixed = a, b, field or [b], margin, games is not None
        self.contest = Contest(rules, (a.bot, b.bot), tuple(named.bot for named in self.field), table_size, seed)
        # A fixed number is rounded up to whole blocks, as in a tournament, and a limit down.
        self.blocks = ceil(most / table_size) if self.is_fixed else max(1, most // table_size)
        self.games_a_block, slowness = table_size, slowness_of(named.bot for named in self.bots)
        self.choices_a_game = GAMES[rules.game].usual_choices(rules, table_size) * slowness
        self.blocks_a_batch = max(1, choices_a_batch(CHOICES_A_BATCH, self.bots) // (table_size * self.choices_a_game))

    def play(self, blocks: range, with_examples: bool = False, on_pause: OnPause[BotSums] = unwatched) -> BotSums:
        contest, notes = self.contest, Notes()
        sums, not_level = BotSums(situations=notes.situations), list[tuple[int, int]]()

        def so_far() -> BotSums:
            sums.choices, sums.partings = notes.choices, list(notes.partings.items())
            sums.faults = {name: notes.faults[bot] for name, bot in self.bots if notes.faults[bot]}
            return sums

        begin_batch(named.bot for named in self.bots)
        for block in blocks:
            leads, luck = play_block(contest, block, notes)
            sums.games += contest.size
            sums.leads.observe((sum(leads) - sum(luck)) / (contest.size * contest.rules.stake))
            if with_examples:
                not_level += [(block, seat) for seat, lead in enumerate(leads) if lead][:1]
            if block != blocks[-1]:
                pausing.between_blocks(lambda: on_pause(so_far()))
        so_far().note_bots(self.bots)
        sums.examples = examples_among(not_level, contest, (self.a.name, self.b.name))
        # The examples repeat moves that are counted already.
        take_causes(self.bots)
        return sums

    def point(self, sums: BotSums) -> Point:
        # The ordinary interval is right only for a number of games that was settled beforehand.
        at_fixed_end = self.is_fixed and sums.games == self.most_games
        interval = sums.leads.interval if at_fixed_end else sums.leads.interval_at_every_look
        return Point(
            sums.games, rounded(sums.leads.mean), interval(unseen=0 if self.a.bot is self.b.bot else _UNSEEN_LEAD)
        )

    def verdict(self, sums: BotSums) -> Verdict:
        interval = self.point(sums).interval
        if interval is None or sums.leads.count < _FEWEST_BLOCKS:
            return "undecided"
        low, high = interval
        if -self.margin <= low and high <= self.margin:
            return "level"
        return "better" if low > 0 else "worse" if high < 0 else "undecided"

    def is_over(self, sums: BotSums) -> bool:
        return super().is_over(sums) or (not self.is_fixed and self.verdict(sums) != "undecided")

    def result(self, sums: BotSums) -> BotsResult:
        point, verdict = self.point(sums), self.verdict(sums)
        different = sum(count for _parting, count in sums.partings)
        commonest = sorted(sums.partings, key=lambda each: (-each[1], each[0]))[:_PARTINGS_SHOWN]
        result = BotsResult(
            verdict=verdict,
            difference=point.difference,
            ci95=point.interval,
            games=sums.games,
            seed=self.contest.seed,
            text="",
            a=self.a.name,
            b=self.b.name,
            field=[named.name for named in self.field],
            table_size=self.contest.size,
            rules=self.contest.rules.options,
            margin=self.margin,
            choices=sums.choices,
            different_choices=different,
            partings=[PartingInfo(*parting, count, ratio(count, different)) for parting, count in commonest],
            examples=sums.examples,
            faults=sums.faults,
            benched=sums.benched,
        )
        result.text = text_of(result)
        return result


def text_of(result: BotsResult) -> str:
    """The verdict in the reader's language. It is made from the figures, so a stored result can be told again."""
    return " ".join([_sentence(result), *map(benched_sentence, result.benched)])


def _sentence(result: BotsResult) -> str:
    a, b = bot_name(result.a), bot_name(result.b)
    if result.ci95 is None:
        return _("Too few games were played to tell {a} from {b}.", a=a, b=b)
    fewest = _FEWEST_BLOCKS * result.table_size
    return _(
        _TOO_FEW if result.verdict == "undecided" and result.games < fewest else _SENTENCES[result.verdict],
        a=a,
        b=b,
        margin=result.margin,
        fewest=fewest,
        gap=abs(result.difference),
        difference=result.difference,
        low=result.ci95[0],
        high=result.ci95[1],
        games=result.games,
    )


_TOO_FEW = gettext_noop("A verdict on {a} and {b} needs at least {fewest:,} games, and {games:,} were played.")
_SENTENCES: dict[Verdict, str] = {
    "better": gettext_noop(
        # xgettext:no-python-format
        "{a} is better than {b}: it nets {gap:.3f} stakes more a game "
        "(95% interval {low:+.3f} to {high:+.3f}, from {games:,} games)."
    ),
    "worse": gettext_noop(
        # xgettext:no-python-format
        "{a} is worse than {b}: it nets {gap:.3f} stakes less a game "
        "(95% interval {low:+.3f} to {high:+.3f}, from {games:,} games)."
    ),
    "level": gettext_noop(
        # xgettext:no-python-format
        "{a} and {b} are level: they differ by no more than {margin:g} stakes a game "
        "(95% interval {low:+.3f} to {high:+.3f}, from {games:,} games)."
    ),
    "undecided": gettext_noop(
        # xgettext:no-python-format
        "It is not yet clear whether {a} is better than {b}: its lead is {difference:+.3f} stakes a game "
        "(95% interval {low:+.3f} to {high:+.3f}, from {games:,} games)."
    ),
}
