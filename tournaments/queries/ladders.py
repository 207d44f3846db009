"""Ratings over all finished tournaments, in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct

from games.common.intervals import Interval
from games.models import Club, Variant
from tournaments.models import Tournament
from tournaments.queries.results import WITH_ENTRANTS
from tournaments.scoring import ratings
from tournaments.scoring.evidence import enough_blocks
from tournaments.scoring.totals import Totals


class Rating(Struct):
    """A bot's edge in stakes a game. Ratings can be compared within a `pool`: bots that are linked by games."""

    variant: str
    rank: int
    player: str
    name: str
    version: int | None
    rating: float
    rating_ci95: Interval | None
    provisional: bool
    games: int
    pool: int


def ladders(variant: Variant | None = None, club: Club | None = None) -> list[Rating]:
    """A ladder for each set of rules, or only for that of this variant, over all finished tournaments.

    Anybody can run a club's rounds, with bots that lose on purpose, so those are rated by themselves.
    """
    finished = Tournament.objects.filter(status=Tournament.Status.FINISHED, club=club)
    finished = finished.select_related("variant").order_by("variant_id")
    by_rules: defaultdict[int, list[Tournament]] = defaultdict(list)
    for tournament in (finished.filter(variant__ruleset=variant.ruleset_id) if variant else finished).prefetch_related(
        WITH_ENTRANTS, "groups"
    ):
        by_rules[tournament.variant.ruleset_id].append(tournament)
    return [
        rating
        for tournaments in by_rules.values()
        for rating in _ladder((variant or tournaments[0].variant).slug, tournaments)
    ]


def _ladder(variant: str, tournaments: Sequence[Tournament]) -> list[Rating]:
    players = {entrant.player_id: entrant.player for tournament in tournaments for entrant in tournament.entrants.all()}
    fits = ratings.fit(
        results for tournament in _without_repeats(tournaments) for results in _group_results(tournament)
    )
    order = sorted(fits.items(), key=lambda item: (item[1].pool, -item[1].rating, item[0]))
    return [
        Rating(
            variant=variant,
            rank=1 + sum(other.pool == fit.pool and other.rating > fit.rating for other in fits.values()),
            player=players[player_id].slug,
            name=players[player_id].label,
            version=version or None,
            rating=fit.rating,
            rating_ci95=fit.interval,
            provisional=fit.provisional,
            games=fit.games,
            pool=fit.pool,
        )
        for (player_id, version), fit in order
    ]


def _without_repeats(tournaments: Iterable[Tournament]) -> Iterable[Tournament]:
    """A tournament that is run again from its seed plays the same games, which are no new evidence."""
    longest: dict[object, Tournament] = {}
    for tournament in sorted(tournaments, key=lambda each: (each.games, each.variant.rules.stake)):
        lineup = tuple((entrant.player_id, entrant.version) for entrant in tournament.entrants.all())
        longest[tournament.seed, tournament.pairing, tournament.table_size, lineup] = tournament
    return longest.values()


def _group_results(tournament: Tournament) -> Iterable[ratings.GroupResults]:
    rules = tournament.variant.rules
    rated = [(entrant.player_id, entrant.version or 0) for entrant in tournament.entrants.all()]
    for group in tournament.groups.all():
        yield ratings.GroupResults(
            group.table_size, rules.stake, enough_blocks(rules, group.table_size), Totals.from_json(group.totals), rated
        )
