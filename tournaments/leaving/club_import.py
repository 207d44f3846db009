"""Taking in a club's archive, whole or not at all. It becomes a new private club."""

import io
import secrets
import zlib
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import partial
from typing import IO, Any, BinaryIO, NamedTuple, TypeVar
from zipfile import BadZipFile, ZipFile
from zoneinfo import ZoneInfo

import msgspec
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.utils import timezone
from msgspec import structs

from games.bots.registry import installed_bot, split_version
from games.clubs import clubs
from games.common import limits
from games.common.errors import InvalidError
from games.common.limits import MEBIBYTE
from games.common.text import quoted
from games.common.times import zones
from games.feed.models import Change
from games.players import aliases
from games.players.players import entry_called, name_key
from games.privacy.archives import GAMES_FILE, ArchivedGame
from games.privacy.unpacking import Unpacker
from games.records.mistakes import RecordError
from games.rules.registry import GAMES
from games.site.scopes import VISITOR
from games.spaces.models import Space
from games.variants.variants import create_variant, preset
from tournaments.leaving.club_format import (
    CLUB_FILE,
    SEASON_SETTINGS,
    ArchivedClub,
    ArchivedSeason,
    Entered,
    PlayedRound,
    Sums,
)
from tournaments.runs import changes, lifecycle
from tournaments.runs.models import Entrant, Run, Setup, Tournament
from tournaments.scoring.totals import Totals
from tournaments.seasons import organising, rounds
from tournaments.seasons.models import Placing, PlannedSeat, Round, Season

# Unpacked. The archive of a club with 10,000 games has about a hundredth of that.
MOST_BYTES = 2048 * MEBIBYTE
# Of what is read whole: the club's own file, or one game with its revisions.
MOST_BYTES_AT_ONCE = 256 * MEBIBYTE


ShapeT = TypeVar("ShapeT")


class Arrived(NamedTuple):
    club: Space
    games: int
    # What its organiser has to do now.
    notes: list[str]


def import_club(file: BinaryIO, *, by: User) -> Arrived:
    try:
        with ZipFile(file) as archive:
            if missing := {CLUB_FILE, GAMES_FILE} - set(archive.namelist()):
                raise _invalid(f"it has no {min(missing)}, so it is not the export of a club")
            if sum(archive.getinfo(name).file_size for name in (CLUB_FILE, GAMES_FILE)) > MOST_BYTES:
                raise _invalid(f"it unpacks to more than {MOST_BYTES // MEBIBYTE:,} MiB")
            with archive.open(CLUB_FILE) as whole:
                archived = _decoded(whole.read(MOST_BYTES_AT_ONCE + 1), ArchivedClub, CLUB_FILE)
            with archive.open(GAMES_FILE) as lines, transaction.atomic():
                return _store(archived, _games_in(lines), by)
    except (BadZipFile, zlib.error, EOFError) as error:
        raise _invalid(f"it is not a whole zip file: {error}") from None
    except RecordError as error:
        raise _invalid(f"the rules refuse one of its games: {error}") from None
    except (IntegrityError, LookupError, msgspec.ValidationError) as error:
        raise _invalid(f"its parts do not fit together: {type(error).__name__}: {error}") from None


def _games_in(file: IO[bytes]) -> Iterator[ArchivedGame]:
    read_line = partial(io.BufferedReader(file).readline, MOST_BYTES_AT_ONCE + 1)  # type: ignore[type-var]
    for number, line in enumerate(iter(read_line, b""), 1):
        yield _decoded(line, ArchivedGame, f"{GAMES_FILE}, line {number}")


def _store(archived: ArchivedClub, games: Iterable[ArchivedGame], by: User) -> Arrived:
    seasons = sorted(archived.seasons, key=lambda each: (each.timezone != "UTC", each.kind == Season.Kind.PEOPLE))
    zone = archived.timezone or (seasons[-1].timezone if seasons else "UTC")
    if zone not in zones():
        raise _invalid(f"{quoted(zone)} is no IANA time zone")
    if len(archived.house_rules) > limits.VARIANTS_AN_OWNER:
        raise _invalid(f"it has more than the {limits.VARIANTS_AN_OWNER:,} house rules that a club may have")
    club = clubs.found(archived.name, by=by, slug=archived.slug, zone=ZoneInfo(zone))
    unpacker = Unpacker(club, f"club.{archived.slug}", times_are_in_utc=archived.timezone is None)
    for rule in archived.house_rules:
        base = preset(next(iter(GAMES[rule.game].presets)))
        unpacker.variants[rule.slug] = create_variant(space=club, name=rule.name, based_on=base, options=rule.rules)
    own_slug = next((each.player for each in archived.members if each.username == by.username), None)
    for person in archived.roster:
        player = unpacker.player(person.who)
        for name in person.aliases:
            aliases.add(player, name=name, name_key=name_key(name))
        if person.who.slug == own_slug:
            club.memberships.update(player=player)
    unpacker.add_games(games)
    for season in archived.seasons:
        _add_season(season, unpacker, by)
    return Arrived(club, len(unpacker.tables), list(_notes(archived, club, by)))


