"""Standings: who is better, by how much, and how surely."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

from msgspec import UNSET, Struct, UnsetType, structs

from games.common.intervals import Interval, ratio, rounded
from games.rules.options import Rules
from games.rules.registry import game_of
from tournaments.scoring.evidence import Evidence, Measure, enough_blocks
from tournaments.scoring.totals import plus, ranks_of


class Name(NamedTuple):
    entrant: str
    player: str
    version: int | None


class Figures(Struct):
    """As in a standing, but over all of a knockout's stages."""

    games: int
    blocks: int
    wins: int
    win_rate: float
    win_rate_ci95: Interval | None
    net: float
    mean_net: float
    mean_net_ci95: Interval | None
    provisional: bool
    mean_place: float | None
    exits: dict[str, int]


class Standing(Struct):
    """Nets are in stakes. A `provisional` row has too little behind its interval to be told apart from any other.

    `stage` is the last that the entrant reached. The figures are of the games that `rank` goes by, so in a knockout
    they are of that stage, and `all_stages` has them over all. `faults` counts every move that was made for it.
    An entrant that has not played is not `ranked`: it comes after those that have, and its `rank` means nothing.
    """

    rank: int
    entrant: str
    player: str
    version: int | None
    stage: int
    games: int
    blocks: int
    wins: int
    win_rate: float
    win_rate_ci95: Interval | None
    net: float
    mean_net: float
    mean_net_ci95: Interval | None
    provisional: bool
    told_apart_from_next: bool | None
    mean_place: float | None
    exits: dict[str, int]
    faults: int
    ranked: bool
    all_stages: Figures | UnsetType = UNSET

    @property
    def interval_text(self) -> str:
        """The mean net's interval for a person to read, in brackets while it is provisional."""
        text = "{:+.3f} to {:+.3f}".format(*self.mean_net_ci95) if self.mean_net_ci95 else "none"
        return f"({text})" if self.provisional else text


class Meeting(Struct):
    """Over two entrants' shared games: how often `entrant` placed better or worse, and its lead in stakes a game.

    The lead's interval is `provisional` while they have shared too few blocks for it to be trusted.
    """

    entrant: str
    opponent: str
    games: int
    ahead: int
    behind: int
    mean_net_lead: float
    mean_net_lead_ci95: Interval | None
    provisional: bool


class GroupStandings(Struct):
    """One table of a knockout. `advanced` is empty until its stage has ended."""

    stage: int
    table: int
    advanced: list[str]
    results: list[Standing]


class Standings(Struct):
    """`duplicate` says whether each block's games shared their shuffles. `stages` is for a knockout."""

    results: list[Standing]
    rank_by: str
    games: int
    duplicate: bool
    notes: list[str]
    head_to_head: list[Meeting]
    stages: list[GroupStandings]

    @property
    def ranked(self) -> list[Standing]:
        return [row for row in self.results if row.ranked]

    @property
    def unranked(self) -> list[Standing]:
        return [row for row in self.results if not row.ranked]

    @property
    def is_provisional(self) -> bool:
        return any(row.provisional for row in self.results)


class Judging(NamedTuple):
    """What it takes to turn evidence into standings."""

    names: Sequence[Name]
    rules: Rules
    table_size: int
    rank_by: Measure
    # Whether all the games that were meant to be played have been.
    is_final: bool = True

    @property
    def enough_blocks(self) -> int:
        return enough_blocks(self.rules, self.table_size)


class Result(NamedTuple):
    """What an entrant is ranked on: the last stage that it reached, and the evidence of that stage."""

    stage: int
    evidence: Evidence


def ranked(judging: Judging, results: Mapping[int, Result], *, all_stages: Evidence | None = None) -> list[Standing]:
    """A row for each entrant, the best first. Equals share a rank, and keep the order in which they entered."""

    def merit(entrant: int) -> tuple[int, bool, Fraction]:
        stage, evidence = results[entrant]
        return stage, evidence.games(entrant) > 0, evidence.mean(entrant, judging.rank_by)

    merits = {entrant: merit(entrant) for entrant in sorted(results)}
    order = sorted(merits, key=merits.__getitem__, reverse=True)
    ranks = dict(zip(merits, ranks_of(list(merits.values())), strict=True))
    # The last stage of the one below is the last that both played.
    apart = {a: _told_apart(judging, results[b].evidence, a, b) for a, b in pairwise(order)}

    def row(entrant: int) -> Standing:
        stage, evidence = results[entrant]
        whole = all_stages or evidence
        return Standing(
            ranks[entrant],
            *judging.names[entrant],
            stage=stage,
            **structs.asdict(_figures(judging, evidence, entrant)),
            told_apart_from_next=apart.get(entrant),
            faults=whole.own(entrant).faults,
            ranked=whole.games(entrant) > 0,
            all_stages=_figures(judging, all_stages, entrant) if all_stages else UNSET,
        )

    return list(map(row, order))


def head_to_head(judging: Judging, evidence: Evidence) -> list[Meeting]:
    """Each two entrants who have met, once."""
    meetings = []
    for (a, b), shared in sorted(evidence.pairs.items()):
        games, pair = sum(size * each.blocks for size, each in shared), reduce(plus, (each for _, each in shared))
        lead = rounded((pair.first_net - pair.second_net) / (games * judging.rules.stake))
        interval, names = evidence.lead_interval(a, b), (judging.names[a].entrant, judging.names[b].entrant)
        provisional = interval is None or games < judging.enough_blocks * judging.table_size
        meetings.append(Meeting(*names, games, pair.first_ahead, pair.second_ahead, lead, interval, provisional))
    return meetings


def _is_provisional(judging: Judging, evidence: Evidence, entrant: int) -> bool:
    return evidence.blocks(entrant) < judging.enough_blocks or evidence.interval(entrant, judging.rank_by) is None


def _told_apart(judging: Judging, evidence: Evidence, better: int, worse: int) -> bool:
    if _is_provisional(judging, evidence, better) or _is_provisional(judging, evidence, worse):
        return False
    measure = judging.rank_by
    return evidence.mean(better, measure) > evidence.mean(worse, measure) and evidence.differ(
        better, worse, measure, is_final=judging.is_final
    )


def _figures(judging: Judging, evidence: Evidence, entrant: int) -> Figures:
    return Figures(
        games=evidence.games(entrant),
        blocks=evidence.blocks(entrant),
        wins=int(evidence.total(entrant, "win_rate")),
        win_rate=rounded(evidence.mean(entrant, "win_rate")),
        win_rate_ci95=evidence.interval(entrant, "win_rate"),
        net=rounded(evidence.total(entrant, "mean_net")),
        mean_net=rounded(evidence.mean(entrant, "mean_net")),
        mean_net_ci95=evidence.interval(entrant, "mean_net"),
        provisional=_is_provisional(judging, evidence, entrant),
        mean_place=ratio(evidence.own(entrant).places, evidence.games(entrant)),
        exits={cause: evidence.exits[entrant][cause] for cause in game_of(judging.rules).causes},
    )
