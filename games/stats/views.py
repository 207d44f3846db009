"""The pages of statistics, and their charts."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.common import limits
from games.common.language import _
from games.players.fields import PlayerMet
from games.players.finding import slugs_seen
from games.rules.game import Game
from games.rules.registry import RELATIVES
from games.site import charts
from games.site.charts import Chart, Estimate
from games.site.filters import Filters
from games.site.scopes import reader_of
from games.site.serving.heavy import heavy
from games.site.tags import percent, signed
from games.site.wording import card_name
from games.stats import stats
from games.stats.filters import PairFilter
from games.stats.form import FormOnDay
from games.stats.head_to_head import between
from games.stats.stats import CardStats, SeatStats
from games.stats.sums import Share
from games.tables.filters import StatsFilter
from games.tables.search import Search

_MOST_PLAYERS = 50
MAIN_FILTERS = ("variant", "table_size", "since", "until")
_whole_percent = partial(percent, digits=0)


class _PairBeingChosen(PairFilter):
    a = PlayerMet(required=False)
    b = PlayerMet(required=False)


@require_safe
def statistics(request: HttpRequest) -> HttpResponse:
    filters = Filters(StatsFilter, request.GET, reader_of(request), first=MAIN_FILTERS)
    context: dict[str, object] = {"filters": filters}
    if not filters.errors:
        search = Search(reader=reader_of(request), **filters.values)
        cards, seats = stats.cards(search), stats.seats(search)
        # Positions can be compared only within one game and size of table, so the most played is shown.
        busiest = max(seats, key=lambda seat: seat.games, default=None)
        shown = [
            seat for seat in seats if busiest and (seat.game, seat.table_size) == (busiest.game, busiest.table_size)
        ]
        game = search.game_of_cards
        context |= {
            "players": stats.players(search, stats.ranking(search)[:_MOST_PLAYERS]),
            "narrowing": filters.narrowing,
            "of_all_players": f"page_size={limits.PLAYERS_IN_A_PAGE}&{filters.narrowing}",
            "cards": cards,
            "game": game,
            "has_lives": game.key in RELATIVES,
            "cards_chart": _cards_chart(cards, game),
            "busiest": busiest,
            "kinds": [seat for seat in seats if seat.dealer],
            "seats": [(_position(seat), seat) for seat in shown],
            "edge_chart": _edge_chart(shown),
            "exits_chart": _exits_chart(shown),
        }
    return render(request, "stats/statistics.html", context, status=filters.status)


@heavy()
@require_safe
def head_to_head(request: HttpRequest) -> HttpResponse:
    reader = reader_of(request)
    filters = Filters(_PairBeingChosen, request.GET, reader, first=("a", "b"))
    context: dict[str, object] = {"filters": filters}
    narrowing = dict(filters.values)
    a, b = narrowing.pop("a", None), narrowing.pop("b", None)
    if a and b:
        record = between(a, b, Search(reader=reader, **narrowing))
        context |= {"a": a, "b": b, "record": record, "seen": slugs_seen(reader, [a.slug, b.slug])}
    return render(request, "stats/head_to_head.html", context, status=filters.status)


def _estimate(share: Share) -> Estimate:
    return Estimate(share.rate, share.rate_ci95)


def _position(seat: SeatStats) -> str:
    return _("Dealer") if seat.dealer else _("Position {number}", number=seat.position)


def _cards_chart(cards: Sequence[CardStats], game: Game[Any]) -> Chart | None:
    return charts.estimates(
        [card_name(row.card, game) for row in cards],
        {
            _("After standing"): [_estimate(row.out_after_standing) for row in cards],
            _("After swapping"): [_estimate(row.out_after_swapping) for row in cards],
        },
        summary=_("For each card, how often its holder lost after standing and after swapping."),
        axis=_("Lost a life in that deal") if game.key in RELATIVES else _("Went out in that deal"),
        shown_as=_whole_percent,
    )


def _edge_chart(seats: Sequence[SeatStats]) -> Chart | None:
    return charts.estimates(
        [_position(seat) for seat in seats],
        {_("Mean net"): [Estimate(seat.mean_net, seat.mean_net_ci95) for seat in seats]},
        summary=_("The mean net of each position in the first deal."),
        axis=_("Mean net, in stakes a game"),
        shown_as=signed,
    )


def _exits_chart(seats: Sequence[SeatStats]) -> Chart | None:
    if not any(seat.exits.count for seat in seats):
        return None
    return charts.estimates(
        [_position(seat) for seat in seats],
        {_("Went out"): [_estimate(seat.exits) for seat in seats]},
        summary=_("How often each position went out, in deals with every seat in."),
        axis=_("Went out, in deals with every seat in"),
        shown_as=_whole_percent,
    )


def swaps_chart(swaps: dict[str, Share], game: Game[Any]) -> Chart | None:
    return charts.estimates(
        [card_name(card, game) for card in swaps],
        {_("Swapped"): [_estimate(share) for share in swaps.values()]},
        summary=_("For each card, how often this player chose to swap it."),
        axis=_("Chose to swap"),
        shown_as=_whole_percent,
    )


def form_chart(days: Sequence[FormOnDay]) -> Chart | None:
    return charts.share_by_day(
        [(each.day, each.form) for each in days],
        summary=_("For each day of play, the share of rivals that this player had lately beaten."),
        shown_as=_whole_percent,
    )
