"""A season's rounds and its table, in the same shapes for bots and for people."""

import datetime
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, cast

import msgspec
from django.contrib.auth.models import AnonymousUser
from msgspec import UNSET, Struct, UnsetType

from games.accounts import permissions
from games.clubs.models import Membership
from games.common.intervals import Interval, rounded
from games.common.language import _, gettext_noop, ngettext
from games.common.times import Instant
from games.site import roles
from games.site.db.alphabet import Alphabetical
from games.site.scopes import Reader
from games.tables.seating import Naming, names_together
from tournaments.scoring import championships
from tournaments.scoring.points import Name, Played, Score, Total, points_for, standings_of
from tournaments.scoring.totals import ranks_of
from tournaments.scoring.uncertainty import Certainty, Errors, RoundNets, certainties
from tournaments.seasons import organising
from tournaments.seasons.evenings import Evenings
from tournaments.seasons.models import Placing, Round, Season

_AT_THE_CUT = {
    "net": gettext_noop("{name} took the last place in the final before {other} on net."),
    "wins": gettext_noop("{name} took the last place in the final before {other} on wins."),
    "places": gettext_noop("{name} took the last place in the final before {other} on mean place."),
    "lot": gettext_noop("{name} took the last place in the final before {other} by lot."),
}


class SeasonStanding(Struct):
    """A member's row follows them from bot to bot, and shows the last. A person's `owner` is their linked member,
    which only members are told.

    `rounds` counts those played, and `by_round` has the points of each, by its `number`. Those that `best_of` leaves
    out are `dropped`. `games`, `wins` and `mean_net`, which is in stakes, are over all of them.

    In a championship those figures are of the qualifying games. A `finalist` has made the cut, and `final_place` is
    their place in the final.

    For bots, `ci95` is the 95% interval of `mean_net`, and `rank_range` the best and worst rank that the bot could
    have, with the same confidence. A `provisional` row has too few games for either to be trusted. A house bot is a
    `yardstick`, with no rank and no points. `version` is the one that last played, and `faults` are its own.
    Organisers also get each member's `full_name` and `reference`.
    """

    rank: int | None
    player: str
    name: str
    owner: str | None
    points: float
    rounds: int
    games: int
    wins: int
    mean_net: float | None
    dropped: int
    by_round: dict[str, float | None]
    finalist: bool | UnsetType = UNSET
    final_place: int | UnsetType | None = UNSET
    ci95: Interval | UnsetType | None = UNSET
    rank_range: tuple[int, int] | UnsetType | None = UNSET
    provisional: bool | UnsetType = UNSET
    yardstick: bool | UnsetType = UNSET
    version: int | UnsetType | None = UNSET
    faults: int | UnsetType = UNSET
    full_name: str | UnsetType | None = UNSET
    reference: str | UnsetType | None = UNSET


class SeasonStandings(Struct):
    """`notes` names the club's games that are not counted, and says how a championship is decided."""

    results: list[SeasonStanding]
    notes: list[str]


class RoundResult(Struct):
    """`net` is in stakes. A bot has the `version` that the round pinned, and the `faults` that it had.

    The fields from `ci95` on are for bots, and as in the season's standings.
    """

    rank: int | None
    player: str
    name: str
    owner: str | None
    points: float
    games: int
    wins: int
    net: float | None
    mean_net: float | None
    version: int | None = None
    faults: int | None = None
    ci95: Interval | UnsetType | None = UNSET
    rank_range: tuple[int, int] | UnsetType | None = UNSET
    provisional: bool | UnsetType = UNSET
    yardstick: bool | UnsetType = UNSET


class LeftOut(Struct):
    player: str
    owner: str | None
    reason: str


class RoundInfo(Struct, kw_only=True):
    """An evening has its date as its `id`. `number` counts a season's rounds from 1.

    `status` is `running`, `finished`, `skipped`, `cancelled` or `failed`, and for an evening `planned` or `finished`.
    Only a finished round gives points. `reason` says why one was skipped or failed.
    """

    id: str
    season: str
    number: int
    date: datetime.date
    status: str
    reason: str | None = None
    tournament: str | None = None
    started_at: Instant | None = None
    ended_at: Instant | None = None
    results: list[RoundResult] = []
    left_out: list[LeftOut] = []

    @property
    def entrants(self) -> int:
        return sum(row.rank is not None for row in self.results)


