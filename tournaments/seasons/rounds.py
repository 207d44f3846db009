"""Starting a round of bots, and taking in its results. A round is a sealed tournament that keeps only totals.

A benchmark does not play each ending four times, as `compare` does. That would need a third as many games, but a script
would be run nearly three times as often for them.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil

import msgspec
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from games.accounts import permissions
from games.bots.registry import BUILT_IN, slowness_of
from games.clubs.models import Membership
from games.common.errors import ConflictError, RefusalError
from games.common.language import Reason, _, translatable
from games.feed.models import Change
from games.players.models import Entry, Player
from games.rules.registry import GAMES
from games.site.db.outages import for_each
from games.spaces.models import Space
from games.tables.seating import copies
from games.variants.variants import hold
from tournaments.runs import allowance, changes, creating, lifecycle
from tournaments.runs.models import Setup, Tournament
from tournaments.runs.results import names_of, standings_of
from tournaments.scoring.evidence import Evidence, enough_blocks
from tournaments.scoring.uncertainty import Errors, errors_of
from tournaments.seasons import entries, organising
from tournaments.seasons.entries import Candidate
from tournaments.seasons.models import Placing, Round, Season

MOST_ROUNDS = 500


@transaction.atomic
def start(season: Season, *, by: User) -> Round:
    """Start a round now, with each bot in the version that it has. One with too few bots is skipped."""
    permissions.check_may_organise(by, season.club)
    organising.check_kind(season, Season.Kind.BOTS, _("Only a season of bots has rounds to start."))
    season = organising.lock(season.pk)
    organising.check_has_not_ended(season)
    if season.status == Season.Status.UPCOMING:
        raise ConflictError(_("This season starts on {day}.", day=season.starts_on), code="not_begun")
    _check_has_rounds_left(season)
    return _start(season, by)


def start_due() -> None:
    for_each(
        Season.objects.unscoped().filter(next_round_at__lte=timezone.now()).values_list("pk", flat=True), _start_due
    )


@transaction.atomic
def cancel(round_: Round, *, by: User) -> None:
    """It gives no points. One that has finished, such as a trial, can be cancelled while the season runs."""
    permissions.check_may_organise(by, round_.season.club)
    season = organising.lock(round_.season_id)
    if round_.tournament_id and not lifecycle.lock(round_.tournament_id).has_ended:
        lifecycle.cancel(round_.tournament_id)
    elif (
        Round.objects.unscoped()
        .filter(pk=round_.pk, status=Round.Status.FINISHED)
        .update(status=Round.Status.CANCELLED)
    ):
        organising.check_has_not_ended(season)
        changes.note_rounds(Change.Type.ROUND_ENDED, [round_.pk], round_.season)


def payer_of(season: Season) -> User | None:
    """Whose allowance the rounds by cron count against: its creator's, or else the longest-standing organiser's."""
    organisers = season.club.memberships.filter(role=Membership.Role.ORGANISER).select_related("user").order_by("pk")
    found = organisers.filter(user=season.created_by_id or 0).first() or organisers.first()
    return found.user if found else None


def note_the_end(tournament: Tournament, **_signal: object) -> None:
    """Called when any tournament has ended."""
    if (
        tournament.space_id == Space.SITE
        or (round_ := Round.objects.unscoped().filter(tournament=tournament).first()) is None
    ):
        return
    round_.status, round_.reason, round_.ended_at = tournament.status, tournament.failure, tournament.ended_at
    round_.save()
    changes.note_rounds(Change.Type.ROUND_ENDED, [round_.pk], round_.season)
    if tournament.status != Tournament.Status.FINISHED:
        return
    # Both are in the order of entry.
    placings = list(round_.placings.filter(left_out="").order_by("pk"))
    rows = {row.entrant: row for row in standings_of(tournament).results}
    for placing, name in zip(placings, names_of(list(tournament.entrants.select_related("player"))), strict=True):
        row = rows[name.entrant]
        placing.rank, placing.games, placing.wins, placing.faults = row.rank, row.games, row.wins, row.faults
        placing.net = round(row.net * tournament.variant.rules.stake)
    Placing.objects.bulk_update(placings, ["rank", "games", "wins", "net", "faults"])
    Round.objects.unscoped().filter(pk=round_.pk).update(errors=msgspec.to_builtins(errors_of_round(tournament)))


def errors_of_round(tournament: Tournament) -> Errors | None:
    rules, size = tournament.variant.rules, tournament.table_size
    evidence = Evidence(rules.stake, (group.results for group in tournament.groups.all()))
    # An entry that plays much as the house bots do may not have parted from them yet, over a game that decides a pot.
    unseen = size if tournament.field else 0
    enough = size * enough_blocks(rules, size)
    return errors_of(evidence, tournament.entrants.count(), enough_games=enough, unseen=unseen)


def catch_up(**_signal: object) -> None:
    """For rounds that an earlier release played."""
    lacking = Round.objects.unscoped().filter(status=Round.Status.FINISHED, errors__isnull=True)
    for tournament in Tournament.objects.unscoped().filter(round__in=lacking).select_related("variant"):
        lacking.filter(tournament=tournament).update(errors=msgspec.to_builtins(errors_of_round(tournament)))


@transaction.atomic
def _start_due(season_id: int) -> None:
    season, now = organising.lock(season_id), timezone.now()
    # Asked again under the lock: a second beat may have started this round meanwhile.
    if season.next_round_at is None or season.next_round_at > now:
        return
    rounds_left = MOST_ROUNDS - season.rounds.count()
    season.next_round_at = organising.next_round_after(season, now) if rounds_left > 1 else None
    season.save(update_fields=["next_round_at"])
    if rounds_left > 0 and season.status == Season.Status.RUNNING:
        try:
            with transaction.atomic():
                _start(season, payer_of(season))
        except RefusalError as refusal:
            _add_round(season, Round.Status.SKIPPED, reason=refusal.reason)


def _check_has_rounds_left(season: Season) -> None:
    if season.rounds.count() >= MOST_ROUNDS:
        raise ConflictError(
            _("A season may have {most} rounds. Start another season.", most=MOST_ROUNDS), code="too_many_rounds"
        )


def _start(season: Season, payer: User | None) -> Round:
    if running := season.rounds.filter(status=Round.Status.RUNNING).first():
        raise ConflictError(
            translatable("Round {number} is still being played.", number=running.number), code="round_running"
        )
    if payer is None:
        raise ConflictError(translatable("The club has no organiser."), code="no_organiser")
    candidates = _held_candidates(season, payer)
    able = [each.entry for each in candidates if not each.left_out]
    if reason := _why_too_few(season, able):
        round_ = _add_round(season, Round.Status.SKIPPED, reason=reason)
        _add_placings(round_, [each for each in candidates if each.left_out])
        return round_
    settings = _settings(season, able)
    rules = settings.variant.rules
    slowness = slowness_of(BUILT_IN.get(entry.player.slug) for entry in able)
    choices = GAMES[rules.game].usual_choices(rules, settings.table_size or 0) * slowness
    # Whether or not it has any, or one member's script could take the round past the allowance.
    weight = allowance.weight_of(choices, has_scripts=True)
    allowance.claim(payer, settings.games, weight, is_a_round=True)
    tournament = creating.save_new(
        settings, season.club_id, created_by=payer, sealed=True, weight=weight, move_fuel=season.move_fuel
    )
    round_ = _add_round(season, Round.Status.RUNNING, tournament=tournament)
    _add_placings(round_, candidates)
    lifecycle.start(tournament.pk)
    return round_


def _why_too_few(season: Season, able: Sequence[Entry]) -> Reason:
    if season.is_a_benchmark and {entry.player.is_built_in for entry in able} != {True, False}:
        return translatable("A benchmark needs an entry and a house bot that can play.")
    if not season.is_a_benchmark and len(able) < season.fewest_bots:
        return translatable(
            "A round needs {fewest} bots that can play, and there were {count}.",
            fewest=season.fewest_bots,
            count=len(able),
        )
    return ""


def _held_candidates(season: Season, payer: User) -> list[Candidate]:
    """No bot changes between the check that it can play and the pinning of its version."""
    # Locks are taken in this order everywhere: users or spaces, variants, players.
    User.objects.select_for_update(no_key=True).get(pk=payer.pk)
    hold(organising.variant_of(season))
    list(
        Player.objects.unscoped()
        .select_for_update(no_key=True)
        .filter(pk__in=season.entries.values("player"))
        .order_by("pk")
    )
    return entries.candidates(season, entries.entries_of(season))


def _settings(season: Season, able: Sequence[Entry]) -> creating.Settings:
    settings = creating.Settings(
        name=f"{season.name}, round {season.rounds.count() + 1}",
        entrants=able,
        variant=organising.variant_of(season),
        games=season.games or organising.DEFAULT_GAMES,
        keep=Setup.Keep.TOTALS,
    )
    size = entries.table_size_for(season, len(able))
    if season.is_a_benchmark:
        field = [number for number, entry in enumerate(able) if entry.player.is_built_in]
        games = len(able) * size * ceil(settings.games / size)
        return replace(settings, pairing=Setup.Pairing.BENCHMARK, field=field, table_size=size, games=games)
    # With fewer games than this, somebody would not play at all.
    return replace(settings, table_size=size, games=max(settings.games, size * ceil(len(able) / size)))


def _add_round(season: Season, status: Round.Status, **fields: object) -> Round:
    ended_at = None if status == Round.Status.RUNNING else timezone.now()
    round_ = season.rounds.create(number=season.rounds.count() + 1, status=status, ended_at=ended_at, **fields)
    changes.note_rounds(Change.Type.ROUND_ENDED, [round_.pk] if ended_at else [], season)
    return round_


def _add_placings(round_: Round, candidates: Sequence[Candidate]) -> None:
    readable = set(round_.season.entries.filter(readable=True).values_list("player", flat=True))
    Placing.objects.bulk_create(
        Placing(
            round=round_,
            player=entry.player,
            copy=copy,
            version=entry.version,
            version_named=entry.named_version is not None,
            left_out=left_out,
            readable=entry.player.pk in readable,
        )
        for (entry, left_out), copy in zip(candidates, copies(each.entry for each in candidates), strict=True)
    )
