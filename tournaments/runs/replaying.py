"""One game of a tournament, stored or played again. Of a sealed one, an entrant sees only a few of their own."""

from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.core.cache import cache

from games.bots.names import bot_name
from games.common.errors import ConflictError, ForbiddenError, GoneError
from games.common.language import ENGLISH, _, pgettext, spoken
from games.exports.exports import record_of_table
from games.players.models import Fault
from games.records.record import LONGEST, Heading
from games.records.writing import as_json, record_of
from games.rules.events import Event
from games.rules.visibility import Transcript
from games.site.scopes import Reader
from games.tables import codec
from games.tables.finding import transcript_of
from games.tables.models import Table
from games.tables.seating import Naming, copies, names_at, names_together
from tournaments.runs.models import Entrant, Setup, Tournament
from tournaments.runs.playing import Lineup
from tournaments.scoring.pairing import CHECKSUM_DIGITS, Fixture, checksum

_KEPT_SECONDS = 120
# Few enough that the showdowns in them say little of how a rival plays.
GAMES_TO_WATCH = 10


def stored_table(tournament: Tournament, number: int) -> Table:
    table = Table.objects.unscoped().filter(tournament_id=tournament.pk, tournament_game=number).first()
    if table is None and tournament.games_removed:
        raise GoneError(_("This run's games are removed: its schedule keeps only the latest."), code="games_removed")
    if table is None:
        raise _not_played(number)
    return table


def record_of_game(tournament: Tournament, number: int) -> dict[str, Any]:
    """Raises a refusal if the game cannot be given exactly as it was played."""
    if tournament.keep == Setup.Keep.GAMES:
        if (record := record_of_table(stored_table(tournament, number).pk)) is None:
            raise _not_played(number)
        return record
    fixture, events = _played_again(tournament, number)
    names = _names(tournament, fixture.seating)
    with spoken(ENGLISH):
        title = title_of_game(tournament, number)[: LONGEST["title"]]
    heading = Heading(variant=tournament.variant.slug, id=f"{tournament.seed_hash[:24]}-{number}", title=title)
    return as_json(record_of(events, names, heading))


def title_of_game(tournament: Tournament, number: int) -> str:
    return pgettext("a title", "Game {number:,} of {tournament}", number=number, tournament=tournament.title)


def transcript_of_game(tournament: Tournament, number: int) -> tuple[Transcript, list[str]]:
    """With the names at its table."""
    if tournament.keep == Setup.Keep.GAMES:
        table = stored_table(tournament, number)
        return transcript_of(table, AnonymousUser()), names_at(table.pk)
    # A replay page asks for the same game at every step.
    if (game := cache.get(key := f"game/{tournament.seed_hash}/{number}")) is None:
        fixture, events = _played_again(tournament, number)
        cache.set(key, game := (fixture.seating, codec.encode(events)), _KEPT_SECONDS)
    seating, encoded = game
    return Transcript(codec.decode(encoded)), _names(tournament, seating)


def _names(tournament: Tournament, seating: Sequence[int]) -> list[str]:
    entrants = list(tournament.entrants.select_related("player"))
    seated = [entrants[each].entry for each in seating]
    # In a benchmark one house bot fills many seats.
    numbers = copies(seated) if tournament.field else [entrants[each].copy for each in seating]
    return names_together(list(map(Naming.of, seated, numbers)))


def _played_again(tournament: Tournament, number: int) -> tuple[Fixture, Sequence[Event]]:
    """The whole block is played, since the checksum is of that."""
    group = tournament.groups.filter(first_game__lte=number).order_by("first_game").last()
    batch = tournament.checksums.filter(first_game__lte=number).order_by("first_game").last()
    if group is None or batch is None or batch.first_game < group.first_game:
        raise _not_played(number)
    league = group.league(tournament)
    block = league.block_of(number)
    start = (block - league.block_of(batch.first_game)) * CHECKSUM_DIGITS
    if not (expected := batch.digits[start : start + CHECKSUM_DIGITS]):
        raise _not_played(number)

    fixtures = {fixture.number: fixture for fixture in league.fixtures(block)}
    kept = {
        game.number: codec.decode(game.events, game.format)
        for game in tournament.faulty_games.filter(number__in=fixtures)
    }
    if number in kept:
        return fixtures[number], kept[number]
    lineup = Lineup(tournament, fixtures[number].seating, again=True)
    games = {
        each: kept.get(each) or fixture.play(lineup.rules, lineup.bots).events for each, fixture in fixtures.items()
    }
    if checksum(games.values()) != expected:
        reason = _(
            "Game {number:,} cannot be played again: one of its bots does not play as it did, though its version "
            "is the same.",
            number=number,
        )
        if not tournament.fuel and any(bot.remembers for bot in lineup.bots.values()):
            reason += " " + _("It was played when a script was run anew for each move. The results still stand.")
        raise ConflictError(reason, code="not_repeatable")
    return fixtures[number], games[number]


