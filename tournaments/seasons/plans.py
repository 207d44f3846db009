"""Making an evening's seating plan, and discarding it."""

import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import permutations
from typing import Literal, cast

import numpy as np
from django.contrib.auth.models import User
from django.utils import timezone

from games.accounts import permissions
from games.activity import actions
from games.common.errors import ConflictError, InvalidError
from games.common.language import _, ngettext, translatable
from games.players import players as catalog
from games.players.models import Player
from games.rules.registry import GAMES, check_size, game_of
from games.rules.state import USUAL_TABLE_SIZE
from games.site.scopes import OPERATOR
from games.spaces import spaces
from games.tables import evenings
from games.variants.models import Variant
from games.variants.variants import hold, preset
from tournaments.scoring import seating_plans
from tournaments.seasons import organising, planned
from tournaments.seasons.evenings import Evenings
from tournaments.seasons.models import PlannedSeat, Season
from tournaments.seasons.planned import Fixture
from tournaments.seasons.results import Results

MOST_PEOPLE = 200
MOST_SITTINGS = 20
DEFAULT_SITTINGS = 3
# A meeting earlier the same evening counts for this many on other evenings.
_WEIGHT_OF_TONIGHT = 100


@dataclass(frozen=True, kw_only=True)
class PlanOptions:
    """`played` is how many sittings of an earlier plan for that date have been played on paper, and stay.

    `sittings` is the evening's number in all, with those that stay. With the `seating` of `standings`, only the next
    sitting is planned.
    """

    sittings: int | None = None
    table_size: int = USUAL_TABLE_SIZE
    variant: Variant | None = None
    played: int = 0
    seating: Literal["mixed", "standings"] = "mixed"
    date: "date | None" = None


def make(
    season: Season, *, by: User, players: Sequence[Player], options: PlanOptions, newcomers: Sequence[str] = ()
) -> date:
    """Plan an evening for those who have come, and give its date. `newcomers` are names for the roster.

    An earlier plan for that date is replaced, but for the sittings that have been played.
    """
    permissions.check_may_organise(by, season.club)
    club, day = season.club, options.date or evenings.tonight(season.club)
    variant = options.variant or season.variant or preset()
    named = {catalog.name_key(name): catalog.known_person(club, name) or name for name in newcomers}
    coming = list(dict.fromkeys([*players, *named.values()]))
    _check(season, day, coming, variant, options.table_size)
    sizes = seating_plans.table_sizes(len(coming), options.table_size, GAMES[variant.game].table_sizes[0])
    played = _played(season, day, at_least=options.played)
    kept, seed = _last_sitting(played), secrets.token_hex(8)
    index = {person.pk: number for number, person in enumerate(coming) if isinstance(person, Player)}
    dealers = (each.game.people[-1].pk for each in played if each.game.people)
    dealt = Counter(index[each] for each in dealers if each in index)
    if options.seating == "standings":
        sittings = kept + 1
        _check_sittings(sittings, kept)
        seated = seating_plans.by_standings(sizes, _best_first(season, index, len(coming), played), seed, dealt)
    else:
        sittings = options.sittings or offered_sittings(DEFAULT_SITTINGS, played=kept)
        _check_sittings(sittings, kept)
        met = _met_before(season, index, len(coming), tonight=played)
        # The search takes a moment, so no lock is held for it.
        seated = seating_plans.plan(sizes, sittings - kept, met, seed, dealt) if sittings > kept else []
    with spaces.changing(club):
        _check_has_no_final(organising.lock(season.pk))
        variant = hold(variant, for_use_in=club.pk)
        people = [catalog.person_called(club, each)[0] if isinstance(each, str) else each for each in coming]
        catalog.hold(people)
        # One more may have been opened during the search.
        last = _discard_unplayed(season, day, at_least=kept)
        for sitting, tables in zip(range(last + 1, sittings + 1), seated, strict=False):
            for number, table in enumerate(tables, 1):
                fields = {"sitting": sitting, "number": number, "variant": variant, "most_seats": options.table_size}
                add_game(season, day, [people[each] for each in table], **fields)
        actions.note(club, by, "plan", translatable("Planned the evening of {day}.", day=str(day)))
    return day


def add_game(season: Season, day: date, people: Sequence[Player], **fields: object) -> None:
    game_id = f"{day}-game-{secrets.token_hex(4)}"
    game = season.planned_games.create(date=day, game_id=game_id, planned_at=timezone.now(), **fields)
    PlannedSeat.objects.bulk_create(
        PlannedSeat(game=game, number=seat, player=each) for seat, each in enumerate(people)
    )


