"""Ratings of a club's people. They are fitted to its games at each read, so a correction shows at once."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct

from games.common import limits
from games.common.alphabet import alphabetical
from games.common.finishes import Finish
from games.common.intervals import Interval
from games.players.models import Player
from games.site.scopes import Reader
from games.spaces.models import Space
from games.stats import recent
from games.stats.recent import Result
from games.tables.search import Search
from tournaments.scoring import people
from tournaments.scoring.ratings import Fit
from tournaments.scoring.totals import ranks_of


class PersonRating(Struct):
    """In percentage points: somebody rated 5 beats an average rival in 55% of their games.

    Ratings can be compared within a `pool`: people who are linked by games. Pool 1 is the largest. Somebody with few
    games is `provisional`, has no `rank`, and comes after the others of their pool.
    """

    rank: int | None
    player: str
    name: str
    rating: float
    ci95: Interval | None
    games: int
    provisional: bool
    pool: int


class ClubRatings(Struct):
    """`games` is how many were rated. It is `limited` if the club has earlier ones, which are left out."""

    games: int
    limited: bool
    results: list[PersonRating]


def ratings_of(club: Space, reader: Reader, **filters: Any) -> ClubRatings:
    """Guests and bots are not rated, and a game counts as if they had not been there."""
    latest = recent.games(Search(reader=reader, club=club, **filters))
    seated = {each.player for game in latest.games for each in game.finishes}
    roster = Player.objects.of(club).only("slug", "name").in_bulk(seated)
    games = _among(roster, latest.games)
    rated = _up_to_the_most_people(games)
    return ClubRatings(
        games=len(rated),
        limited=latest.limited or len(rated) < len(games),
        results=list(_ranked(people.fit(rated), roster)),
    )


def _among(roster: Container[int], games: Sequence[Result]) -> list[list[Finish]]:
    own = ([each for each in game.finishes if each.player in roster] for game in games)
    return [game for game in own if len(game) > 1]


def _up_to_the_most_people(games: list[list[Finish]]) -> list[list[Finish]]:
    """The fit takes time as the cube of their number."""
    seen: set[int] = set()
    for count, game in enumerate(games):
        seen.update(each.player for each in game)
        if len(seen) > limits.RATED_PEOPLE:
            return games[:count]
    return games


def _ranked(fits: Mapping[int, Fit], roster: Mapping[int, Player]) -> Iterator[PersonRating]:
    pools: defaultdict[int, list[int]] = defaultdict(list)
    for pk in sorted(fits, key=lambda pk: (fits[pk].provisional, -fits[pk].rating, alphabetical(roster[pk].name), pk)):
        pools[fits[pk].pool].append(pk)
    for number, pool in enumerate(sorted(pools.values(), key=len, reverse=True), 1):
        for pk, rank in zip(pool, ranks_of([(not fits[pk].provisional, fits[pk].rating) for pk in pool]), strict=True):
            fit = fits[pk]
            yield PersonRating(
                rank=None if fit.provisional else rank,
                player=roster[pk].slug,
                name=roster[pk].name,
                rating=fit.rating,
                ci95=fit.interval,
                games=fit.games,
                provisional=fit.provisional,
                pool=number,
            )
