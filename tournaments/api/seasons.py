from collections.abc import Sequence
from datetime import date
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from msgspec import Struct
from rest_framework import serializers
from rest_framework.request import Request

from games.accounts.users import caller
from games.api.formats import TABULAR
from games.api.inputs import BySlug, CountedList, EntryName, Input, Paged, Text, all_optional
from games.api.routes import IdViewSet, detail, page_of_type, paged, paging, route
from games.common.times import Instant
from games.db.paging import page_of
from games.models import Club, Player, Variant
from tournaments.models import Season
from tournaments.models.seasons import LONGEST_SEASON_NAME
from tournaments.models.setups import entries_in, ids_in
from tournaments.planning.creating import MOST_ENTRANTS, MOST_UNSTORED_GAMES
from tournaments.seasons import organising
from tournaments.seasons.organising import DEFAULT_GAMES, MOST_POINTS
from tournaments.seasons.results import Results, SeasonStandings
from tournaments.seasons.rounds import MOST_ROUNDS


class SeasonInfo(Struct, kw_only=True):
    """`status` is `upcoming`, `running` or `ended`. The fields from `games` on are for a season of bots."""

    id: str
    club: str
    name: str
    kind: str
    status: str
    variant: str | None
    starts_on: date | None
    ends_on: date | None
    timezone: str
    points: list[float] | None
    best_of: int | None
    created_at: Instant
    games: int | None
    table_size: int | None
    house_bots: list[str]
    cron: str | None
    next_round_at: Instant | None
    open_games: bool


class SeasonSettings(Input):
    name = Text(max_length=LONGEST_SEASON_NAME)
    variant = BySlug(
        Variant,
        required=False,
        allow_null=True,
        help_text="Bots play `classic` by default. For people, only games by its rules count; by default all do.",
    )
    starts_on = serializers.DateField(required=False, allow_null=True)
    ends_on = serializers.DateField(required=False, allow_null=True, help_text="The last day.")
    timezone = Text(max_length=64, required=False, help_text="Of its dates and its cron line; by default UTC.")
    points = CountedList(
        child=serializers.FloatField(min_value=0, max_value=MOST_POINTS),
        max_length=MOST_ENTRANTS,
        required=False,
        allow_null=True,
        help_text="By place, from first. By default the number of entrants, and then one less for each place.",
    )
    best_of = serializers.IntegerField(
        min_value=1, max_value=MOST_ROUNDS, required=False, allow_null=True, help_text="So many best rounds count."
    )
    games = serializers.IntegerField(
        min_value=1, max_value=MOST_UNSTORED_GAMES, required=False, help_text=f"A round; by default {DEFAULT_GAMES:,}."
    )
    table_size = serializers.IntegerField(required=False, allow_null=True, help_text="By default as in a tournament.")
    house_bots = CountedList(
        child=EntryName(), max_length=MOST_ENTRANTS, required=False, help_text="Built-in bots that play every round."
    )
    cron = Text(max_length=200, required=False, allow_null=True, allow_blank=True, help_text="When rounds start.")
    open_games = serializers.BooleanField(
        required=False, help_text="Whether the seeds and games become public when it ends; by default not."
    )


class NewSeason(SeasonSettings):
    club = BySlug(Club)
    kind = serializers.ChoiceField(Season.Kind.values)


class SeasonChange(SeasonSettings):
    def get_fields(self) -> dict[str, Any]:
        return all_optional(super().get_fields())


class SeasonFilter(Paged):
    club = BySlug(Club, required=False)
    kind = serializers.ChoiceField(Season.Kind.values, required=False)
    owner = BySlug(User, source="created_by", required=False, help_text="Who made them.")


class Seasons(IdViewSet):
    @route("list_seasons", page_of_type(SeasonInfo), query=SeasonFilter)
    def list(self, request: Request, query: dict[str, Any]) -> object:
        """Seasons, the last made first."""
        window = paging(query)
        page = page_of(_seasons().filter(**query), **window)
        return paged(request, page, _infos(page.rows))

    @route("get_season", SeasonInfo)
    def retrieve(self, request: Request, id: str) -> SeasonInfo:
        return _info(season_or_404(id))

    @route("create_season", SeasonInfo, code=201, body=NewSeason)
    def create(self, request: Request, body: dict[str, Any]) -> SeasonInfo:
        """For an organiser: make a season of the members' bots, or of the club's people."""
        return _info(organising.create(by=caller(request), **body))

    @route("change_season", SeasonInfo, body=SeasonChange)
    def partial_update(self, request: Request, id: str, body: dict[str, Any]) -> SeasonInfo:
        """New `points` or `best_of` apply to the rounds that have been played too."""
        return _info(organising.change(season_or_404(id), by=caller(request), **body))

    @route("delete_season", code=204)
    def destroy(self, request: Request, id: str) -> None:
        """Remove a season of people, or one of bots that has played no round. The club's games stay."""
        organising.remove(season_or_404(id), by=caller(request))

    @route("end_season", SeasonInfo)
    @detail("post")
    def end(self, request: Request, id: str) -> SeasonInfo:
        """End a season of bots now, for good. For a season of people, today becomes the last day."""
        return _info(organising.end(season_or_404(id), by=caller(request)))

    @route("get_season_standings", SeasonStandings)
    @detail("get", renderer_classes=TABULAR)
    def standings(self, request: Request, id: str) -> SeasonStandings:
        """The table of points, the best first."""
        return Results(season_or_404(id)).standings()


def season_or_404(season_id: int | str) -> Season:
    return get_object_or_404(_seasons(), pk=season_id)


def _seasons() -> QuerySet[Season]:
    return Season.objects.select_related("club", "variant")


def _info(season: Season) -> SeasonInfo:
    return _infos([season])[0]


def _infos(seasons: Sequence[Season]) -> list[SeasonInfo]:
    players = Player.objects.in_bulk({player_id for season in seasons for player_id in ids_in(season.house_bots)})
    plain = ("name", "starts_on", "ends_on", "timezone", "best_of", "created_at", "games", "table_size", "open_games")
    return [
        SeasonInfo(
            **{name: getattr(season, name) for name in plain},
            id=str(season.pk),
            club=season.club.slug,
            kind=str(season.kind),
            status=str(season.status),
            variant=season.variant.slug if season.variant else None,
            points=season.points or None,
            house_bots=list(map(str, entries_in(season.house_bots, players))),
            cron=season.cron or None,
            next_round_at=season.next_round_at,
        )
        for season in seasons
    ]