def _not_played(number: int) -> ConflictError:
    return ConflictError(_("Game {number:,} has not been played.", number=number), code="not_played")


class OwnGame(NamedTuple):
    number: int
    seat: int


class Watched(NamedTuple):
    """`seat` is the only one that the reader may watch as, or None if the game is public."""

    transcript: Transcript
    names: Sequence[str]
    seat: int | None

    @property
    def shown_names(self) -> list[str]:
        return list(map(bot_name, self.names))

    def viewpoint(self, asked: int | None) -> int | None:
        if self.seat is not None and asked not in (None, self.seat):
            reason = _("You may watch this game only from your own seat, {seat}.", seat=self.seat)
            raise ForbiddenError(reason, code="hidden_cards", field="seat")
        return asked if self.seat is None else self.seat


def own_games(tournament: Tournament, reader: Reader) -> list[OwnGame]:
    """One game from each of the entrant's first blocks, since a block's other games would show the rivals' cards.

    Where a fault has opened a game of the block, it is that one.
    """
    entrant, group = _entrant_of(tournament, reader), tournament.groups.first()
    if entrant is None or group is None:
        return []
    league, size = group.league(tournament), group.table_size
    blocks = (list(league.fixtures(block)) for block in range(tournament.games // size))
    own = islice((games for games in blocks if entrant.number in games[0].seating), GAMES_TO_WATCH)
    faulty = _with_faults(tournament, entrant)
    chosen = (
        next((game for game in games if game.number in faulty), games[index % size]) for index, games in enumerate(own)
    )
    return [OwnGame(game.number, game.seating.index(entrant.number)) for game in chosen]


def watch(tournament: Tournament, number: int, reader: Reader) -> Watched:
    seat = _own_seat(tournament, number, reader) if is_sealed_for(reader, tournament) else None
    return Watched(*transcript_of_game(tournament, number), seat)


def is_sealed_for(reader: Reader, tournament: Tournament) -> bool:
    """A club that opens its games can open those of its members' private bots only to its members."""
    if tournament.sealed:
        return True
    is_from_outside = tournament.club is not None and not reader.is_inside(tournament.space_id)
    return is_from_outside and tournament.entrants.filter(player__private=True).exists()


def check_is_open(tournament: Tournament, reader: Reader) -> None:
    if is_sealed_for(reader, tournament):
        raise _sealed()


def _own_seat(tournament: Tournament, number: int, reader: Reader) -> int:
    entrant, group = _entrant_of(tournament, reader), tournament.groups.first()
    # Until the end, the faults that are kept come and go.
    if entrant is None or group is None or not tournament.has_ended:
        raise _sealed()
    if number not in {*_with_faults(tournament, entrant), *dict(own_games(tournament, reader))}:
        raise _sealed()
    league = group.league(tournament)
    fixture = next(each for each in league.fixtures(league.block_of(number)) if each.number == number)
    return fixture.seating.index(entrant.number)


def _with_faults(tournament: Tournament, entrant: Entrant) -> set[int | None]:
    faults = Fault.objects.filter(player=entrant.player_id, tournament_id=tournament.pk)
    return set(faults.values_list("tournament_game", flat=True))


def _entrant_of(tournament: Tournament, reader: Reader) -> Entrant | None:
    return None if reader.own_space is None else tournament.entrants.filter(player__space=reader.own_space).first()


def _sealed() -> ForbiddenError:
    return ForbiddenError(
        _(
            "This is a round of a season, and its games are secret. When it has ended, an entrant may watch the games "
            "that it lists for them, and those that their bot's faults link to."
        ),
        code="sealed",
    )
