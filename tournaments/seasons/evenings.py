"""The evenings of a season of people. They are read from the club's games, so a correction shows at once."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from games.common.alphabet import alphabetical
from games.common.edtf import names_a_day
from games.players.models import Player
from games.tables import evenings
from games.tables.models import Seat, Table
from tournaments.scoring.points import Name, Played, Score
from tournaments.scoring.totals import add_row, ranks_of
from tournaments.seasons import planned
from tournaments.seasons.models import Season
from tournaments.seasons.planned import Fixture


class Uncounted(NamedTuple):
    """Games of the club's that might have been expected in the table."""

    without_a_day: int
    unfinished: int
    of_other_rules: int


class _Game(NamedTuple):
    played_at: str
    status: str
    ruleset_id: int
    stake: int
    size: int
    winner_seat: int | None


class _Sat(NamedTuple):
    table_id: int
    player_id: int
    number: int
    net: int | None
    place: int


class Evenings:
    def __init__(self, season: Season, *, names_members: bool = False) -> None:
        self.season, self._names_members = season, names_members
        self.final: Fixture | None = None
        # By table: the evening of each of the season's games.
        self._days: dict[int, date]
        if season.is_a_championship:
            fixtures = planned.of_season(season)
            self.final = next((each for each in fixtures if each.game.is_final), None)
            self._days = {each.table.pk: each.game.date for each in fixtures if each.table}
            self._tables = Table.objects.unscoped().filter(pk__in=list(self._days))
        else:
            period, left_out = (season.club_id, season.starts_on, season.ends_on), planned.kept_out_of(season)
            self._days = {key: day for key, day in evenings.by_table(*period).items() if key not in left_out}
            self._tables = evenings.around(*period)

    def scores(self) -> dict[date, list[Score]]:
        """By evening, the earliest first. Guests and bots at a live table are not ranked, and nor is a final."""
        # By evening, player and stake, with the nets still in counters.
        counted: dict[tuple[date, int, int], Played] = {}
        # In games with no nets: twice the places by which each came before the middle of the table.
        leads: defaultdict[date, Counter[int]] = defaultdict(Counter)
        for seat in self._qualifying:
            game, day, has_net = self._games[seat.table_id], self._days[seat.table_id], seat.net is not None
            won = seat.number == game.winner_seat
            add_row(counted, (day, seat.player_id, game.stake), Played(1, int(won), seat.net or 0, int(has_net)))
            leads[day][seat.player_id] += 0 if has_net else game.size + 1 - 2 * seat.place
        sums: defaultdict[date, dict[int, Played]] = defaultdict(dict)
        for (day, player_id, stake), played in counted.items():
            add_row(sums[day], player_id, played._replace(net=Fraction(played.net, stake)))
        return {day: _ranked(sums[day], leads[day], self.names) for day in sorted(sums)}

    def mean_places(self) -> dict[int, Fraction]:
        """By player, from 0 for always first to 1 for always last, so that tables of any size compare."""
        shares: defaultdict[int, list[Fraction]] = defaultdict(list)
        for seat in self._qualifying:
            shares[seat.player_id].append(Fraction(seat.place - 1, self._games[seat.table_id].size - 1))
        return {player_id: sum(own, Fraction()) / len(own) for player_id, own in shares.items()}

    def places_in_the_final(self) -> dict[int, tuple[int, int]]:
        """By player, the place and the net. It is empty until the final has been played."""
        return {each.player_id: (each.place, each.net or 0) for each in self._seats if each.table_id == self._final_id}

    def tables_on(self, day: date) -> QuerySet[Table]:
        """Whether or not they are finished."""
        return Table.objects.unscoped().filter(pk__in=[key for key, its_day in self._days.items() if its_day == day])

    def companies(self) -> Iterable[list[int]]:
        """The people of each game that counts."""
        people: defaultdict[int, list[int]] = defaultdict(list)
        for seat in self._seats:
            people[seat.table_id].append(seat.player_id)
        return people.values()

    def uncounted(self) -> Uncounted:
        own = [game for key, game in self._games.items() if key in self._days]
        unfinished = sum(game.status == Table.Status.UNFINISHED for game in own)
        of_other_rules = sum(game.status == Table.Status.FINISHED and not self._counts(game) for game in own)
        if self.season.is_a_championship:
            return Uncounted(0, unfinished, of_other_rules)
        undated = Table.objects.of(self.season.club_id).filter(played_from=None).count()
        unsure = sum(not names_a_day(game.played_at) for game in self._games.values())
        return Uncounted(undated + unsure, unfinished, of_other_rules)

    @cached_property
    def names(self) -> dict[int, Name]:
        people = Player.objects.unscoped().filter(pk__in={seat.player_id for seat in self._seats})
        rows = people.values_list("pk", "slug", "name", "membership__user__username")
        return {key: Name(slug, name, member if self._names_members else None) for key, slug, name, member in rows}

    @cached_property
    def _games(self) -> dict[int, _Game]:
        return {key: _Game(*row) for key, *row in self._tables.values_list("pk", *_Game._fields)}

    @cached_property
    def _seats(self) -> list[_Sat]:
        """Those of the club's people in the games that count."""
        counted = {key for key, game in self._games.items() if key in self._days and self._counts(game)}
        # With a join, SQLite would start from the roster and read every game that its people have ever played.
        on_the_roster = Player.objects.unscoped().filter(pk=OuterRef("player"), space=self.season.club_id)
        seats = Seat.objects.unscoped().filter(Exists(on_the_roster), table__in=self._tables, place__isnull=False)
        return [each for each in map(_Sat._make, seats.values_list(*_Sat._fields)) if each.table_id in counted]

    @property
    def _qualifying(self) -> list[_Sat]:
        final_id = self._final_id
        return [each for each in self._seats if each.table_id != final_id]

    @property
    def _final_id(self) -> int | None:
        return self.final.table.pk if self.final and self.final.table else None

    def _counts(self, game: _Game) -> bool:
        variant = self.season.variant
        return game.status == Table.Status.FINISHED and (variant is None or game.ruleset_id == variant.ruleset_id)


def _ranked(evening: dict[int, Played], leads: Counter[int], names: dict[int, Name]) -> list[Score]:
    # Somebody may have been merged away between the two queries.
    present = [player_id for player_id in evening if player_id in names]
    ranks = ranks_of([(evening[each].net, leads[each]) for each in present])
    scores = [Score(each, names[each], rank, evening[each]) for each, rank in zip(present, ranks, strict=True)]
    return sorted(scores, key=lambda score: (score.rank, alphabetical(score.who.name)))
