"""Playing a plan's games: live, with scorecards, or on paper."""

from collections.abc import Mapping, Sequence
from datetime import date

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.text import capfirst

from games.accounts import permissions
from games.common.errors import ConflictError, InvalidError
from games.common.language import _
from games.exports.scoresheets import Heading
from games.imports import saving
from games.imports.contents import Incoming
from games.imports.planning import ImportOptions, Plan, Target
from games.live import lobby
from games.players import players as catalog
from games.players.models import Entry
from games.records.mistakes import RecordError
from games.records.parsing import parse_record
from games.records.reading import NamedRules, Reading, Warnings
from games.records.replaying import replay
from games.scorecards import scoring
from games.spaces import spaces
from games.tables import evenings, removing
from games.variants.variants import hold
from tournaments.seasons import organising, planned
from tournaments.seasons.models import Season
from tournaments.seasons.planned import Fixture

# The tables of a sitting begin at once, and people need a while to find theirs.
DEFAULT_MOVE_SECONDS = 300


@transaction.atomic
def open_live(season: Season, day: date, *, by: User, sitting: int, move_seconds: int = DEFAULT_MOVE_SECONDS) -> None:
    """Open a live table for each of the sitting's games that has not been begun."""
    permissions.check_may_organise(by, season.club)
    club = spaces.lock(season.club)
    fixtures = of_sitting(organising.lock(season.pk), day, sitting)
    if day != evenings.tonight(club):
        reason = _("A live game counts for the day on which it is played, and this plan is for {day}.", day=day)
        raise ConflictError(reason, code="not_tonight")
    # All at once and in the usual order, variants before players, or this could deadlock with a merge.
    hold(fixtures[0].game.variant)
    catalog.hold(person for each in fixtures for person in each.game.people)
    for game in (each.game for each in fixtures if each.table is None):
        game.table = lobby.open_table(
            by=by, club=club, variant=game.variant, seats=list(map(Entry, game.people)), move_seconds=move_seconds,
            title=str(game), paced=True,
        )  # fmt: skip
        game.save(update_fields=["table"])


def open_scorecards(season: Season, day: date, *, by: User, sitting: int) -> None:
    """Open a scorecard for each of the sitting's games that has not been begun."""
    permissions.check_may_organise(by, season.club)
    with spaces.changing(season.club):
        fixtures = of_sitting(organising.lock(season.pk), day, sitting)
        played_at = None if day == evenings.tonight(season.club) else str(day)
        for game in (each.game for each in fixtures if each.table is None):
            scoring.open_card(
                game.people, by=by, club=season.club, variant=game.variant, title=str(game), record_id=game.game_id,
                played_at=played_at,
            )  # fmt: skip


def take_back_scorecards(season: Season, day: date, *, by: User, sitting: int) -> None:
    """Remove those that have no deal yet, so that the sitting can be planned anew."""
    permissions.check_may_organise(by, season.club)
    with spaces.changing(season.club):
        for fixture in of_sitting(season, day, sitting):
            if fixture.table and fixture.is_blank:
                removing.remove(fixture.table, by=by)


def enter_result(fixture: Fixture, result: Mapping[str, Mapping[str, int]], *, by: User, version: str) -> Plan:
    """As a scoresheet of this one game would. `result` is as in a record.

    What is stored of it is corrected, if that is still in this `version`.
    """
    game, table = fixture
    permissions.check_may_organise(by, club := game.season.club)
    if table is None:
        heading, rules = {"id": game.game_id, "title": str(game), "played_at": str(game.date)}, game.variant.rules
        label, options = game.variant.slug, ImportOptions(answers={0: "new"}, names_are_exact=True, asks=True)
    else:
        permissions.check_may_correct(by, table)
        heading = {"id": table.record_id, "title": table.title, "played_at": table.played_at}
        heading |= {"source": table.source, "source_url": table.heading.source_url, "notes": table.notes}
        rules, label = table.ruleset.rules(table.stake), table.variant_label
        options = ImportOptions(answers={1: table.pk}, if_match=[version], names_are_exact=True)
    record = {name: text for name, text in heading.items() if text} | {
        "variant": label or game.variant.slug,
        "players": list(result["places"]),
        "result": result,
    }
    reading = Reading(lambda name: NamedRules(name, rules))
    try:
        incoming = Incoming.of(replay(parse_record(record, reading)), number=1, line=None)
        return saving.carry_out([incoming], Target(club, by), options, Warnings())
    except RecordError as error:
        reasons = (f"{capfirst(each.reason).rstrip('.')}." for each in error.mistakes)
        raise InvalidError(" ".join(reasons), code=error.mistakes[0].code) from None


def of_sitting(season: Season, day: date, sitting: int) -> list[Fixture]:
    if not (fixtures := [each for each in planned.of_season(season, day) if each.game.sitting == sitting]):
        reason = _("This evening's plan has no sitting {sitting}.", sitting=sitting)
        raise InvalidError(reason, code="does_not_exist", field="sitting")
    return fixtures


def headings(fixtures: Sequence[Fixture]) -> list[Heading]:
    """What the scoresheets are filled in with. A game that is played live, or has a scorecard, needs none."""
    return [
        Heading(str(game), game.date, game.variant, game.game_id, [person.name for person in game.people])
        for game in (each.game for each in fixtures if not (each.is_live or each.has_a_scorecard))
    ]
