"""All that is a club's, as a zip file that another server can take in."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from django.db.models import Q
from django.shortcuts import get_object_or_404

from games.players.models import Player
from games.privacy.archives import Who, as_file, files_of_games, zipped
from games.site.db.snapshots import snapshot
from games.site.scopes import OPERATOR
from games.spaces.models import Space
from games.tables.models import Table
from games.variants.models import Variant
from tournaments.leaving.club_format import (
    CLUB_FILE,
    SEASON_SETTINGS,
    ArchivedClub,
    ArchivedSeason,
    Entered,
    HouseRule,
    Member,
    Person,
    Placed,
    Planned,
    PlayedRound,
    Sums,
)
from tournaments.runs.models import Entrant, entries_in
from tournaments.seasons.models import Placing, Round, Season

EnteredT = TypeVar("EnteredT", bound=Entered)


def archive_of(club: Space, call: Callable[..., bytes]) -> Iterator[bytes]:
    """It has no invitation, key, seed or source of a member's bot."""
    return zipped([(CLUB_FILE, [call(_club_file, club.pk)]), *files_of_games(Table.objects.of(club), call)])


def _club_file(club_id: int) -> bytes:
    with snapshot():
        club = get_object_or_404(Space.clubs(OPERATOR), pk=club_id)
        used = Variant.used_in.through.objects.filter(space=club).values("variant")
        archived = ArchivedClub(
            slug=club.slug or "",
            name=club.name,
            roster=[
                Person(Who.of(each), [alias.name for alias in each.aliases.all() if alias.name_key != each.name_key])
                for each in Player.objects.of(club).prefetch_related("aliases").order_by("pk")
            ],
            members=[
                Member(
                    each.user.username,
                    each.role,
                    each.player.slug if each.player else None,
                    each.full_name,
                    each.reference,
                )
                for each in club.memberships.select_related("user", "player").order_by("pk")
            ],
            house_rules=[
                HouseRule(each.slug, each.name, each.game, each.options)
                for each in Variant.objects.unscoped().filter(Q(space=club) | Q(pk__in=used)).order_by("pk")
            ],
            timezone=club.zone.key,
            seasons=list(map(_season, club.seasons.select_related("variant").order_by("pk"))),
        )
    return b"".join(as_file(archived))


def _season(season: Season) -> ArchivedSeason:
    plans = season.planned_games.select_related("variant").prefetch_related("seats__player")
    rounds = season.rounds.select_related("tournament").order_by("number")
    return ArchivedSeason(
        **{name: getattr(season, name) for name in (*SEASON_SETTINGS, "kind", "cron", "created_at", "ended_at")},
        house_bots_score=season.house_bots_score,
        variant=season.variant.slug if season.variant else None,
        house_bots=list(map(str, entries_in(season.house_bots))),
        plans=[
            Planned(
                each.date,
                each.sitting,
                each.number,
                each.game_id,
                each.variant.slug,
                each.table_id,
                [Who.of(seat.player) for seat in each.seats.all()],
                each.is_final,
                each.planned_at,
            )
            for each in plans
        ],
        rounds=list(map(_round, rounds)),
    )


def _round(round_: Round) -> PlayedRound:
    placings = [_with_player(Placed, each) for each in round_.placings.select_related("player").order_by("pk")]
    for each in placings:
        each.left_out = str(each.left_out)
    sums = None
    if (tournament := round_.tournament) and (group := tournament.groups.first()):
        entrants = [_with_player(Entered, each) for each in tournament.entrants.select_related("player")]
        sums = Sums(
            tournament.name,
            tournament.table_size,
            tournament.games,
            tournament.games_played,
            entrants,
            group.totals,
            tournament.field,
        )
    return PlayedRound(
        Round.Status(round_.status), str(round_.reason), round_.started_at, round_.ended_at, placings, sums
    )


def _with_player(kind: type[EnteredT], row: Placing | Entrant) -> EnteredT:
    fields = {name: getattr(row, name) for name in kind.__struct_fields__ if name != "player"}
    return kind(player=Who.of(row.player), **fields)
