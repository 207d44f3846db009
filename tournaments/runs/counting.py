"""Adding results to a tournament that the caller has locked."""

from collections import defaultdict

from msgspec import Struct

from games.bots.faults import BotFault, FaultLog
from games.players import faults
from games.players.faults import Author, Occasion
from tournaments.runs import result_queue
from tournaments.runs.models import Group, Tournament
from tournaments.scoring.totals import Totals


class Result(Struct):
    """Of one batch. It is stored, so a field is only ever added, with a default."""

    group_id: int
    games: int
    totals: Totals
    fuel: int
    faults: list[tuple[Author, list[BotFault]]]


def add_queued(tournament: Tournament) -> list[Result]:
    """Count all that workers have queued, and give it. The caller saves the tournament."""
    results = result_queue.take(tournament, Result)
    totals, found = defaultdict[int, Totals](Totals), defaultdict[Author, list[BotFault]](list)
    for result in results:
        totals[result.group_id].add(result.totals)
        for author, own in result.faults:
            found[author] += own
    for group_id, more in totals.items():
        add_to_group(group_id, more)
    if found:
        occasion = Occasion(tournament_id=tournament.pk, in_a_round=bool(tournament.club))
        faults.record({author: FaultLog(own) for author, own in found.items()}, occasion)
    if results:
        tournament.count_games(sum(result.games for result in results))
        tournament.fuel += sum(result.fuel for result in results)
    return results


def add_to_group(group_id: int, totals: Totals) -> None:
    group = Group.objects.get(pk=group_id)
    merged = Totals.from_json(group.totals)
    merged.add(totals)
    group.totals = merged.to_json()
    group.save(update_fields=["totals"])
