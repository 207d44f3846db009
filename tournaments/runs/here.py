"""Playing one tournament in this process and its children, with no server. Only this process writes."""

import time
from collections import deque
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing
from typing import Any, NamedTuple

from games.bots.bot import Bot
from games.bots.faults import BotFault
from games.common.parallel import in_order, rarely_collecting
from games.players.faults import Author
from games.site.db import leases
from games.site.db.outages import is_outage
from tournaments.runs import batches, lifecycle
from tournaments.runs.models import Group, Tournament
from tournaments.runs.playing import Lineup, Outcome, TournamentWork, group_of


class Progress(NamedTuple):
    games_played: int
    new_faults: Mapping[Author, list[BotFault]]


def play_here(
    tournament: Tournament, *, jobs: int, at_hand: Mapping[int, Bot[Any]] = {}
) -> Generator[Progress, None, None]:
    """Play until it has ended, giving the progress after each batch. `at_hand` is as for a Lineup."""
    lifecycle.start(tournament.pk)
    tournament.refresh_from_db()
    try:
        lineup = Lineup(tournament, at_hand=at_hand)
        while not tournament.has_ended:
            yield from _play_free_batches(tournament, lineup, jobs)
            TournamentWork().count(tournament.pk)  # A worker may have died before it could.
            tournament.refresh_from_db()
            if not tournament.has_ended:
                time.sleep(0.05)  # A server's workers may have the last batches.
    except Exception as error:
        if not is_outage(error):
            lifecycle.fail(tournament.pk, batches.reason_for(error))
        raise


def _play_free_batches(tournament: Tournament, lineup: Lineup, jobs: int) -> Iterator[Progress]:
    in_hand: deque[batches.Claim] = deque()
    leased: set[int] = set()

    def claims() -> Iterator[tuple[Group, range]]:
        while claimed := batches.claim(tournament):
            in_hand.append(claimed)
            leased.add(claimed.batch.pk)
            yield group_of(claimed.batch), claimed.batch.span

    def play(job: tuple[Group, range]) -> Outcome:
        return lineup.play(*job)

    with (
        rarely_collecting(),
        leases.renewing(lambda: batches.renew(leased)),
        closing(in_order(play, claims(), jobs=jobs)) as outcomes,
    ):
        for outcome in outcomes:
            claimed = in_hand.popleft()
            batches.commit(claimed, outcome)
            leased.remove(claimed.batch.pk)
            played = Tournament.objects.unscoped().values_list("games_played", flat=True).get(pk=tournament.pk)
            yield Progress(played, outcome.faults)
