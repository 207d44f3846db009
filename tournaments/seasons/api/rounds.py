from collections.abc import Callable
from functools import partial
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers, viewsets
from rest_framework.request import Request
from rest_framework.views import APIView

from games.accounts import permissions
from games.common import limits, workbooks
from games.common.errors import InvalidError
from games.common.language import _, current, spoken
from games.exports import scoresheets
from games.players.fields import PlayerSlug
from games.site.api.conditions import Tagged
from games.site.api.routes import Export, detail, one_page, page_of_type, route
from games.site.headings import Headings
from games.site.inputs import CountedList, Input
from games.site.roles import caller
from games.site.scopes import reader_of
from games.site.serving import helpers
from games.site.serving.heavy import heavy, stated_length
from games.site.serving.rate_limits import spend_heavy_request
from games.variants.fields import VariantSlug
from tournaments.seasons import planned, plans, rounds, sittings
from tournaments.seasons.finding import ROUND_PATTERN, evening_or_404, round_or_404, season_or_404
from tournaments.seasons.models import Round, Season
from tournaments.seasons.replies import WholeRound, whole_round
from tournaments.seasons.results import Results, RoundInfo


class NewRound(Input):
    players = CountedList(
        child=PlayerSlug(),
        max_length=plans.MOST_PEOPLE,
        required=False,
        help_text="For an evening: the slugs of those on the roster who have come, such as `club.visby.asa`.",
    )
    date = serializers.DateField(required=False, help_text="By default today.")
    sittings = serializers.IntegerField(
        min_value=1,
        max_value=plans.MOST_SITTINGS,
        required=False,
        help_text="How many games everybody plays that evening, with the sittings that stay. "
        f"By default {plans.DEFAULT_SITTINGS}, or one more than stay.",
    )
    table_size = serializers.IntegerField(required=False, help_text="The most at a table; by default 6.")
    variant = VariantSlug(required=False, help_text="By default the season's, or `classic`.")
    played = serializers.IntegerField(
        min_value=0,
        required=False,
        help_text="So many sittings of that date's plan have been played on paper, and stay.",
    )
    seating = serializers.ChoiceField(
        ["mixed", "standings"],
        required=False,
        help_text="By default mixed. With `standings` only the next sitting is planned, the leaders together.",
    )


class ScoredSitting(Input):
    sitting = serializers.IntegerField(
        min_value=1, max_value=2**15 - 1, help_text="Its number in the evening's plan, from 1."
    )


class Sitting(ScoredSitting):
    move_seconds = serializers.IntegerField(
        min_value=1,
        max_value=limits.MOVE_SECONDS,
        default=sittings.DEFAULT_MOVE_SECONDS,
        help_text="A player's time for one move.",
    )


class SheetQuery(Input):
    sheet = serializers.ChoiceField(
        ["results", "deals"], default="results", help_text="With columns for places and nets, or for cards and moves."
    )


class WorkbookQuery(SheetQuery, Headings):
    pass


