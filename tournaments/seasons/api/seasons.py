from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import Any

from django.shortcuts import get_object_or_404
from msgspec import Struct
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from games.bots.scripts.limits import MOVE_FUEL
from games.common.errors import InvalidError
from games.common.language import _
from games.common.times import Instant
from games.players.fields import EntryName, PlayerSlug
from games.rules.state import FEWEST_SEATS, MOST_SEATS
from games.site.api.conditions import Tagged
from games.site.api.formats import TABULAR
from games.site.api.routes import IdViewSet, SharedLinkInfo, detail, one_page, page_of_type, paged, route
from games.site.db.paging import page_of
from games.site.inputs import CountedList, Input, Keyed, Paged, Text, all_optional, paging
from games.site.replies import reply
from games.site.roles import caller
from games.site.scopes import reader_of
from games.spaces.fields import ClubSlug, OwnerName
from games.variants.fields import VariantSlug
from tournaments.runs.creating import MOST_ENTRANTS, MOST_UNSTORED_GAMES
from tournaments.runs.models import entries_in, players_in
from tournaments.seasons import budgets, entries, finals, organising
from tournaments.seasons.api.hand_ins import HandInTime, ReadingEntries
from tournaments.seasons.finding import season_or_404, seasons_seen_by, shared_season
from tournaments.seasons.models import DEFAULT_MOVE_FUEL, LEAST_MOVE_FUEL, LONGEST_SEASON_NAME, Season, SeasonEntry
from tournaments.seasons.organising import DEFAULT_BENCHMARK_GAMES, DEFAULT_GAMES, MOST_POINTS
from tournaments.seasons.plans import MOST_PEOPLE
from tournaments.seasons.replies import EntryInfo, WholeRound, entries_shown, entry_infos, whole_round
from tournaments.seasons.results import Results, SeasonStandings
from tournaments.seasons.rounds import MOST_ROUNDS


class SeasonInfo(Struct, kw_only=True):
    """`status` is `upcoming`, `running` or `ended`.

    `final_size` and `counts_in_seasons` are for a championship, and the fields from `format` on for a season of bots.
    `longest_round_seconds` is about what one core would need if every bot used all its `move_fuel` for every move.
    """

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
    final_size: int | None
    counts_in_seasons: bool
    format: str | None
    games: int | None
    table_size: int | None
    move_fuel: int | None
    longest_round_seconds: int | None
    house_bots: list[str]
    cron: str | None
    next_round_at: Instant | None
    open_games: bool
    entries_close_at: Instant | None


class SeasonSettings(Input):
    name = Text(max_length=LONGEST_SEASON_NAME, help_text="What pages call it.")
    variant = VariantSlug(
        required=False,
        allow_null=True,
        help_text="Bots play `classic` by default. For people, only games by its rules count; by default all do.",
    )
    starts_on = serializers.DateField(required=False, allow_null=True, help_text="The first day.")
    ends_on = serializers.DateField(required=False, allow_null=True, help_text="The last day.")
    timezone = Text(
        max_length=64, required=False, help_text="Of its start, its end and its cron line; by default its club's."
    )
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
    final_size = serializers.IntegerField(
        min_value=FEWEST_SEATS, max_value=MOST_SEATS, required=False, help_text="Of a championship; by default 6."
    )
    counts_in_seasons = serializers.BooleanField(
        required=False, help_text="Whether a championship's games count in the club's seasons too; by default not."
    )
    format = serializers.ChoiceField(
        Season.Format.values,
        required=False,
        help_text="In a `league`, the default, the entries meet. In a `benchmark` each plays alone among house bots.",
    )
    games = serializers.IntegerField(
        min_value=1,
        max_value=MOST_UNSTORED_GAMES,
        required=False,
        help_text=f"A round; by default {DEFAULT_GAMES:,}. In a benchmark for each entry: {DEFAULT_BENCHMARK_GAMES:,}.",
    )
    table_size = serializers.IntegerField(required=False, allow_null=True, help_text="By default as in a tournament.")
    move_fuel = serializers.IntegerField(
        min_value=LEAST_MOVE_FUEL,
        max_value=MOVE_FUEL,
        required=False,
        help_text=f"A script's budget for a move; by default {DEFAULT_MOVE_FUEL:,}.",
    )
    house_bots = CountedList(
        child=EntryName(),
        max_length=MOST_ENTRANTS,
        required=False,
        help_text="Built-in bots that play every round, and take no rank or points. In a benchmark they are the "
        "opponents, by default the game's strongest.",
    )
    cron = Text(max_length=200, required=False, allow_null=True, allow_blank=True, help_text="When rounds start.")
    open_games = serializers.BooleanField(
        required=False, help_text="Whether the seeds and games are opened, for good, when it ends; by default not."
    )
    entries_close_at = HandInTime(
        required=False,
        allow_null=True,
        help_text="The hand-in time, after which entries are pinned. With no offset it is in the club's zone.",
    )


