"""Entries and rounds, for the API and the pages."""

from collections.abc import Sequence

from django.http import Http404, HttpRequest
from django.urls import reverse
from msgspec import UNSET, Struct, UnsetType, structs

from games.accounts import permissions
from games.accounts.tokens import only_reads
from games.common.language import _
from games.common.times import Instant
from games.players.models import Entry
from games.scorecards import keys
from games.site.scopes import reader_of
from tournaments.runs import replaying
from tournaments.seasons import budgets, deadlines, entries, planned
from tournaments.seasons.finding import round_or_404
from tournaments.seasons.models import Round, Season, SeasonEntry
from tournaments.seasons.results import Results, RoundInfo, round_of_bots


class EntryInfo(Struct):
    """`version` is the one that it would play in now. `left_out` says why it cannot play as things stand, and
    `warning` that its trial used more fuel than the season allows. It is `pinned` once its hand-in time has
    passed, and `readable` if the club's organisers may read it. The reply to entering explains that in `notice`.

    Once the season has ended, it is the bot and `version` that the member last played with, in the round whose number
    is `last_round`. An entry of a member who never played has neither, and is `left_out`.
    """

    player: str
    name: str
    owner: str | None
    version: int | None
    private: bool
    left_out: str | None
    entered_at: Instant
    last_round: int | None = None
    warning: str | None = None
    pinned: bool = False
    readable: bool = False
    notice: str | UnsetType = UNSET


def entries_shown(season: Season) -> list[EntryInfo]:
    """The members' bots."""
    entered = entries.entries_of(season)
    return _as_played(season, entered) if season.status == Season.Status.ENDED else entry_infos(season, entered)


def entry_infos(season: Season, entered: Sequence[SeasonEntry]) -> list[EntryInfo]:
    """For the next round."""
    candidates, times = entries.candidates(season, entered, with_house_bots=False), deadlines.Times(season)
    warnings = budgets.warnings(season, [each.entry for each in candidates]) if entered else {}
    return [
        structs.replace(
            _entry_info(entry, entry.version, row.entered_at, left_out=str(left_out) or None, readable=row.readable),
            warning=warnings.get(entry),
            pinned=times.has_passed_for(row.member_id),
        )
        for row, (entry, left_out) in zip(entered, candidates, strict=True)
    ]


def _as_played(season: Season, entered: Sequence[SeasonEntry]) -> list[EntryInfo]:
    played = [each for each in entries.last_played(season) if not each.placing.player.is_built_in]
    # A bot that was replaced or withdrawn has no entry left, and was entered by the start of its first round.
    entered_at, owners = (
        {row.player: row.entered_at for row in entered},
        {each.placing.player.space_id for each in played},
    )
    return [
        *(
            _entry_info(
                placing.entry,
                placing.version,
                min(entered_at.get(placing.player, since), since),
                last_round=placing.round.number,
                readable=placing.readable,
            )
            for placing, since in played
        ),
        *(
            _entry_info(
                row.entry, None, row.entered_at, left_out=_("It played in no round that counts."), readable=row.readable
            )
            for row in entered
            if row.player.space_id not in owners
        ),
    ]


def _entry_info(
    entry: Entry,
    version: int | None,
    entered_at: Instant,
    *,
    left_out: str | None = None,
    last_round: int | None = None,
    readable: bool,
) -> EntryInfo:
    player = entry.player
    return EntryInfo(
        player.slug,
        entry.name,
        player.owner,
        version,
        player.private,
        left_out,
        entered_at,
        last_round,
        readable=readable,
    )


class PlannedGameInfo(Struct):
    """`players` sit in this order, and the last deals first. `game_id` is on its scoresheet. `table` is live.

    `played_as` is the table that it has become in any way, and `scorecard` the same if it has one. Organisers get the
    `scorer_url` to hand to its scorer.
    """

    sitting: int
    number: int
    variant: str
    players: list[str]
    names: list[str]
    game_id: str
    table: str | None
    final: bool
    played_as: str | None
    scorecard: str | None
    scorer_url: str | UnsetType = UNSET


class OwnGameInfo(Struct):
    """A game of the round's tournament that you may watch from your `seat`. `url` has its events."""

    game: int
    seat: int
    url: str


class WholeRound(RoundInfo, kw_only=True):
    """An evening has its seating `plan`, and a round of bots your `own_games`."""

    plan: list[PlannedGameInfo] = []
    own_games: list[OwnGameInfo] = []


def whole_round(request: HttpRequest, season: Season, round_id: str, results: Results | None = None) -> WholeRound:
    if season.is_of_bots:
        found = round_or_404(season, round_id)
        return WholeRound(**structs.asdict(round_of_bots(found)), own_games=_own_games(request, found))
    info = next((each for each in (results or Results(season, reader_of(request))).rounds if each.id == round_id), None)
    if info is None:
        raise Http404
    hands_out = permissions.may_organise(request.user, season.club) and not only_reads(getattr(request, "auth", None))
    plan = [_planned_game(each, request if hands_out else None) for each in planned.of_season(season, info.date)]
    return WholeRound(**structs.asdict(info), plan=plan)


def _planned_game(fixture: planned.Fixture, of_an_organiser: HttpRequest | None) -> PlannedGameInfo:
    game, table = fixture
    table_id = str(table.pk) if table else None
    info = PlannedGameInfo(
        game.sitting,
        game.number,
        game.variant.slug,
        [person.slug for person in game.people],
        [person.name for person in game.people],
        game.game_id,
        table=table_id if fixture.is_live else None,
        final=game.is_final,
        played_as=table_id,
        scorecard=table_id if fixture.has_a_scorecard else None,
    )
    if table and fixture.has_a_scorecard and of_an_organiser:
        info.scorer_url = keys.scorers_url(of_an_organiser, table.scorecard)
    return info


def _own_games(request: HttpRequest, round_: Round) -> list[OwnGameInfo]:
    if round_.tournament is None or round_.status != Round.Status.FINISHED:
        return []
    return [
        OwnGameInfo(
            number,
            seat,
            request.build_absolute_uri(reverse("api:tournament-game-events", args=[round_.tournament.pk, number])),
        )
        for number, seat in replaying.own_games(round_.tournament, reader_of(request))
    ]