def _add_season(archived: ArchivedSeason, unpacker: Unpacker, by: User) -> None:
    season = organising.create(
        club=unpacker.club,
        kind=archived.kind,
        by=by,
        variant=archived.variant and unpacker.variants[archived.variant],
        house_bots=[entry_called(name, VISITOR) for name in archived.house_bots if _is_installed(name)],
        **{name: getattr(archived, name) for name in SEASON_SETTINGS},
    )
    ended = {"ended_at": archived.ended_at, "ends_at": None} if archived.ended_at else {}
    Season.objects.of(unpacker.club).filter(pk=season.pk).update(
        created_at=archived.created_at, house_bots_score=archived.house_bots_score, **ended
    )
    for plan in archived.plans:
        game = season.planned_games.create(
            **{
                name: getattr(plan, name) for name in ("date", "sitting", "number", "game_id", "is_final", "planned_at")
            },
            variant=unpacker.variants[plan.variant],
            table_id=unpacker.tables.get(plan.table or 0),
        )
        PlannedSeat.objects.bulk_create(
            PlannedSeat(game=game, number=seat, player=unpacker.player(who)) for seat, who in enumerate(plan.players)
        )
    for number, round_ in enumerate(archived.rounds, 1):
        _add_round(season, number, round_, unpacker)


def _add_round(season: Season, number: int, archived: PlayedRound, unpacker: Unpacker) -> None:
    """One that was being played comes as cancelled."""
    status = Round.Status.CANCELLED if archived.status == Round.Status.RUNNING else archived.status
    times = {"started_at": archived.started_at, "ended_at": archived.ended_at or timezone.now()}
    tournament = _tournament(season, archived.sums, unpacker, times) if archived.sums else None
    round_ = season.rounds.create(number=number, status=status, reason=archived.reason, tournament=tournament)
    errors = rounds.errors_of_round(tournament) if tournament and status == Round.Status.FINISHED else None
    season.rounds.filter(pk=round_.pk).update(**times, errors=msgspec.to_builtins(errors))
    Placing.objects.bulk_create(Placing(round=round_, **_fields(each, unpacker)) for each in archived.placings)
    changes.note_rounds(Change.Type.ROUND_ENDED, [round_.pk], season)


def _tournament(season: Season, archived: Sums, unpacker: Unpacker, times: dict[str, datetime]) -> Tournament:
    """It has its standings and is rated. Its games cannot be played again without the seed and the bots."""
    tournament = Tournament.objects.create(
        **{name: getattr(archived, name) for name in ("name", "table_size", "games", "games_played", "field")},
        pairing=Setup.Pairing.BENCHMARK if archived.field else Setup.Pairing.LEAGUE,
        **times,
        space=season.club,
        variant=organising.variant_of(season),
        keep=Setup.Keep.TOTALS,
        status=Run.Status.FINISHED if archived.games_played == archived.games else Run.Status.CANCELLED,
        starts_at=times["started_at"],
        stage=1,
        seed=secrets.token_hex(16),
        sealed=True,
        games_removed=True,
    )
    Entrant.objects.bulk_create(
        Entrant(tournament=tournament, number=number, **_fields(each, unpacker))
        for number, each in enumerate(archived.entrants)
    )
    members = list(range(len(archived.entrants)))
    totals = Totals.from_json(archived.totals).to_json()
    tournament.groups.create(
        stage=1, number=1, members=members, table_size=archived.table_size, first_game=1, totals=totals
    )
    lifecycle.announce_the_end(tournament)
    return tournament


def _fields(entered: Entered, unpacker: Unpacker) -> dict[str, Any]:
    return structs.asdict(entered) | {"player": unpacker.player(entered.player)}


def _is_installed(name: str) -> bool:
    return installed_bot(*split_version(name)) is not None


def _notes(archived: ArchivedClub, club: Space, by: User) -> Iterator[str]:
    if club.slug != archived.slug:
        yield f"Another club has the slug {quoted(archived.slug)}, so this one has {club.slug!r}."
    if others := [quoted(each.username) for each in archived.members if each.username != by.username]:
        yield f"Accounts do not come along. Send the club's link to its members: {', '.join(others)}."
    for season in archived.seasons:
        if season.cron and not season.ended_at:
            yield f"Once the bots are entered again, give {quoted(season.name)} its cron line, {quoted(season.cron)}."
        if season.entries_close_at and season.entries_close_at < timezone.now() and not season.ended_at:
            yield f"The hand-in time of {quoted(season.name)} has passed. Move it, so that bots can be entered again."
        for name in season.house_bots:
            if not _is_installed(name):
                yield f"The house bot {quoted(name)} of {quoted(season.name)} is not installed here, and is left out."


def _decoded(text: bytes, kind: type[ShapeT], where: str) -> ShapeT:
    if len(text) > MOST_BYTES_AT_ONCE:
        raise _invalid(f"{where} is over {MOST_BYTES_AT_ONCE // MEBIBYTE} MiB")
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise _invalid(f"{where}: {error}") from None


def _invalid(reason: str) -> InvalidError:
    return InvalidError(f"nothing is imported, since {reason}", code="invalid")
