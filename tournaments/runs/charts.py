"""Standings as charts and a heat map."""

from collections.abc import Mapping, Sequence
from itertools import islice
from math import ceil
from typing import NamedTuple

from games.bots.names import bot_name
from games.common.intervals import Interval
from games.common.language import _, pgettext
from games.site import charts
from games.site.charts import Chart, Estimate
from games.site.tags import percent, signed
from tournaments.scoring.standings import Standings

# As many as the style sheet has on each side of level.
_SHADES = 4
_MOST_IN_HEAT_MAP = 32


class Curves(NamedTuple):
    chart: Chart | None
    points: Mapping[str, Sequence[tuple[int, float]]]


class Cell(NamedTuple):
    """How an entrant did against one opponent. `shade` runs from -4, far behind, to 4."""

    opponent: str
    games: int
    ahead: int
    behind: int
    lead: float
    interval: Interval | None
    shade: int


def standings_chart(standings: Standings) -> Chart | None:
    rows = [row for row in standings.results if row.games]
    by_wins = standings.rank_by == "win_rate"
    found = [
        Estimate(row.win_rate, row.win_rate_ci95) if by_wins else Estimate(row.mean_net, row.mean_net_ci95)
        for row in rows
    ]
    axis = _("Share of games won") if by_wins else _("Mean net, in stakes a game")
    summary = (
        # xgettext:no-python-format
        _("Share of games won, for each entrant, with its 95% interval. The standings table has the figures.")
        if by_wins
        else _(
            # xgettext:no-python-format
            "Mean net, in stakes a game, for each entrant, with its 95% interval. The standings table has the figures."
        )
    )
    stages = [row.stage for row in rows]
    return charts.estimates(
        [bot_name(row.entrant) for row in rows],
        _by_stage(found, stages) if len(set(stages)) > 1 else {axis: found},
        summary=summary,
        axis=axis,
        shown_as=percent if by_wins else signed,
    )


def _by_stage(found: Sequence[Estimate], stages: Sequence[int]) -> dict[str, list[Estimate]]:
    """The latest stage has stronger rivals, so its figures are not to be read against the others."""
    latest, nothing = max(stages), Estimate(None, None)
    rows = list(zip(found, stages, strict=True))
    return {
        _("Stage {number}", number=latest): [each if stage == latest else nothing for each, stage in rows],
        _("Earlier stages"): [nothing if stage == latest else each for each, stage in rows],
    }


def curves(standings: Standings, nets: Mapping[str, Sequence[tuple[int, float]]]) -> Curves:
    """The leaders' curves, as many as can be told apart."""
    leaders = {bot_name(row.entrant): nets[row.entrant] for row in standings.ranked[: charts.MOST_LINES]}
    chart = charts.lines(
        leaders,
        summary=_("Each leading entrant's mean net as its games add up."),
        axis=_("Games played"),
        shown_as=signed,
    )
    return Curves(chart, leaders)


def net_over_runs(standings: Standings, nets: Mapping[str, Sequence[tuple[int, float]]]) -> Curves:
    leaders = {bot_name(row.entrant): nets[row.entrant] for row in standings.results if nets.get(row.entrant)}
    leaders = dict(islice(leaders.items(), charts.MOST_LINES))
    summary = _("Each leading entrant's mean net in each of the latest runs.")
    return Curves(
        charts.lines(leaders, summary=summary, axis=pgettext("a noun", "Run"), shown_as=signed, steps=True), leaders
    )


def heat_map(standings: Standings) -> list[tuple[str, list[Cell | None]]]:
    """A row and a column for each leading entrant, in the order of the standings. Empty if nobody has met."""
    widest = max((abs(meeting.mean_net_lead) for meeting in standings.head_to_head), default=0) or 1
    cells = {}
    for meeting in standings.head_to_head:
        lead, interval = meeting.mean_net_lead, meeting.mean_net_lead_ci95
        shade = ceil(_SHADES * abs(lead) / widest) * (1 if lead > 0 else -1)
        one, other, games = meeting.entrant, meeting.opponent, meeting.games
        cells[one, other] = Cell(bot_name(other), games, meeting.ahead, meeting.behind, lead, interval, shade)
        cells[other, one] = Cell(
            bot_name(one),
            games,
            meeting.behind,
            meeting.ahead,
            -lead,
            interval and (-interval[1], -interval[0]),
            -shade,
        )
    names = [row.entrant for row in standings.ranked[:_MOST_IN_HEAT_MAP]] if cells else []
    return [(bot_name(name), [cells.get((name, opponent)) for opponent in names]) for name in names]