class _Round(NamedTuple):
    info: RoundInfo
    scores: Sequence[Score]
    # For bots. `results` has those of the scores and the yardsticks, by their keys.
    yardsticks: Sequence[Score] = ()
    results: Mapping[Hashable, RoundResult] = {}
    nets: RoundNets | None = None


class Results:
    """Reads the season once."""

    def __init__(
        self, season: Season, reader: Reader, user: roles.Caller | None = None, *, only: int | None = None
    ) -> None:
        """With the `user` who reads, an organiser is told the members' real names.

        `only` is the number of one round of bots, which is then all that counts.
        """
        self.season, self._reader, self._user, self._only = season, reader, user or AnonymousUser(), only

    @cached_property
    def evenings(self) -> Evenings:
        return Evenings(self.season, names_members=self._reader.is_inside(self.season.club_id))

    @property
    def rounds(self) -> list[RoundInfo]:
        """The first first."""
        return [each.info for each in self._played]

    @cached_property
    def scored(self) -> list[RoundInfo]:
        """The rounds that gave points, by the index that the table knows them by."""
        return [each.info for each in self._played if each.scores]

    @cached_property
    def table(self) -> list[tuple[int, Total]]:
        if not self.season.is_a_championship:
            return self._by_points
        # Somebody may have been let into the final who played no qualifying game.
        known, final = {each.total.key for each in self.qualifiers}, self._places_in_the_final
        others = [Total(key, self.evenings.names[key], None) for key in final.keys() - known]
        everybody = [*self.qualifiers, *championships.qualifiers(others, {}, seed="")]
        return championships.standings_of(everybody, self._finalists, final)

    @cached_property
    def qualifiers(self) -> list[championships.Qualifier]:
        """For a season of people: the best first, with no two level."""
        totals, seed = [total for _rank, total in self._by_points], self.season.created_at.isoformat()
        return championships.qualifiers(totals, cast("dict[Any, Fraction]", self.evenings.mean_places()), seed=seed)

    @property
    def is_decided(self) -> bool:
        """Whether a championship's final has been played."""
        return bool(self._places_in_the_final)

    def standings(self) -> SeasonStandings:
        if self.season.is_of_bots:
            return SeasonStandings(self._standings_of_bots(), self._notes_on_marks())
        return SeasonStandings([self._standing(*row) for row in self.table], self._notes())

    def _standings_of_bots(self) -> list[SeasonStanding]:
        played = [each for each in self._played if each.results]
        rows = {total.key: self._standing(rank, total) for rank, total in self.table}
        yardsticks = [total for _rank, total in standings_of((each.yardsticks for each in played), [0], None)]
        for total in sorted(yardsticks, key=lambda total: -(total.played.mean_net or 0)):
            rows[total.key] = row = self._standing(None, total)
            row.by_round = dict.fromkeys(row.by_round)
        nets = [each.nets for each in played if each.nets]
        found = certainties(nets, {total.key: rank for rank, total in self.table}) if len(nets) == len(played) else {}
        members = self._members()
        for key, row in rows.items():
            own = [each.results[key] for each in played if key in each.results]
            graded = [each for each in own if (each.player, each.version) == (own[-1].player, own[-1].version)]
            row.version, row.faults = own[-1].version, sum(result.faults or 0 for result in graded)
            _add_certainty(row, found.get(key))
            if members is not None:
                row.full_name, row.reference = members.get(key, (None, None))
        return list(rows.values())

    def _notes_on_marks(self) -> list[str]:
        if not (self.season.is_a_benchmark and permissions.may_organise(self._user, self.season.club)):
            return []
        rounds = [{(row.player, row.version) for row in each.results} for each in self.scored]
        if all(each == rounds[0] for each in rounds):
            return []
        return [
            _(
                "This table adds up rounds with different entries or versions, so the same code may have different "
                "points. To mark what was handed in, use the last round’s own table."
            )
        ]

    def absent(self) -> list[SeasonStanding]:
        """For an organiser's file of marks: an empty row for each member who has no result, and does not organise."""
        if not (self.season.is_of_bots and permissions.may_organise(self._user, self.season.club)):
            return []
        members = self.season.club.memberships.exclude(role=Membership.Role.ORGANISER)
        rows = members.exclude(user__space__in=[total.key for _rank, total in self.table if type(total.key) is int])
        return [
            SeasonStanding(
                None, "", "", owner, 0, 0, 0, 0, None, 0, {}, full_name=name or None, reference=reference or None
            )
            for owner, name, reference in rows.order_by(Alphabetical("full_name"), "pk").values_list(
                "user__username", "full_name", "reference"
            )
        ]

    def _members(self) -> dict[Hashable, tuple[str | None, str | None]] | None:
        """By their spaces, their real names and references. None unless the reader is an organiser."""
        if not permissions.may_organise(self._user, self.season.club):
            return None
        rows = self.season.club.memberships.values_list("user__space", "full_name", "reference")
        return {space: (name or None, reference or None) for space, name, reference in rows}

    @cached_property
    def _by_points(self) -> list[tuple[int, Total]]:
        scored = (each.scores for each in self._played if each.scores)
        return standings_of(scored, self.season.points, self.season.best_of)

    @cached_property
    def _places_in_the_final(self) -> dict[Any, tuple[int, int]]:
        return {key: place for key, place in self.evenings.places_in_the_final().items() if key in self.evenings.names}

    @cached_property
    def _finalists(self) -> set[Hashable]:
        final = self.evenings.final
        return set(self._places_in_the_final or ([each.pk for each in final.game.people] if final else ()))

    @cached_property
    def _played(self) -> list[_Round]:
        return self._of_bots() if self.season.is_of_bots else self._of_people()

    def _of_bots(self) -> list[_Round]:
        rounds = list(self.season.rounds.filter(**{"number": self._only} if self._only else {}).order_by("number"))
        placings: defaultdict[int, list[Placing]] = defaultdict(list)
        for placing in Placing.objects.filter(round__in=rounds).prefetch_related("player__space").order_by("pk"):
            placings[placing.round_id].append(placing)
        return [_round_of_bots(self.season, each, placings[each.pk]) for each in rounds]

    def _of_people(self) -> list[_Round]:
        scores, final = self.evenings.scores(), self.evenings.final
        planned = filter(self.season.includes, self.season.planned_games.values_list("date", flat=True).distinct())
        played = []
        for number, day in enumerate(sorted({*scores, *planned}), 1):
            own = scores.get(day, [])
            is_decided = final is not None and final.game.date == day and final.is_finished
            status = "finished" if own or is_decided else "planned"
            info = RoundInfo(
                id=str(day),
                season=str(self.season.pk),
                number=number,
                date=day,
                status=status,
                results=_results(self.season, own),
            )
            played.append(_Round(info, own))
        return played

    def _standing(self, rank: int | None, total: Total) -> SeasonStanding:
        points = {index: rounded(each) for index, each in total.by_round.items()}
        row = SeasonStanding(
            rank,
            *total.who,
            points=rounded(total.points),
            rounds=len(points),
            games=total.played.games,
            wins=total.played.wins,
            mean_net=total.played.mean_net,
            dropped=len(points) - len(total.counted()),
            by_round={str(each.number): points.get(index) for index, each in enumerate(self.scored)},
        )
        if self.season.is_a_championship:
            row.finalist = total.key in self._finalists
            row.final_place = next(iter(self._places_in_the_final.get(total.key, ())), None)
        return row

    def _notes(self) -> list[str]:
        counts = self.evenings.uncounted()
        notes = (
            ngettext(
                "{count:,} game with no day is not counted.",
                "{count:,} games with no day are not counted.",
                counts.without_a_day,
            ),
            ngettext(
                "{count:,} game that did not finish is not counted.",
                "{count:,} games that did not finish are not counted.",
                counts.unfinished,
            ),
            ngettext(
                "{count:,} game by other rules than the season's is not counted.",
                "{count:,} games by other rules than the season's are not counted.",
                counts.of_other_rules,
            ),
        )
        own = self._how_it_is_decided() if self.season.is_a_championship else []
        return [*own, *(note for note, count in zip(notes, counts, strict=True) if count)]

    def _how_it_is_decided(self) -> list[str]:
        rule = _(
            "The best {count} go to the final, which decides their places. Between equal points come first the "
            "higher net, then more wins, then the better mean place, and last a lot.",
            count=self.season.final_size,
        )
        inside = [index for index, each in enumerate(self.qualifiers) if each.total.key in self._finalists]
        if len(pair := self.qualifiers[inside[-1] : inside[-1] + 2] if inside else []) < 2:
            return [rule]
        names = {"name": pair[0].total.who.name, "other": pair[1].total.who.name}
        tie_break = _AT_THE_CUT.get(championships.deciding(*pair))
        return [rule, _(tie_break, **names)] if tie_break else [rule]