class NewSeason(SeasonSettings):
    club = ClubSlug(help_text="A club that you organise.")
    kind = serializers.ChoiceField(Season.Kind.values, help_text="Whose results it counts.")


class SeasonChange(SeasonSettings):
    def get_fields(self) -> dict[str, Any]:
        return all_optional(super().get_fields())


class Cut(Input):
    absent = CountedList(
        child=PlayerSlug(), max_length=MOST_PEOPLE, default=list, help_text="They cannot play, so the next move up."
    )
    date = serializers.DateField(source="day", required=False, help_text="By default the last qualifying day.")


class SeasonFilter(Paged):
    club = ClubSlug(required=False, help_text="Only this club's.")
    kind = serializers.ChoiceField(Season.Kind.values, required=False, help_text="Only seasons of this kind.")
    owner = OwnerName(source="created_by__space", required=False, help_text="Who made them.")


class StandingsQuery(Keyed):
    round = serializers.IntegerField(
        min_value=1, max_value=2**15 - 1, required=False, help_text="The `number` of one round of bots, to count alone."
    )


class Seasons(IdViewSet, Tagged):
    def thing(self, request: Request, **path: str) -> Season:
        return shared_season(path["id"], request.GET.get("key", "")) or season_or_404(path["id"], reader_of(request))

    @route("list_seasons", page_of_type(SeasonInfo), query=SeasonFilter)
    def list(self, request: Request, query: dict[str, Any]) -> object:
        """Seasons, the last made first."""
        window = paging(query)
        page = page_of(seasons_seen_by(reader_of(request)).filter(**query), **window)
        return paged(request, page, _infos(page.rows))

    @route("get_season", SeasonInfo, query=Keyed)
    def retrieve(self, request: Request, id: str, query: dict[str, Any]) -> SeasonInfo:
        """A season, with its settings."""
        return _info(shared_season(id, query["key"]) or season_or_404(id, reader_of(request)))

    @route("create_season", SeasonInfo, code=201, body=NewSeason)
    def create(self, request: Request, body: dict[str, Any]) -> SeasonInfo:
        """For an organiser: make a season of the members' bots or of the club's people, or a championship.

        Those who tie in a round share the points of the places that they take up. A season's `format` and `variant` are
        fixed once a round has been played.

        In a season of people, every finished game of the club's within the dates counts, and an evening is the games of
        one day. A game before 05:00 belongs to the day before, if the club played then. A championship counts only the
        games of its own seating plans.

        Use a `benchmark` for marks: every entry gets the same cards and opponents, whoever else has entered.
        """
        return _info(organising.create(by=caller(request), **body))

    @route("change_season", SeasonInfo, body=SeasonChange)
    def partial_update(self, request: Request, id: str, body: dict[str, Any]) -> SeasonInfo:
        """New `points` or `best_of` apply to the rounds that have been played too."""
        return _info(organising.change(season_or_404(id, reader_of(request)), by=caller(request), **body))

    @route("delete_season", code=204)
    def destroy(self, request: Request, id: str) -> None:
        """Remove a season of people, or one of bots that has played no round. The club's games stay."""
        organising.remove(season_or_404(id, reader_of(request)), by=caller(request))

    @route("end_season", SeasonInfo)
    @detail("post")
    def end(self, request: Request, id: str) -> SeasonInfo:
        """End a season of bots now, for good. For a season of people, today becomes the last day.

        A round that is running still counts.
        """
        return _info(organising.end(season_or_404(id, reader_of(request)), by=caller(request)))

    @route("make_the_cut", WholeRound, code=201, body=Cut)
    @detail("post")
    def final(self, request: Request, id: str, body: dict[str, Any]) -> WholeRound:
        """For an organiser: make a championship's cut. The round's `plan` ends with the final.

        Every qualifying game must have its result. The order is by points, net, wins, mean place, and last a lot that
        is the same each time it is drawn. The cut can be made again until the final has begun.

        The finalists take the top places by their result in the final, which gives no points. The others follow in the
        qualifying order.
        """
        season = season_or_404(id, reader_of(request))
        return whole_round(request, season, str(finals.make(season, by=caller(request), **body)))

    @route("get_season_standings", SeasonStandings, query=StandingsQuery)
    @detail("get", renderer_classes=TABULAR)
    def standings(self, request: Request, id: str, query: dict[str, Any]) -> SeasonStandings:
        """The table of points, the best first. An organiser's file also lists the members who have no result."""
        reader, only = reader_of(request), query.get("round")
        season = shared_season(id, query["key"]) or season_or_404(id, reader)
        if only and not season.rounds.filter(number=only).exists():
            raise InvalidError(
                _("This season has no round {number}.", number=only), code="does_not_exist", field="round"
            )
        standings = (results := Results(season, reader, request.user, only=only)).standings()
        if request.accepted_renderer.format != "json":
            standings.results += results.absent()
        return standings

    @route("share_season", SharedLinkInfo)
    @detail("post")
    def share(self, request: Request, id: str) -> SharedLinkInfo:
        """For an organiser: get a link with which anybody can read the table of points. Asking again gives the same."""
        key = organising.share(season := season_or_404(id, reader_of(request)), by=caller(request))
        return SharedLinkInfo(key, request.build_absolute_uri(organising.address_of(season, key)))

    @share.mapping.delete  # type: ignore[attr-defined, untyped-decorator]
    @route("stop_sharing_season", code=204)
    def stop_sharing(self, request: Request, id: str) -> None:
        """The link stops working."""
        organising.stop_sharing(season_or_404(id, reader_of(request)), by=caller(request))


