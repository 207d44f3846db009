"""The hand-in time of a season of bots, and more time for one member.

Nothing is written when the time comes. Versions never change and have their times, so the pinned one is worked out
whenever it is asked for. That needs no worker, and follows a time that is moved.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from games.accounts import permissions
from games.accounts.users import as_registered
from games.activity import actions
from games.clubs.models import Membership
from games.common.errors import ConflictError, InvalidError
from games.common.language import _, translatable
from games.common.text import quoted
from games.players.bots import games_of
from games.players.models import BotVersion, Entry, Player
from tournaments.seasons import organising
from tournaments.seasons.models import Extension, Season, SeasonEntry


class Times:
    """Each member's hand-in time. More time counts only while it is later than the season's own."""

    def __init__(self, season: Season) -> None:
        self._usual = usual = season.entries_close_at
        self.extended = dict(season.extensions.filter(until__gt=usual).values_list("member", "until")) if usual else {}

    def of(self, member_id: int | None) -> datetime | None:
        return self.extended.get(member_id or 0, self._usual)

    def has_passed_for(self, member_id: int | None) -> bool:
        return (moment := self.of(member_id)) is not None and moment <= timezone.now()


def check_is_open(season: Season, member_id: int) -> None:
    if (times := Times(season)).has_passed_for(member_id):
        reason = _(
            "The hand-in time, {time}, has passed. An organiser can give you more time.",
            time=on_the_clock(season, times.of(member_id)),
        )
        raise ConflictError(reason, code="entries_closed")


def on_the_clock(season: Season, moment: datetime | None) -> str:
    zone = season.hand_in_zone
    return f"{moment.astimezone(zone):%Y-%m-%d %H:%M} ({zone.key})" if moment else ""


def as_handed_in(season: Season, entered: Sequence[SeasonEntry]) -> list[Entry]:
    """Each in its latest version, leaving out any that was saved after its hand-in time or the season's end."""
    times, end, cutoffs = Times(season), organising.end_of(season), {}
    for row in entered:
        if row.named_version is None and (moments := list(filter(None, (times.of(row.member_id), end)))):
            # The time may have been moved to before the entry, and what the bot was then was never entered.
            cutoffs[row.player_id] = max(min(moments), row.entered_at)
    too_late = defaultdict(list)
    if cutoffs:
        later = BotVersion.objects.filter(player__in=cutoffs, created_at__gt=min(cutoffs.values()))
        for player_id, version, saved_at in later.values_list("player", "version", "created_at"):
            if saved_at > cutoffs[player_id]:
                too_late[player_id].append(version)
    return [Entry(row.player, min(late) - 1) if (late := too_late[row.player_id]) else row.entry for row in entered]


@transaction.atomic
def extend(season: Season, username: str, until: datetime, *, by: User) -> Extension:
    """In place of any more time that the member has."""
    season, member = _locked_with_member(season, username, by)
    if season.entries_close_at is None:
        raise ConflictError(_("This season has no hand-in time. Set one first."), code="no_hand_in_time")
    until = organising.hand_in_time(season, until, field="until")
    if until <= season.entries_close_at:
        reason = _("Give a time after the season’s own, {time}.", time=on_the_clock(season, season.entries_close_at))
        raise InvalidError(reason, code="invalid", field="until")
    text = translatable(
        "Gave {member} until {time} to hand in to {name}.", time=on_the_clock(season, until), name=season.name
    )
    actions.note(season.club_id, by, "give_more_time", text, member=member)
    return season.extensions.update_or_create(member=member, defaults={"until": until})[0]


@transaction.atomic
def take_back(season: Season, username: str, *, by: User) -> None:
    season, member = _locked_with_member(season, username, by)
    if season.extensions.filter(member=member).delete()[0]:
        text = translatable("Took back the extra time of {member} in {name}.", name=season.name)
        actions.note(season.club_id, by, "take_back_time", text, member=member)


def check_is_not_pinned(player: Player, **_signal: object) -> None:
    """Removing a bot would withdraw it."""
    for row in _pinned(player):
        reason = _(
            "{name} is handed in to {season}. It can be removed when that has ended, or if an organiser withdraws it.",
            name=player.name,
            season=row.season.name,
        )
        raise ConflictError(reason, code="player_in_use")


def check_has_nothing_pinned(member: Membership, **_signal: object) -> None:
    """Leaving would close the entry to the organisers, and keep its place in the table."""
    for entered in SeasonEntry.objects.filter(member=member.user_id, season__club=member.club_id):
        for row in (row for row in _pinned(entered.player) if row.season.club_id == member.club_id):
            reason = _(
                "You have handed in to {season}. You can leave when that has ended, or ask an organiser to remove you.",
                season=row.season.name,
            )
            raise ConflictError(reason, code="entry_pinned")


def check_still_plays(player: Player, **_signal: object) -> None:
    """A bot's games are not pinned with its version, and to give up the season's would withdraw it."""
    for row in _pinned(player):
        if organising.variant_of(row.season).game not in games_of(player):
            reason = _(
                "{name} is handed in to {season}, and must go on playing its game until that has ended.",
                name=player.name,
                season=row.season.name,
            )
            raise ConflictError(reason, code="player_in_use")


def drop_late_entries(player: Player, **_signal: object) -> None:
    """A removed bot comes back with its entries, which must be no way to enter after the hand-in time."""
    for row in _pinned(player):
        row.delete()


def _pinned(player: Player) -> Iterator[SeasonEntry]:
    rows = SeasonEntry.objects.filter(player=player, season__club__memberships__user__space=player.space_id)
    for row in rows.select_related("season__club"):
        if row.season.status != Season.Status.ENDED and Times(row.season).has_passed_for(row.member_id):
            yield row


def _locked_with_member(season: Season, username: str, by: User) -> tuple[Season, User]:
    permissions.check_may_organise(by, season.club)
    organising.check_takes_entries(season)
    organising.check_has_not_ended(season := organising.lock(season.pk))
    if (found := season.club.memberships.filter(user__username=as_registered(username)).first()) is None:
        raise InvalidError(
            _("The club has no member {name}.", name=quoted(username)), code="does_not_exist", field="member"
        )
    return season, found.user