def discard(season: Season, day: date, *, by: User, played: int = 0) -> None:
    """The sittings that have been begun stay, and so do the first so many that were `played` on paper."""
    permissions.check_may_organise(by, season.club)
    with spaces.changing(season.club):
        _discard_unplayed(organising.lock(season.pk), day, at_least=played)
        actions.note(season.club_id, by, "discard_plan", translatable("Discarded the plan for {day}.", day=str(day)))


def sittings_played(season: Season, day: date) -> int:
    """As far as is known: up to the last with a game that is live, being scored, or has its result."""
    return _last_sitting(_played(season, day))


def offered_sittings(usual: int, *, played: int) -> int:
    """So that there is one left for those who have come."""
    return min(max(usual, played + 1), MOST_SITTINGS)


def _last_sitting(fixtures: Sequence[Fixture]) -> int:
    return max((each.game.sitting for each in fixtures), default=0)


def _played(season: Season, day: date, *, at_least: int = 0) -> list[Fixture]:
    fixtures = planned.of_season(season, day)
    last = max(at_least, _last_sitting([each for each in fixtures if each.table]))
    return [each for each in fixtures if each.game.sitting <= last]


def _discard_unplayed(season: Season, day: date, *, at_least: int = 0) -> int:
    """Gives the last sitting that is left."""
    last = _last_sitting(_played(season, day, at_least=at_least))
    season.planned_games.filter(date=day, sitting__gt=last).delete()
    return last


def check_day(season: Season, day: date) -> None:
    if not season.includes(day) or not organising.FIRST_DAY <= day <= organising.LAST_DAY:
        raise InvalidError(_("{day} is not within the season's dates.", day=day), code="outside_season", field="date")


def check_results_are_in(fixtures: Sequence[Fixture]) -> None:
    if missing := [each.game for each in fixtures if not each.is_finished]:
        reason = ngettext(
            "{count:,} game has no result yet: {game}, on {day}. Enter it, or discard what will not be played.",
            "{count:,} games have no result yet. The first is {game}, on {day}. Enter them, or discard what will not "
            "be played.",
            len(missing),
            game=str(missing[0]),
            day=missing[0].date,
        )
        raise ConflictError(reason, code="results_missing")


def _check_has_no_final(season: Season) -> None:
    if season.planned_games.filter(is_final=True).exists():
        raise ConflictError(
            _("The cut has been made. To play more qualifying games, discard the final."), code="cut_made"
        )


def _check(season: Season, day: date, people: Sequence[Player | str], variant: Variant, table_size: int) -> None:
    organising.check_has_plans(season)
    game = game_of(variant.rules)
    check_day(season, day)
    _check_has_no_final(season)
    if season.variant and variant.ruleset_id != season.variant.ruleset_id:
        reason = _("Only games by the rules of {variant} count in this season.", variant=season.variant.label)
        raise InvalidError(reason, code="invalid", field="variant")
    for person in people:
        if isinstance(person, Player) and person.space_id != season.club_id:
            raise InvalidError(
                _("{slug!r} is not on the club's roster.", slug=person.slug), code="not_on_roster", field="players"
            )
    if not game.table_sizes[0] <= len(people) <= MOST_PEOPLE:
        reason = _(
            "An evening takes {fewest} to {most} people, not {count}.",
            fewest=game.table_sizes[0],
            most=MOST_PEOPLE,
            count=len(people),
        )
        raise InvalidError(reason, code="entrant_count", field="players")
    check_size(variant.rules, table_size, field="table_size")


def _check_sittings(sittings: int, played: int) -> None:
    if sittings < played:
        reason = _("{played} sittings have been played, so the evening has at least that many.", played=played)
        raise InvalidError(reason, code="invalid", field="sittings")


def _best_first(season: Season, index: Mapping[int, int], count: int, played: Sequence[Fixture]) -> list[int]:
    """Those who have no results yet come last."""
    check_results_are_in(played)
    if not (table := Results(season, OPERATOR).qualifiers):
        reason = _("There are no standings to seat by yet. Mix the first sitting.")
        raise ConflictError(reason, code="no_standings", field="seating")
    ranked = [index[key] for each in table if (key := cast("int", each.total.key)) in index]
    return list(dict.fromkeys([*ranked, *range(count)]))


def _met_before(season: Season, index: Mapping[int, int], count: int, *, tonight: Sequence[Fixture]) -> np.ndarray:
    met = np.zeros((count, count), np.int64)
    earlier_tonight = [[person.pk for person in each.game.people] for each in tonight]
    for companies, weight in ((Evenings(season).companies(), 1), (earlier_tonight, _WEIGHT_OF_TONIGHT)):
        for company in companies:
            for pair in permutations([index[each] for each in company if each in index], 2):
                met[pair] += weight
    return met