def round_of_bots(round_: Round) -> RoundInfo:
    placings = list(round_.placings.select_related("player__space").order_by("pk"))
    return _round_of_bots(round_.season, round_, placings).info


def _round_of_bots(season: Season, round_: Round, placings: Sequence[Placing]) -> _Round:
    stake = organising.variant_of(season).rules.stake
    # The round may have finished after it was read, and before its placings were.
    played = [each for each in placings if each.rank and round_.status == Round.Status.FINISHED]
    names = names_together([Naming.of(each.entry, each.copy) for each in played])
    placed = {
        Score(
            (each.entry, each.copy) if each.player.is_built_in else each.player.space_id,
            Name(each.player.slug, name, each.player.owner),
            each.rank or 0,
            Played(each.games, each.wins, Fraction(each.net, stake), each.games),
        ): each
        for each, name in zip(played, names, strict=True)
    }
    best_first = sorted(placed, key=lambda score: score.rank)
    yardsticks = [each for each in best_first if placed[each].player.is_built_in and not season.house_bots_score]
    entered = [each for each in best_first if each not in yardsticks]
    ranks = ranks_of([-each.rank for each in entered])
    scores = [each._replace(rank=rank) for each, rank in zip(entered, ranks, strict=True)]

    nets = None
    if placed and round_.errors:
        keys, games = [each.key for each in placed], [each.played.games for each in placed]
        nets = RoundNets(
            keys, games, [float(each.played.net) for each in placed], msgspec.convert(round_.errors, Errors)
        )
    found = certainties([nets], {each.key: each.rank for each in scores}) if nets else {}
    results = [*_results(season, scores), *(_result(each, None, 0) for each in yardsticks)]
    by_key = {score.key: result for score, result in zip([*entered, *yardsticks], results, strict=True)}
    for score, placing in placed.items():
        result = by_key[score.key]
        result.version, result.faults = placing.version, placing.faults
        _add_certainty(result, found.get(score.key))
    info = RoundInfo(
        id=str(round_.pk),
        season=str(season.pk),
        number=round_.number,
        date=round_.started_at.astimezone(season.zone).date(),
        status=round_.status,
        reason=str(round_.reason) or None,
        tournament=str(round_.tournament_id) if round_.tournament_id else None,
        started_at=round_.started_at,
        ended_at=round_.ended_at,
        results=results,
        left_out=[
            LeftOut(each.player.slug, each.player.owner, str(each.left_out)) for each in placings if each.left_out
        ],
    )
    return _Round(info, scores, yardsticks, by_key, nets)


def _add_certainty(row: RoundResult | SeasonStanding, certainty: Certainty | None) -> None:
    row.yardstick = row.rank is None
    row.ci95, row.provisional, row.rank_range = certainty or (None, True, None)


def _results(season: Season, scores: Sequence[Score]) -> list[RoundResult]:
    points = points_for([each.rank for each in scores], season.points)
    return [_result(score, score.rank, own) for score, own in zip(scores, points, strict=True)]


def _result(score: Score, rank: int | None, points: Fraction | int) -> RoundResult:
    return RoundResult(
        rank,
        *score.who,
        points=rounded(points),
        games=score.played.games,
        wins=score.played.wins,
        net=rounded(score.played.net) if score.played.games_with_net else None,
        mean_net=score.played.mean_net,
    )
