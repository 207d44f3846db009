from collections.abc import Collection
from functools import partial
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.views import APIView

from games.common.times import Instant
from games.live.waiting import Lookout
from games.records.results import told
from games.rules.views import Snapshot
from games.site.api.access import StaffWrite
from games.site.api.formats import TABULAR
from games.site.api.routes import IdViewSet, detail, page_of_type, paged, route
from games.site.db.paging import page_of
from games.site.inputs import Wait, paging
from games.site.replies import reply
from games.site.roles import caller
from games.site.scopes import Reader, reader_of
from games.site.serving import helpers
from games.site.serving.heavy import heavy
from games.tables.api.shapes import EventPage, Record
from games.tables.filters import GameEventsQuery, StateQuery
from games.tables.models import Table
from tournaments.ratings import reruns
from tournaments.runs import creating, delays, lifecycle, replaying, results
from tournaments.runs.finding import helper_for_a_game, tournament_or_404, tournament_with_game
from tournaments.runs.inputs import NewTournament, Rerun, TournamentFilter, settings_from, take
from tournaments.runs.models import Run, Tournament
from tournaments.scoring.standings import Standings


def ended_among(model: type[Run], ids: Collection[int]) -> set[int]:
    return set(ids) - set(model._base_manager.filter(pk__in=ids, status__in=Run.UNENDED).values_list("pk", flat=True))


for_tournaments = Lookout[int]("tournaments", partial(ended_among, Tournament))


class SetupInfo(Struct, kw_only=True):
    id: str
    name: str
    variant: str
    entrants: list[str]
    pairing: str
    table_size: int
    games: int
    rank_by: str
    keep: str
    move_seconds: int
    created_at: Instant


class TournamentInfo(SetupInfo, kw_only=True):
    """`seed_hash` is the SHA-256 of `salt:seed`; both are null until it has ended. `failure` says why one failed.

    A round of a `club`'s season is `sealed`: its seed and games stay secret, unless the season ends and opens them.
    `held_up` says why one that has not ended must wait. `seconds_left` goes by the pace of its last games.
    A run has its `games_removed` once it is older than its schedule's `keep_runs`.
    Its `visibility` is `private` if a private bot is entered, and for a round that of its club.

    If it has only played another's games again, `counted_as` is that tournament, and the statistics and ratings count
    that one alone. It is null while either's seed is secret.
    The `demo` is the league that a new site makes up, to have something to show.
    """

    status: str
    duplicate: bool
    schedule: str | None
    starts_at: Instant
    started_at: Instant | None
    ended_at: Instant | None
    stage: int
    games_played: int
    seconds_left: float | None
    failure: str | None
    held_up: str | None
    seed_hash: str
    seed: str | None
    salt: str | None
    club: str | None
    visibility: str
    sealed: bool
    games_removed: bool
    counted_as: str | None
    demo: bool


class Tournaments(IdViewSet):
    permission_classes = (StaffWrite,)

    @route("list_tournaments", page_of_type(TournamentInfo), query=TournamentFilter)
    def list(self, request: Request, query: dict[str, Any]) -> object:
        """Tournaments, the last made first."""
        window = paging(query)
        reader = reader_of(request)
        page = page_of(_tournaments(reader).filter(**query), **window)
        held_up = delays.of_each(page.rows)
        return paged(request, page, [_info(each, held_up.get(each.pk)) for each in page.rows])

    @route("get_tournament", TournamentInfo, query=Wait)
    def retrieve(self, request: Request, id: str, query: dict[str, Any]) -> TournamentInfo:
        """With `wait`, the reply comes as soon as it has ended, or when the time is up."""
        if query["wait"]:
            for_tournaments.wait(tournament_or_404(id, reader_of(request)).pk, query["wait"])
        return tournament_info(request, id)

    @route("create_tournament", TournamentInfo, code=201, body=NewTournament)
    def create(self, request: Request, body: dict[str, Any]) -> TournamentInfo:
        """Schedule a tournament of bots.

        It is for staff. It is public unless a private bot is entered, and each bot's version is fixed when it starts.
        It ends as `failed` if a bot can no longer be used, or if one batch of its games fails five times.

        A remote bot could remember cards, so its tournament is not dealt in duplicate and takes no `seed`. About 18
        tables are then in play at once. A remote bot that misses a move and stays silent has its moves made for it, as
        faults, until it calls again.
        """
        own = take(body, "seed", "starts_at")
        return tournament_info(request, creating.create_tournament(settings_from(body), by=caller(request), **own).pk)

    @heavy(lambda _: helpers.for_writing)
    @route("delete_tournament", code=204)
    def destroy(self, request: Request, id: str) -> None:
        """Remove an ended tournament with all its games. Statistics and ratings follow. A round keeps its points."""
        lifecycle.remove(tournament_or_404(id, reader_of(request)))

    @route("get_standings", Standings)
    @detail("get", renderer_classes=TABULAR)
    def standings(self, request: Request, id: str) -> Standings:
        """The standings as they are now.

        `told_apart_from_next` means that the entrant is clearly better than the one below. Among equal bots, at most
        one tournament in twenty has any such row. While it runs the test is stricter, so that this holds however often
        you look.
        """
        return results.standings_of(tournament_or_404(id, reader_of(request)))

    @route("cancel_tournament", TournamentInfo)
    @detail("post")
    def cancel(self, request: Request, id: str) -> TournamentInfo:
        """Stop a tournament. The games that were played stay."""
        return tournament_info(request, lifecycle.cancel(tournament_or_404(id, reader_of(request)).pk).pk)

    @route("rerun_tournament", TournamentInfo, code=201, body=Rerun)
    @detail("post")
    def rerun(self, request: Request, id: str, body: dict[str, Any]) -> TournamentInfo:
        """Schedule a new tournament with the same settings, to start now."""
        return tournament_info(
            request, creating.run_again(tournament_or_404(id, reader_of(request)), by=caller(request), **body).pk
        )


