from typing import Any

from rest_framework.request import Request

from games.site.api.routes import Figures, results_of, route
from games.site.inputs import Input
from games.site.scopes import reader_of
from games.spaces.fields import ClubSlug
from games.spaces.spaces import club_or_404
from games.variants.fields import VariantSlug
from tournaments.ratings import clubs
from tournaments.ratings.filters import ClubRatingsFilter
from tournaments.ratings.ladders import Rating, ladders


class RatingsFilter(Input):
    variant = VariantSlug(required=False, help_text="Only the ladder for this variant's rules.")
    club = ClubSlug(required=False, help_text="The ladders of this club's rounds, which count in no other.")


class Ratings(Figures):
    @route("get_ratings", results_of(Rating), query=RatingsFilter)
    def get(self, request: Request, query: dict[str, Any]) -> object:
        """A ladder for each variant, fitted over all its finished tournaments that you can see.

        Each version of a bot is rated apart. A tournament that repeats another's games counts once.
        """
        return results_of(Rating)(ladders(reader_of(request), **query))


class ClubRatings(Figures):
    @route("get_club_ratings", clubs.ClubRatings, query=ClubRatingsFilter)
    def get(self, request: Request, slug: str, query: dict[str, Any]) -> object:
        """The club's people, rated over its latest finished games that you can see.

        In each game a person beats the rivals who have a lower net, or with equal nets a worse place. Guests and bots
        are left out. The interval is about ±15 after one game and ±6 after 100. It takes the latest 2,000 games, or
        fewer if those have over 500 people.

        A rating measures how often somebody beats others, and not by how much. So an unusual habit of buying back in
        can move it without winning any money.
        """
        reader = reader_of(request)
        return clubs.ratings_of(club_or_404(slug, reader), reader, **query)
