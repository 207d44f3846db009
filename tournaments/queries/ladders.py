"""Ratings over all finished tournaments, from their running sums."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from django.core.cache import cache
from msgspec import Struct

from games.common.intervals import Interval
from games.models import Club, Player, Variant
from tournaments.models import Ladder
from tournaments.scoring import ratings

_KEPT_SECONDS = 3600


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
    found = Ladder.objects.filter(club_id=club.pk if club else 0).defer("sums")
    found = found.filter(ruleset=variant.ruleset_id) if variant else found
    # Each goes by the oldest variant that it was played under.
    by_variant = {min(map(int, ladder.variants)): _fits(ladder) for ladder in found if ladder.variants}
    slugs = dict(Variant.objects.filter(pk__in=by_variant).values_list("pk", "slug"))
    players = Player.objects.in_bulk({player_id for fits in by_variant.values() for player_id, _ in fits})
    return [
        rating
        for variant_id, fits in sorted(by_variant.items())
        for rating in _ranked(variant.slug if variant else slugs[variant_id], fits, players)
    ]


def _fits(ladder: Ladder) -> dict[ratings.Rated, ratings.Fit]:
    fits: dict[ratings.Rated, ratings.Fit] | None = cache.get(f"ladder/{ladder.digest}")
    if fits is None:
        digest, sums = Ladder.objects.values_list("digest", "sums").get(pk=ladder.pk)
        cache.set(f"ladder/{digest}", fits := ratings.fit(ratings.Sums(sums)), _KEPT_SECONDS)
    return fits


def _ranked(variant: str, fits: Mapping[ratings.Rated, ratings.Fit], players: Mapping[int, Player]) -> Iterator[Rating]:
    order = sorted(fits.items(), key=lambda item: (item[1].pool, -item[1].rating, item[0]))
    for _, pool in groupby(order, lambda item: item[1].pool):
        ranks: dict[float, int] = {}
        for place, ((player_id, version), fit) in enumerate(pool, 1):
            yield Rating(
                variant=variant,
                rank=ranks.setdefault(fit.rating, place),
                player=players[player_id].slug,
                name=players[player_id].label,
                version=version or None,
                rating=fit.rating,
                rating_ci95=fit.interval,
                provisional=fit.provisional,
                games=fit.games,
                pool=fit.pool,
            )
