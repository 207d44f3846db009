"""A club's members: joining by its invitation, their roles, and who they are on the roster."""

from copy import copy
from urllib.parse import parse_qs, urlsplit

from django.contrib.auth.models import User
from django.db import transaction
from django.dispatch import Signal
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from msgspec import UNSET, UnsetType

from games.accounts import permissions, users
from games.activity import actions, copies
from games.clubs import clubs
from games.clubs.models import Membership
from games.common import limits
from games.common.errors import ConflictError, ForbiddenError, InvalidError, RefusalError
from games.common.language import Message, _, translatable
from games.common.text import tidy_name
from games.live import lobby
from games.players.models import Player
from games.players.players import hold
from games.site import versions
from games.site.scopes import reader_of
from games.spaces import spaces
from games.spaces.models import Space
from games.spaces.spaces import club_or_404
from games.tables.models import Table

# Sent with a `member` who is about to leave of their own accord. A receiver may raise a refusal.
leaving = Signal()


def inviting(invite: str, *, slug: str | None = None) -> Space:
    """The club that an invitation is to. It may be given as its code, or as the whole link."""
    clubs = Space.objects.unscoped().filter(**({"slug": slug} if slug else {}))
    if (code := _code_in(invite)).isalnum() and (found := clubs.filter(invite=code).first()):
        return found
    reason = _("This invitation is wrong, or has been replaced. Ask an organiser for the club's link.")
    raise ForbiddenError(reason, code="invalid_invite", field="invite")


@transaction.atomic
def join(invite: str, *, by: User, slug: str | None = None) -> Membership:
    """Joining again changes nothing."""
    # Asked again under the lock, since the invitation may have just been replaced.
    club = inviting(invite, slug=spaces.lock(inviting(invite, slug=slug)).slug)
    if found := permissions.membership_of(by, club):
        return found
    check_has_room(club)
    actions.note(club, by, "join", translatable("{member} joined the club."), member=by)
    return club.memberships.create(user=by)


def check_has_room(club: Space, newcomers: int = 1) -> None:
    if club.memberships.count() + newcomers > limits.MEMBERS_A_CLUB:
        raise ConflictError(_("A club may have {most:,} members.", most=limits.MEMBERS_A_CLUB), code="club_full")


def sign_up(request: HttpRequest, *, username: str, password: str, invite: str | None = None) -> User:
    """Make an account. With an invitation, the newcomer joins that club."""
    club = None if invite is None else inviting(invite)
    user = users.sign_up(request, username=username, password=password, invited=club is not None)
    if invite is not None:
        try:
            join(invite, by=user)
        except RefusalError:
            user.space.delete()
            user.delete()
            raise
    return user


@transaction.atomic
def change(
    member: Membership,
    *,
    by: User,
    role: str | None = None,
    player: Player | UnsetType | None = UNSET,
    full_name: str | UnsetType | None = UNSET,
    reference: str | UnsetType | None = UNSET,
) -> Membership:
    """Change what is given. None takes away a `player`, a `full_name` or a `reference`."""
    permissions.check_may_organise(by, member.club)
    member = _locked(member)
    before = copy(member)
    if role is not None:
        if role != Membership.Role.ORGANISER:
            _check_is_not_the_last_organiser(member)
        member.role = role
    if player is not UNSET:
        if player:
            _check_can_be_linked(member, player)
            Player.objects.of(member.club).filter(pk=player.pk).update(former_member=None)
        member.player = player
    if full_name is not UNSET:
        member.full_name = tidy_name(full_name or "")
    if reference is not UNSET:
        member.reference = tidy_name(reference or "")
        check_reference_is_free(member.club, member.reference, beside=member.pk)
    member.save()
    _note_changes(before, member, by)
    return member