def _info(season: Season) -> SeasonInfo:
    return _infos([season])[0]


def _infos(seasons: Sequence[Season]) -> list[SeasonInfo]:
    players = players_in(season.house_bots for season in seasons)
    entered = Counter(SeasonEntry.objects.filter(season__in=seasons).values_list("season", flat=True))
    return [
        reply(
            SeasonInfo,
            season,
            club=str(season.club.slug),
            kind=str(season.kind),
            status=str(season.status),
            variant=season.variant.slug if season.variant else None,
            points=season.points or None,
            house_bots=list(map(str, entries_in(season.house_bots, players))),
            move_fuel=season.move_fuel if season.is_of_bots else None,
            format=str(season.format) if season.is_of_bots else None,
            longest_round_seconds=_longest_round(season, entered[season.pk]),
            cron=season.cron or None,
            timezone=season.zone.key,
        )
        for season in seasons
    ]


def _longest_round(season: Season, entered: int) -> int | None:
    return int(budgets.longest_round(season, entered).total_seconds()) if season.is_of_bots else None


class NewEntry(Input):
    player = EntryName(help_text="Your script, policy or network. `slug@VERSION` keeps it in that version.")


class Entries(ReadingEntries):
    @route("list_entries", page_of_type(EntryInfo))
    def list(self, request: Request, id: str) -> object:
        """The members' bots for the next round, or once the season has ended those that played, as one page."""
        return one_page(entries_shown(season_or_404(id, reader_of(request))))

    @route("enter_season", body=NewEntry, responses={200: EntryInfo, 201: EntryInfo})
    def create(self, request: Request, id: str, body: dict[str, Any]) -> Response:
        """For a member: enter a bot. It takes the place of any that you have entered, and then the reply is a 200.

        The club's organisers can then read it, as the reply's `notice` says.

        After your hand-in time the reply is a 409. The entry is then pinned to the version that it had at that time. A
        later hand-in time, or an extension, lets in the versions that were saved before it.
        """
        season = season_or_404(id, reader_of(request))
        entered, is_new = entries.enter(season, body["player"], by=caller(request))
        (info,) = entry_infos(season, [entered])
        info.notice = entries.terms()
        return Response(info, status.HTTP_201_CREATED if is_new else status.HTTP_200_OK)

    @route("withdraw_entry", code=204)
    def destroy(self, request: Request, id: str, slug: str) -> None:
        """Withdraw your bot from the rounds to come, or as an organiser anybody's, even if it is pinned."""
        entries.withdraw(
            get_object_or_404(season_or_404(id, reader_of(request)).entries, player__slug=slug), by=caller(request)
        )
