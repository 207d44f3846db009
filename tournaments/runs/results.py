"""Stored tournaments as standings and curves. Each takes a fixed number of queries."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

from django.db.models import Prefetch

from games.common.intervals import rounded
from games.common.language import _
from games.players.models import Entry, Player
from games.site.db.snapshots import snapshot
from games.tables.seating import Naming, copies, names_together
from tournaments.runs.models import Entrant, Setup, Tournament
from tournaments.schedules.models import Schedule, ScheduleSums
from tournaments.scoring.evidence import Evidence
from tournaments.scoring.standings import (
    GroupStandings,
    Judging,
    Name,
    Result,
    Standing,
    Standings,
    head_to_head,
    ranked,
)
from tournaments.scoring.totals import Series, Totals, Who

WITH_ENTRANTS = Prefetch("entrants", Entrant.objects.select_related("player"))


def names_of(entrants: Sequence[Entrant]) -> list[Name]:
    names = names_together([Naming.of(entrant.entry, entrant.copy) for entrant in entrants])
    return [Name(name, entrant.player.slug, entrant.version) for name, entrant in zip(names, entrants, strict=True)]


def standings_of(tournament: Tournament) -> Standings:
    """A knockout ranks by the stage reached, then by the result there, and its rows have the figures of that stage."""
    names = names_of(list(tournament.entrants.select_related("player")))
    is_final = tournament.status == Tournament.Status.FINISHED
    judging = Judging(names, tournament.variant.rules, tournament.table_size, tournament.measure, is_final)
    groups = {group: group.results for group in tournament.groups.all()}
    overall = Evidence(judging.rules.stake, groups.values())
    if tournament.pairing != Setup.Pairing.KNOCKOUT:
        standings = _standings(judging, overall, _of_a_league(judging, overall), duplicate=tournament.duplicate)
        if tournament.field:
            standings.games = sum(row.games for row in standings.results)
            standings.notes.append(_("The entrants did not meet. Two are compared by their games on the same cards."))
        return standings

    stages, results = [], dict.fromkeys(range(len(judging.names)), Result(1, overall))
    for stage, tables in groupby(groups, attrgetter("stage")):
        evidence = Evidence(judging.rules.stake, (groups[group] for group in groups if group.stage == stage))
        later = {member for group in groups if group.stage > stage for member in group.members}
        for group in tables:
            results |= (here := dict.fromkeys(group.members, Result(stage, evidence)))
            advanced = [judging.names[member].entrant for member in group.members if member in later]
            stages.append(GroupStandings(stage, group.number, advanced, ranked(judging, here)))
    rows = ranked(judging, results, all_stages=overall)
    return _standings(judging, overall, rows, duplicate=tournament.duplicate, stages=stages)


def series_of(schedule: Schedule) -> Series:
    """The sums of its ended runs, and with them those that are still going."""
    with snapshot():
        stored = ScheduleSums.objects.filter(schedule=schedule).first()
        going = list(schedule.runs.filter(summed=False).order_by("pk").prefetch_related("entrants", "groups"))
    series = Series.from_json(stored.series if stored else {})
    for run in going:
        run.add_to(series)
    return series


def schedule_standings(schedule: Schedule, series: Series | None = None) -> Standings:
    """Over every game of every run. A policy bot's versions count as one entrant, unless they were named."""
    series, lineup = series or series_of(schedule), schedule.entries()
    current = [Who(player.pk, version, copy) for (player, version), copy in zip(lineup, copies(lineup), strict=True)]
    numbers = {who: number for number, who in enumerate(dict.fromkeys([*current, *series.entered]))}
    players = Player.objects.unscoped().in_bulk({who.player_id for who in numbers})
    names = names_together([Naming.of(Entry(players[who.player_id], who.version), who.copy) for who in numbers])
    judging = Judging(
        [Name(name, players[who.player_id].slug, who.version) for name, who in zip(names, numbers, strict=True)],
        schedule.variant.rules,
        # Larger tables need more blocks, whatever size the next run will have.
        max([size for size, totals in series.totals.items() if totals.own] or [schedule.table_size_for(len(lineup))]),
        schedule.measure,
        is_final=False,
    )

    # One whose runs have all been removed has no results left, and so needs no number.
    anew = [numbers.get(who, len(numbers)) for who in series.entrants]
    overall = Evidence(judging.rules.stake, ((size, totals.renumbered(anew)) for size, totals in series.totals.items()))
    return _standings(judging, overall, _of_a_league(judging, overall), duplicate=not series.not_duplicate)


def nets_by_run(runs: Sequence[Tournament], *, first: int) -> dict[str, list[tuple[int, float]]]:
    """For each entrant, its mean net in each of these runs that has finished. They are numbered on from `first`."""
    nets: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
    for number, run in enumerate(runs, first):
        groups = run.groups.all() if run.status == Tournament.Status.FINISHED else ()
        evidence = Evidence(run.variant.rules.stake, (group.results for group in groups))
        for entrant, name in enumerate(names_of(list(run.entrants.all()))):
            if evidence.games(entrant):
                nets[name.entrant].append((number, rounded(evidence.mean(entrant, "mean_net"))))
    return nets


def curves_of(tournament: Tournament) -> dict[str, list[tuple[int, float]]]:
    """For each entrant, its games so far and its mean net over them, at up to forty points."""
    names, stake = names_of(list(tournament.entrants.select_related("player"))), tournament.variant.rules.stake
    merged = Totals()
    for totals in tournament.groups.values_list("totals", flat=True):
        merged.add(Totals.from_json({"curve": totals.get("curve", {})}))
    curves: dict[str, list[tuple[int, float]]] = {name.entrant: [] for name in names}
    for entrant, points in merged.curve.items():
        games = net = 0
        for _step, point in sorted(points.items()):
            games, net = games + point.games, net + point.net
            curves[names[entrant].entrant].append((games, rounded(net / games / stake)))
    return curves


def _of_a_league(judging: Judging, overall: Evidence) -> list[Standing]:
    return ranked(judging, dict.fromkeys(range(len(judging.names)), Result(1, overall)))


def _standings(
    judging: Judging, overall: Evidence, rows: list[Standing], *, duplicate: bool, stages: Sequence[GroupStandings] = ()
) -> Standings:
    # A block has as many games as entrants, so this counts each game once.
    games, notes = sum(map(overall.blocks, range(len(judging.names)))), []
    if any(group.stage > 1 for group in stages):
        notes.append(_("Each entrant's figures are of the last stage that it reached, since its rank goes by those."))
    if any(row.provisional for row in rows):
        notes.append(
            _(
                "An interval is provisional, and tells nobody apart, until it rests on {count:,} blocks that differ.",
                count=judging.enough_blocks,
            )
        )
    if not duplicate:
        notes.append(_("A remote bot took part, so the games were not dealt in duplicate: each had its own shuffles."))
    return Standings(rows, judging.rank_by, games, duplicate, notes, head_to_head(judging, overall), list(stages))
