"""The one thing that a visitor can do next in a season. Each step has a template in `seasons/steps/`."""

from typing import Any, NamedTuple

from django.contrib.auth.models import User

from games.accounts import permissions
from games.live import lobby
from games.site import roles
from games.tables import evenings
from tournaments.seasons import deadlines, entries
from tournaments.seasons.forms import EntryForm
from tournaments.seasons.models import Round, Season
from tournaments.seasons.replies import entry_infos
from tournaments.seasons.results import Results


class Step(NamedTuple):
    name: str
    about: Any = None

    @property
    def template(self) -> str:
        return f"seasons/steps/{self.name}.html"


def next_step(user: roles.Caller, results: Results) -> Step:
    season = results.season
    if season.status == Season.Status.ENDED:
        return Step("ended")
    if not isinstance(user, User):
        return Step("log_in")
    is_organiser = permissions.may_organise(user, season.club)
    if not is_organiser and permissions.membership_of(user, season.club) is None:
        return Step("ask_to_join")
    if season.is_of_bots:
        return _of_an_entrant(user, results, is_organiser) or _of_an_organiser_of_bots(results)
    return _of_people(user, results, is_organiser)


def _of_an_entrant(user: User, results: Results, is_organiser: bool) -> Step | None:
    season = results.season
    own = next(iter(entry_infos(season, list(season.entries.filter(member=user)))), None)
    if not is_organiser and own is None and deadlines.Times(season).has_passed_for(user.pk):
        return Step("too_late")
    if own and own.left_out and not own.pinned:
        return Step("mend", own)
    if is_organiser:
        return None
    if own is None:
        return Step("enter" if EntryForm(user=user, season=season).able else "write")
    last = next((each for each in reversed(results.scored)), None)
    result = next((row for row in last.results if row.owner == user.username), None) if last else None
    if own.pinned:
        return Step("handed_in", (own, last if result else None))
    if result and result.faults and (result.player, result.version) == (own.player, own.version):
        return Step("faults", result)
    return Step("watch", (last, result)) if result else Step("wait", own)


def _of_an_organiser_of_bots(results: Results) -> Step:
    season = results.season
    if results.rounds and results.rounds[-1].status == Round.Status.RUNNING:
        return Step("follow", results.rounds[-1])
    able = [each for each in entries.candidates(season, entries.entries_of(season)) if not each.left_out]
    # In a benchmark the house bots are only opponents.
    yardsticks = len(season.house_bots) if season.is_a_benchmark else 0
    if len(able) < season.fewest_bots or season.status == Season.Status.UPCOMING:
        return Step("invite", (max(0, len(able) - yardsticks), season.fewest_bots - yardsticks))
    return Step("start", len(able) - yardsticks)


def _of_people(user: User, results: Results, is_organiser: bool) -> Step:
    season = results.season
    if table := lobby.tables_of(user).filter(space=season.club_id).first():
        return Step("play", table)
    if final := results.evenings.final:
        return Step("champion", results.table[0][1].who) if results.is_decided else Step("final", final.game)
    day = evenings.tonight(season.club)
    if season.includes(day) and season.planned_games.filter(date=day).exists():
        return Step("tonight", str(day))
    if is_organiser:
        return Step("cut" if season.is_a_championship and results.scored else "plan")
    member = permissions.membership_of(user, season.club)
    return Step("own_games", member and member.player)