@transaction.atomic
def remove(member: Membership, *, by: User) -> None:
    """Their player, games and points stay. If they were sent away, the invitations that they know stop working."""
    permissions.check_may_act_for_member(by, member.club, member.user_id)
    member = _locked(member)
    _check_is_not_the_last_organiser(member)
    if by.pk == member.user_id:
        leaving.send(None, member=member)
    else:
        clubs.renew_invite(member.club, by=by)
        lobby.renew_table_invites(member.club)
    Player.objects.of(member.club).filter(membership=member).update(former_member=member.user_id)
    if by.pk == member.user_id:
        actions.note(member.club, by, "leave", translatable("{member} left the club."), member=by)
        member.delete()
    else:
        text, undo = translatable("Removed {member} from the club."), {"copy": copies.remove([member])}
        actions.note(member.club, by, "remove_member", text, member_id=member.user_id, undo=undo)


def check_reference_is_free(club: Space, reference: str, *, beside: int) -> None:
    """A class list finds a member by it."""
    others = club.memberships.exclude(pk=beside).exclude(reference="").values_list("reference", "user__username")
    for theirs, username in others:
        if theirs.casefold() == reference.casefold():
            reason = _("{user} has that student number already.", user=username)
            raise ConflictError(reason, code="reference_taken", field="reference")


def player_at(table: Table, user: User) -> Player | None:
    """Who the user is at a table of a club's, if they are linked to somebody on its roster."""
    return Player.objects.of(table.space_id).filter(membership__user=user).first()


def _code_in(invite: str) -> str:
    try:
        return parse_qs(urlsplit(invite).query).get("invite", [invite])[0]
    except ValueError:
        return invite


def _locked(member: Membership) -> Membership:
    # Or two organisers could each step down, and leave none.
    spaces.lock(member.club)
    if (now := Membership.objects.filter(pk=member.pk).first()) is None:
        raise ConflictError(_("{name} is not a member any more.", name=member.user), code="not_a_member")
    return versions.locked(now)


def _note_changes(before: Membership, member: Membership, by: User) -> None:
    def note(text: Message, field: str, *players: int) -> None:
        undo = {"field": field, "before": getattr(before, field), "now": getattr(member, field)}
        actions.note(member.club, by, "change_member", text, member_id=member.user_id, players=players, undo=undo)

    if member.role != before.role:
        is_organiser = member.role == Membership.Role.ORGANISER
        promoted, demoted = translatable("Made {member} an organiser."), translatable("Made {member} a plain member.")
        note(promoted if is_organiser else demoted, "role")
    if member.player and member.player_id != before.player_id:
        note(translatable("Linked {member} to {name}.", name=member.player.name), "player_id", member.player.pk)
    elif member.player_id != before.player_id:
        note(translatable("Took away the link from {member} to the roster."), "player_id")
    # With no undo, which would keep the real name in the log.
    if (member.full_name, member.reference) != (before.full_name, before.reference):
        text = translatable("Changed the real name or the student number of {member}.")
        actions.note(member.club, by, "name_member", text, member_id=member.user_id)


def _check_is_not_the_last_organiser(member: Membership) -> None:
    organisers = member.club.memberships.filter(role=Membership.Role.ORGANISER)
    if member.role == Membership.Role.ORGANISER and not organisers.exclude(pk=member.pk).exists():
        reason = _("A club needs an organiser. Make somebody else one first, or close the club.")
        raise ConflictError(reason, code="last_organiser", field="role")


def _check_can_be_linked(member: Membership, player: Player) -> None:
    hold([player])
    if player.space_id != member.club_id:
        raise InvalidError(
            _("{slug!r} is not on the club's roster.", slug=player.slug), code="not_on_roster", field="player"
        )
    if player.anonymous:
        reason = _("A link to a member would show who this anonymous player is.")
        raise InvalidError(reason, code="anonymous_player", field="player")
    if other := Membership.objects.filter(player=player).exclude(pk=member.pk).first():
        raise ConflictError(
            _("{name} is linked to {user} already.", name=player.name, user=other.user),
            code="linked_already",
            field="player",
        )


def member_or_404(request: HttpRequest, slug: str, username: str) -> Membership:
    club = club_or_404(slug, reader_of(request))
    permissions.check_may_see_members(request.user, club)
    return get_object_or_404(club.memberships, user__username=users.as_registered(username))