class TournamentGame(APIView):
    @heavy(helper_for_a_game)
    @route("get_tournament_game", Record)
    def get(self, request: Request, id: str, n: str) -> object:
        """Game `n`, from 1. If the tournament keeps only totals, the game is played again from its seed.

        Where that cannot be done, the reply is a 409: `not_played` if the tournament never reached the game,
        `bot_missing` if a bot's version is no longer installed, `version_missing` if this release has other rules or
        shuffles, and `not_repeatable` if a bot now plays otherwise. A game that a schedule has removed is a 410.
        """
        tournament = tournament_with_game(request, int(id), int(n))
        replaying.check_is_open(tournament, reader_of(request))
        return replaying.record_of_game(tournament, int(n))


class TournamentGameEvents(APIView):
    @heavy(helper_for_a_game)
    @route("list_tournament_game_events", EventPage, query=GameEventsQuery)
    def get(self, request: Request, id: str, n: str, query: dict[str, Any]) -> EventPage:
        """The events of game `n`. Of a sealed round you get only your own games, as your seat saw them."""
        game = replaying.watch(tournament_with_game(request, int(id), int(n)), int(n), reader_of(request))
        steps = game.transcript.steps(after=query["after"], seat=game.viewpoint(query.get("seat")))
        status = Table.Status.PLAYING if game.transcript.is_live else Table.Status.FINISHED
        return EventPage(None, None, told(game.transcript.game, steps, game.shown_names), len(game.transcript), status)


class TournamentGameState(APIView):
    @heavy(helper_for_a_game)
    @route("get_tournament_game_state", Snapshot, query=StateQuery)
    def get(self, request: Request, id: str, n: str, query: dict[str, Any]) -> Snapshot:
        """The table of game `n` after one event, for the same readers as its events."""
        game = replaying.watch(tournament_with_game(request, int(id), int(n)), int(n), reader_of(request))
        return game.transcript.snapshot(at=query.get("at"), seat=game.viewpoint(query.get("seat")))


def tournament_info(request: Request, tournament_id: int | str) -> TournamentInfo:
    tournament = get_object_or_404(_tournaments(reader_of(request)), pk=tournament_id)
    return _info(tournament, delays.held_up(tournament))


def _tournaments(reader: Reader) -> QuerySet[Tournament]:
    found = Tournament.objects.visible_to(reader).annotate(counted_as=reruns.counted_as())
    return found.select_related("variant", "space").prefetch_related(results.WITH_ENTRANTS)


def _info(tournament: Any, held_up: str | None) -> TournamentInfo:
    time_left = tournament.time_left
    return reply(
        TournamentInfo,
        tournament,
        variant=tournament.variant.slug,
        entrants=[str(entrant.entry) for entrant in tournament.entrants.all()],
        schedule=str(tournament.schedule_id) if tournament.schedule_id else None,
        seconds_left=round(time_left.total_seconds(), 1) if time_left else None,
        counted_as=tournament.counted_as and str(tournament.counted_as),
        failure=str(tournament.failure) or None,
        held_up=held_up,
        seed=tournament.seed if tournament.seed_is_public else None,
        salt=tournament.salt if tournament.seed_is_public else None,
        club=tournament.club.slug if tournament.club else None,
    )
