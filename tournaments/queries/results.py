"""Stored tournaments as standings and curves. Each takes a fixed number of queries."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from django.db.models import Prefetch

from games.common.intervals import rounded
from games.queries.seating import Naming, copies, names_together
from tournaments.models import Entrant, Schedule, Setup, Tournament
from tournaments.scoring.evidence import Evidence
from tournaments.scoring.standings import GroupStandings, Judging, Name, Result, Standings, head_to_head, ranked
from tournaments.scoring.totals import Totals

WITH_ENTRANTS = Prefetch("entrants", Entrant.objects.select_related("player"))


def names_of(entrants: Sequence[Entrant]) -> list[Name]:
    names = names_together([Naming.of(entrant.entry, entrant.copy) for entrant in entrants])
    return [Name(name, entrant.player.slug, entrant.version) for name, entrant in zip(names, entrants, strict=True)]


def standings_of(tournament: Tournament) -> Standings:
    """Figures are over all an entrant's games. A knockout ranks by the stage reached, then by the result there."""
    judging = _judging(tournament, names_of(list(tournament.entrants.select_related("player"))))
    everybody = range(len(judging.names))
    overall = Evidence(judging.rules.stake)
    results = dict.fromkeys(everybody, Result(1, overall))
    groups, stages, games = list(tournament.groups.all()), [], 0
    for group in groups:
        totals = Totals.from_json(group.totals)
        games += _games(totals)
        overall.add(group.table_size, totals, everybody)
        if tournament.pairing == Setup.Pairing.KNOCKOUT:
            evidence = Evidence(judging.rules.stake)
            evidence.add(group.table_size, totals, everybody)
            here = dict.fromkeys(group.members, Result(group.stage, evidence))
            results |= here
            later = {member for other in groups if other.stage > group.stage for member in other.members}
            advanced = [judging.names[member].entrant for member in group.members if member in later]
            stages.append(GroupStandings(group.stage, group.number, advanced, ranked(judging, evidence, here)))
    return _standings(judging, overall, results, games, duplicate=tournament.duplicate, stages=stages)


def schedule_standings(schedule: Schedule) -> Standings:
    """Over every game of every run. A policy bot's versions count as one entrant, unless they were named."""
    runs = list(schedule.runs.order_by("pk").prefetch_related(WITH_ENTRANTS, "groups"))
    lineups = [schedule.entries(), *([entrant.entry for entrant in run.entrants.all()] for run in runs)]
    # An entrant is a player's first entry in a run, or its second, wherever it stands in the list.
    current, *entries = (list(zip(lineup, copies(lineup), strict=True)) for lineup in lineups)
    keys = dict.fromkeys(chain(current, *entries))
    numbers = {key: number for number, key in enumerate(keys)}
    names = names_together([Naming.of(entry, copy) for entry, copy in keys])
    judging = _judging(
        schedule,
        [Name(name, entry.player.slug, entry.named_version) for name, (entry, _) in zip(names, keys, strict=True)],
    )

    overall, games = Evidence(judging.rules.stake), 0
    for run, entered in zip(runs, entries, strict=True):
        in_run = [numbers[key] for key in entered]
        for group in run.groups.all():
            totals = Totals.from_json(group.totals)
            games += _games(totals)
            overall.add(group.table_size, totals, in_run)
    results = dict.fromkeys(numbers.values(), Result(1, overall))
    return _standings(judging, overall, results, games, duplicate=all(run.duplicate for run in runs), stages=[])


def nets_by_run(runs: Sequence[Tournament], *, first: int) -> dict[str, list[tuple[int, float]]]:
    """For each entrant, its mean net in each of these runs that has finished. They are numbered on from `first`."""
    nets: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
    for number, run in enumerate(runs, first):
        names, evidence = names_of(list(run.entrants.all())), Evidence(run.variant.rules.stake)
        for group in run.groups.all() if run.status == Tournament.Status.FINISHED else ():
            evidence.add(group.table_size, Totals.from_json(group.totals), range(len(names)))
        for entrant, name in enumerate(names):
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
        for _, point in sorted(points.items()):
            games, net = games + point.games, net + point.net
            curves[names[entrant].entrant].append((games, rounded(net / games / stake)))
    return curves


def _games(totals: Totals) -> int:
    """A block has as many games as entrants, so this counts each game once."""
    return sum(own.blocks for own in totals.own.values())


def _judging(setup: Setup, names: Sequence[Name]) -> Judging:
    return Judging(names, setup.variant.rules, setup.table_size, setup.measure)


def _standings(
    judging: Judging,
    overall: Evidence,
    results: dict[int, Result],
    games: int,
    *,
    duplicate: bool,
    stages: list[GroupStandings],
) -> Standings:
    rows, notes = ranked(judging, overall, results), []
    if any(row.provisional for row in rows):
        enough = f"{judging.enough_blocks:,} blocks"
        notes.append(f"An interval is provisional, and tells nobody apart, until it rests on {enough} that differ.")
    if not duplicate:
        notes.append("A remote bot took part, so the games were not dealt in duplicate: each had its own shuffles.")
    return Standings(rows, judging.rank_by, games, duplicate, notes, head_to_head(judging, overall), stages)