class Rounds(viewsets.ViewSet, Tagged):
    lookup_field = "round_id"
    lookup_value_regex = ROUND_PATTERN

    def thing(self, request: Request, **path: str) -> Season:
        return season_or_404(path["id"], reader_of(request))

    @route("list_rounds", page_of_type(RoundInfo))
    def list(self, request: Request, id: str) -> object:
        """The rounds or evenings with their results, the first first, as one page."""
        return one_page(Results(season_or_404(id, reader_of(request)), reader_of(request)).rounds)

    @route("get_round", WholeRound)
    def retrieve(self, request: Request, id: str, round_id: str) -> WholeRound:
        """A round of bots, or by its date an evening with its seating plan.

        A round's seed and games are secret from everybody, staff too. An entrant gets ten `own_games` to watch from
        their bot's seat, and up to three in which it had a fault.
        """
        return whole_round(request, season_or_404(id, reader_of(request)), round_id)

    @heavy(lambda request: helpers.for_writing if stated_length(request) > len("{}") else None)
    @route("start_round", WholeRound, code=201, body=NewRound)
    def create(self, request: Request, id: str, body: dict[str, Any]) -> WholeRound:
        """For an organiser: start a round of bots now, with no body, or plan an evening for the `players`.

        A round of bots pins each entry's version as it starts, and one runs at a time. An entry that cannot play is
        named in `left_out`, and with too few bots the round is `skipped`. Its games count against the daily allowance
        of whoever starts it, as an experiment's with scripts do. For a round by cron that is the season's maker, or
        else its longest-standing organiser.

        A seating plan has tables that differ by at most one seat. It spreads that evening's meetings as evenly as it
        can, and then keeps apart those who have met most in the season. Posting again replaces the plan, except the
        sittings that have been begun.
        """
        season = season_or_404(id, reader_of(request))
        permissions.check_may_organise(request.user, season.club)
        if season.is_of_bots:
            for name in body:
                raise InvalidError(_("This is only for a season of people."), code="invalid", field=name)
            return whole_round(request, season, str(rounds.start(season, by=caller(request)).pk))
        if "players" not in body:
            raise InvalidError(_("Say who has come."), code="required", field="players")
        spend_heavy_request(request)
        return whole_round(
            request,
            season,
            str(plans.make(season, by=caller(request), players=body.pop("players"), options=plans.PlanOptions(**body))),
        )

    @route("discard_plan", code=204)
    def destroy(self, request: Request, id: str, round_id: str) -> None:
        """Discard an evening's seating plan. The sittings that have been begun stay."""
        season = season_or_404(id, reader_of(request))
        plans.discard(season, evening_or_404(season, round_id), by=caller(request))

    @route("cancel_round", WholeRound)
    @detail("post")
    def cancel(self, request: Request, id: str, round_id: str) -> WholeRound:
        """Stop a round of bots, or take back one that has finished. It gives no points."""
        season = season_or_404(id, reader_of(request))
        rounds.cancel(round_or_404(season, round_id), by=caller(request))
        return whole_round(request, season, round_id)

    @route("open_sitting", WholeRound, body=Sitting)
    @detail("post")
    def tables(self, request: Request, id: str, round_id: str, body: dict[str, Any]) -> WholeRound:
        """Open a sitting of tonight's plan as live tables. Asking again opens no more."""
        season = season_or_404(id, reader_of(request))
        sittings.open_live(season, evening_or_404(season, round_id), by=caller(request), **body)
        return whole_round(request, season, round_id)

    @route("open_scorecards", WholeRound, body=ScoredSitting)
    @detail("post")
    def scorecards(self, request: Request, id: str, round_id: str, body: dict[str, Any]) -> WholeRound:
        """Open a scorecard for each game of a sitting that has not been begun."""
        season = season_or_404(id, reader_of(request))
        sittings.open_scorecards(season, evening_or_404(season, round_id), by=caller(request), **body)
        return whole_round(request, season, round_id)


class RoundOfBots(APIView):
    @route("get_round_of_bots", WholeRound)
    def get(self, request: Request, id: str) -> WholeRound:
        """A round of bots by its id alone, as the feed gives it."""
        return whole_round(request, get_object_or_404(Round.objects.visible_to(reader_of(request)), pk=id).season, id)


class ScoresheetsCsv(Export):
    @route("get_scoresheets_csv", query=SheetQuery, responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request, id: str, round_id: str, query: dict[str, Any]) -> HttpResponse:
        """The games of an evening's plan, with the names filled in. Fill in the rest, and send it to `imports/`."""
        return _download(request, scoresheets.filled_csv, id, round_id, query, "csv", "text/csv; charset=utf-8")


class ScoresheetsXlsx(Export):
    @route("get_scoresheets_xlsx", query=WorkbookQuery, responses={(200, workbooks.MEDIA_TYPE): OpenApiTypes.BINARY})
    def get(self, request: Request, id: str, round_id: str, query: dict[str, Any]) -> HttpResponse:
        """The same as a workbook, with the columns explained."""
        write = partial(scoresheets.filled_xlsx, headings=query.get("headings"))
        return _download(request, write, id, round_id, query, "xlsx", workbooks.MEDIA_TYPE)


def _download(
    request: Request,
    write: Callable[..., bytes],
    season_id: str,
    round_id: str,
    query: dict[str, Any],
    extension: str,
    kind: str,
) -> HttpResponse:
    season = season_or_404(season_id, reader_of(request))
    if not (games := planned.of_season(season, day := evening_or_404(season, round_id))):
        raise Http404
    headers = {"Content-Disposition": f'attachment; filename="kille-{day}.{extension}"'}
    with spoken(query.get("headings") or current()):
        headings = sittings.headings(games)
    return HttpResponse(write(headings, deals=query["sheet"] == "deals"), kind, headers=headers)
