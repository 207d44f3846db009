"""Statistics."""

from typing import Any

from django.http import HttpRequest
from rest_framework import serializers
from rest_framework.request import Request

from games.common import limits
from games.common.errors import InvalidError
from games.common.language import _
from games.players.fields import PlayerMet
from games.rules.registry import SWAPPING_GAMES
from games.site.api.routes import Figures, page_of_type, paged, results_of, route
from games.site.inputs import Paged, paging
from games.site.scopes import OPERATOR, reader_of
from games.site.serving import helpers
from games.site.serving.heavy import heavy
from games.stats import head_to_head, stats
from games.stats.filters import PairFilter
from games.stats.models import Activity
from games.stats.stats import FIGURES
from games.tables.filters import StatsFilter
from games.tables.search import Search

_FEW_PLAYERS = 200


class PlayerStatsFilter(StatsFilter, Paged):
    page_size = serializers.IntegerField(
        min_value=1,
        max_value=limits.PLAYERS_IN_A_PAGE,
        default=limits.DEFAULT_PAGE_SIZE,
        help_text="How many rows a page has.",
    )
    player = PlayerMet(required=False, help_text="Only this player.")
    ordering = serializers.ChoiceField(
        [sign + figure for figure in FIGURES for sign in ("", "-")],
        default="-games",
        help_text="With a minus, the highest first.",
    )
    min_games = serializers.IntegerField(
        min_value=0, max_value=2**31 - 1, default=0, help_text="Leave out those who have finished fewer."
    )


def _helper_for_the_players(request: HttpRequest) -> helpers.Helper | None:
    """The first page adds up every player's counts, unless it is the plain one."""
    asked = request.GET.keys() - {"page_size", "min_games", "format", "headings"}
    is_short = len(request.GET.get("page_size", "")) <= len(str(limits.PAGE_SIZE))
    is_bounded = is_short and (not asked or asked & {"player", "tournament", "cursor"})
    return None if is_bounded or not Activity.summed_for(OPERATOR)[_FEW_PLAYERS:].exists() else helpers.for_reading


class PlayerStats(Figures):
    @heavy(_helper_for_the_players)
    @route("get_player_stats", page_of_type(stats.PlayerStats), query=PlayerStatsFilter)
    def get(self, request: Request, query: dict[str, Any]) -> object:
        """How each player has done. Money is in stakes.

        The first page fixes the order for at least an hour, so following `next` gives each player once. As CSV or xlsx,
        the next page is in the `Link` header.
        """
        order = {name: query.pop(name) for name in ("ordering", "min_games")} | paging(query)
        page = stats.page_of_players(Search(reader=reader_of(request), **query), **order)
        return page_of_type(stats.PlayerStats)(**paged(request, page))


class CardStats(Figures):
    @route("get_card_stats", results_of(stats.CardStats), query=StatsFilter)
    def get(self, request: Request, query: dict[str, Any]) -> object:
        """How each card has fared in one-card Kille, or in the relative that `game` or `variant` names.

        A user's own game is counted only under its `variant`. Deals whose play is not known are left out.
        """
        search = Search(reader=reader_of(request), **query)
        for field in query.keys() & {"game", "variant", "rules_of"}:
            if getattr(query[field], "game", query[field]) not in SWAPPING_GAMES:
                reason = _("The games of tricks have no statistics of cards.")
                raise InvalidError(reason, code="wrong_game", field=field)
        return results_of(stats.CardStats)(stats.cards(search))


class SeatStats(Figures):
    @route("get_seat_stats", results_of(stats.SeatStats), query=StatsFilter)
    def get(self, request: Request, query: dict[str, Any]) -> object:
        """The edge of each position, for each table size."""
        return results_of(stats.SeatStats)(stats.seats(Search(reader=reader_of(request), **query)))


class VariantStats(Figures):
    @route("get_variant_stats", results_of(stats.VariantStats), query=StatsFilter)
    def get(self, request: Request, query: dict[str, Any]) -> object:
        """How games go under each set of rules."""
        return results_of(stats.VariantStats)(stats.variants(Search(reader=reader_of(request), **query)))


class HeadToHead(Figures):
    @heavy()
    @route("get_head_to_head", head_to_head.HeadToHead, query=PairFilter)
    def get(self, request: Request, query: dict[str, Any]) -> object:
        """How two people or bots have done in the finished games that both were in.

        If both have over 10,000 games, only the latest 10,000 of one are read. Filters bring earlier ones within reach.
        """
        a, b = query.pop("a"), query.pop("b")
        return head_to_head.between(a, b, Search(reader=reader_of(request), **query))
