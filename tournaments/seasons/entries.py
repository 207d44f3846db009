"""Members' entries in a season of bots."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max, Min

from games.accounts import permissions
from games.activity import actions, copies
from games.common.errors import ConflictError, InvalidError, RefusalError
from games.common.language import Reason, _, translatable
from games.players.bots import check_fits, misfits
from games.players.models import Entry, Player
from games.players.players import hold
from games.players.trials import ensure_tried
from tournaments.runs.creating import MOST_ENTRANTS, check_can_enter
from tournaments.runs.models import entries_in
from tournaments.scoring.pairing import default_table_size
from tournaments.seasons import budgets, deadlines, organising
from tournaments.seasons.models import Placing, Round, Season, SeasonEntry

ENTERABLE = Player.UPLOADED


class Candidate(NamedTuple):
    """A bot that is down for the next round. `left_out` says why it cannot play as things stand, or is empty."""

    entry: Entry
    left_out: Reason


class Played(NamedTuple):
    """A bot in the last round that it played, and the start of its first."""

    placing: Placing
    since: datetime


def terms() -> str:
    """What a member is told wherever they enter."""
    return _(
        "The club’s organisers can read an entered bot: its code and files, its trial, and its faults in this "
        "season. They can compare it with the other entries. That holds for each version that you save while it is "
        "entered, up to the hand-in time, and a version that has played stays readable if you withdraw."
    )


def enter(season: Season, entry: Entry, *, by: User) -> tuple[SeasonEntry, bool]:
    """Enter a bot in place of any that the member has. Also says whether they had none."""
    organising.check_takes_entries(season)
    permissions.check_is_member(by, season.club)
    permissions.check_may_hand_over(by, entry.player.space_id, what=repr(entry.player.slug), field="player")
    deadlines.check_is_open(season, by.pk)
    ensure_tried(entry, organising.variant_of(season).game)
    return _enter(season, entry, by)


@transaction.atomic
def _enter(season: Season, entry: Entry, by: User) -> tuple[SeasonEntry, bool]:
    season = organising.lock(season.pk)
    organising.check_has_not_ended(season)
    deadlines.check_is_open(season, by.pk)
    hold([entry.player])
    if entry.player.kind not in ENTERABLE:
        reason = _(
            "{slug!r} is not a script, a policy or a network. A round's games are played by the service alone.",
            slug=entry.player.slug,
        )
        raise InvalidError(reason, code="not_a_bot", field="player")
    check_can_enter(entry.player, organising.variant_of(season).game, field="player")
    if season.table_size or season.is_a_benchmark:
        # Or else it follows from the entries, and `candidates` tells of a network that is left out.
        check_fits(entry.player, organising.variant_of(season).rules, budgets.table_size_of(season), field="player")
    if season.entries.exclude(member=by).count() + len(season.house_bots) >= MOST_ENTRANTS:
        raise ConflictError(
            _("This season is full: a round takes {most} bots.", most=MOST_ENTRANTS), code="season_full"
        )
    return season.entries.update_or_create(
        member=by, defaults={"player": entry.player, "named_version": entry.named_version, "readable": True}
    )


@transaction.atomic
def withdraw(entered: SeasonEntry, *, by: User) -> None:
    """From the rounds to come. The member keeps their points. After the hand-in time only an organiser may."""
    permissions.check_may_act_for_member(by, entered.season.club, entered.member_id)
    organising.check_has_not_ended(season := organising.lock(entered.season_id))
    if not permissions.may_organise(by, season.club):
        deadlines.check_is_open(season, entered.member_id)
    if entered.member_id == by.pk:
        entered.delete()
        return
    text = translatable("Withdrew the entry of {member} from {name}.", name=season.name)
    undo = {"copy": copies.remove([entered])}
    actions.note(season.club_id, by, "withdraw_entry", text, member_id=entered.member_id, undo=undo)


def entries_of(season: Season) -> list[SeasonEntry]:
    return list(season.entries.select_related("player__space").order_by("pk"))


def last_played(season: Season) -> list[Played]:
    """Each member's last bot, and each house bot, in the rounds that count. One that is still running will."""
    counted = (Round.Status.FINISHED, Round.Status.RUNNING)
    by_bot = Placing.objects.filter(round__season=season, round__status__in=counted, left_out="").values(
        "player", "copy"
    )
    starts = dict(by_bot.annotate(last=Max("pk"), since=Min("round__started_at")).values_list("last", "since"))
    placings = Placing.objects.filter(pk__in=starts).select_related("round", "player__space").order_by("pk")
    latest = {(each.player, each.copy) if each.player.is_built_in else each.player.space_id: each for each in placings}
    return [Played(each, starts[each.pk]) for each in latest.values()]


def has_been_entered(player: Player, **_signal: object) -> bool:
    """In a tournament, or in a round, whose placings outlive its tournament."""
    return player.entries.exists() or Placing.objects.filter(player=player).exists()


def candidates(season: Season, entered: Sequence[SeasonEntry], *, with_house_bots: bool = True) -> list[Candidate]:
    members = set(season.club.memberships.values_list("user_id", flat=True))
    own = deadlines.as_handed_in(season, entered)
    bots = [*own, *(entries_in(season.house_bots) if with_house_bots else ())]
    reasons = {entry: _why_not(entry.player, season, members) for entry in bots}
    if any(entry.player.kind == Player.Kind.NETWORK for entry in own):
        # Who else plays settles the size of the tables, and `entered` may be only some of them.
        everybody = [*(each.entry for each in entries_of(season)), *entries_in(season.house_bots)]
        able = [entry for entry in everybody if not _why_not(entry.player, season, members)]
        reasons |= misfits(able, organising.variant_of(season).rules, partial(table_size_for, season))
    return [Candidate(entry, reasons[entry]) for entry in bots]


def table_size_for(season: Season, bots: int) -> int:
    """Of a round with so many."""
    if season.is_a_benchmark:
        return budgets.table_size_of(season)
    return min(season.table_size or default_table_size(organising.variant_of(season).rules, bots), bots)


def _why_not(player: Player, season: Season, members: set[int]) -> Reason:
    if not player.is_built_in and player.space.user_id not in members:
        return translatable("Its owner is not a member of the club any more.")
    try:
        check_can_enter(player, organising.variant_of(season).game)
    except RefusalError as refusal:
        return refusal.reason
    return ""
