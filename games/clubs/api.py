from typing import Any

from django.shortcuts import get_object_or_404
from msgspec import UNSET, Struct, UnsetType
from rest_framework import serializers
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request

from games.accounts import permissions
from games.accounts.tokens import only_reads
from games.clubs import clubs, members, moving
from games.clubs.clubs import clubs_as_seen_by, invite_url
from games.clubs.members import member_or_404
from games.clubs.models import Membership
from games.common import limits
from games.common.times import Instant
from games.players.fields import PlayerSlug
from games.privacy import leaving, publishing
from games.site.api.conditions import Tagged
from games.site.api.routes import SlugViewSet, detail, page_of_type, paged, route
from games.site.db.paging import page_of
from games.site.inputs import Confirmation, CountedList, Id, Input, Paged, Text, paging
from games.site.roles import caller
from games.site.scopes import Reader, reader_of
from games.site.serving import helpers
from games.site.serving.heavy import heavy
from games.site.serving.rate_limits import spend_heavy_request
from games.spaces import spaces
from games.spaces.fields import visibility_field, zone_field
from games.spaces.models import LONGEST_CLUB_NAME, Space
from games.spaces.spaces import club_or_404
from games.zones import zones

_MOST_NAMED = 1000


class ClubInfo(Struct):
    """`role` is yours there. `account` is the `owner` of its players and games.

    Only organisers get `invite`, which is for `join/`, and `invite_url`, which is the page to send people to.
    """

    slug: str
    name: str
    account: str
    members: int
    role: str | None
    visibility: str
    timezone: str
    created_at: Instant
    invite: str | UnsetType = UNSET
    invite_url: str | UnsetType = UNSET


class MemberInfo(Struct):
    """`role` is `organiser` or `member`. `player` is who they are on the club's roster.

    Only organisers and the member get `full_name`, `reference`, and `made_by_club`, which is said of their account.
    """

    club: str
    username: str
    role: str
    player: str | None
    joined_at: Instant
    full_name: str | UnsetType | None = UNSET
    reference: str | UnsetType | None = UNSET
    made_by_club: bool | UnsetType = UNSET


class ClubName(Input):
    name = Text(max_length=LONGEST_CLUB_NAME, help_text="The slug is made from it.")
    timezone = zone_field()


class ClubChange(Input):
    name = Text(max_length=LONGEST_CLUB_NAME, required=False, help_text="The slug stays as it is.")
    visibility = visibility_field()
    timezone = zone_field()


class Invitation(Input):
    invite = Text(max_length=500, help_text="The club's `invite`, or its whole link.")


class MemberChange(Input):
    role = serializers.ChoiceField(Membership.Role.values, required=False, help_text="Organisers run the club.")
    player = PlayerSlug(required=False, allow_null=True, help_text="Who they are on the roster; null for nobody.")
    full_name = Text(
        max_length=limits.FULL_NAME,
        required=False,
        allow_blank=True,
        allow_null=True,
        help_text="Their real name, which only they and the organisers see.",
    )
    reference = Text(
        max_length=limits.REFERENCE,
        required=False,
        allow_blank=True,
        allow_null=True,
        help_text="Such as a student number.",
    )


class Closing(Confirmation):
    delete_accounts = serializers.BooleanField(
        default=False, help_text="Also delete the accounts that the club made, with all that they have."
    )


class MoveIn(Input):
    players = CountedList(
        child=PlayerSlug(), max_length=_MOST_NAMED, required=False, help_text="Your people, with all their games."
    )
    tables = CountedList(
        child=Id(), max_length=limits.RECORDS_IN_A_REQUEST, required=False, help_text="Your games, with their people."
    )
    imported = serializers.BooleanField(required=False, help_text="Every game that you have imported.")
    dry_run = serializers.BooleanField(required=False, help_text="Say what would happen, and move nothing.")


class Clubs(SlugViewSet, Tagged):
    def thing(self, request: Request, **path: str) -> Space:
        return club_or_404(path["slug"], reader_of(request))

    @route("list_clubs", page_of_type(ClubInfo), query=Paged)
    def list(self, request: Request, query: dict[str, Any]) -> object:
        """Your clubs and the public ones, the last founded first."""
        page = page_of(clubs_as_seen_by(reader_of(request)), **paging(query))
        return paged(request, page, [_info(club) for club in page.rows])

    @route("get_club", ClubInfo)
    def retrieve(self, request: Request, slug: str) -> ClubInfo:
        """A club that you belong to, or a public one."""
        return _whole_info(request, club_or_404(slug, reader_of(request)))

    @route("found_club", ClubInfo, code=201, body=ClubName)
    def create(self, request: Request, body: dict[str, Any]) -> ClubInfo:
        """Found a club. You are its first organiser, and by default it has your time zone."""
        return _whole_info(request, clubs.found(body["name"], by=caller(request), zone=body.get("timezone")))

    @route("rename_club", ClubInfo, body=ClubChange)
    def partial_update(self, request: Request, slug: str, body: dict[str, Any]) -> ClubInfo:
        """Change a club's name, its time zone or who sees it. Its list of members is never public."""
        club, user = club_or_404(slug, reader_of(request)), caller(request)
        permissions.check_may_organise(user, club)
        with spaces.changing(club):
            if "name" in body:
                clubs.rename(club, body["name"], by=user)
            if "timezone" in body:
                zones.change(club, body["timezone"], by=user)
            if "visibility" in body:
                publishing.publish(club, body["visibility"], by=user)
        return _whole_info(request, club)

    @heavy(lambda _: helpers.for_writing)
    @route("delete_club", code=204, query=Closing)
    def destroy(self, request: Request, slug: str, query: dict[str, Any]) -> None:
        """Close a club, and delete its people, games and seasons for good. An empty one needs no `confirm`.

        Members keep their accounts and bots, and any live game in which they played as their own player.
        """
        club = club_or_404(slug, reader_of(request))
        leaving.close_club(
            club, by=caller(request), confirm=query.get("confirm"), delete_accounts=query["delete_accounts"]
        )

    @route("renew_invite", ClubInfo)
    @detail("post")
    def invite(self, request: Request, slug: str) -> ClubInfo:
        """Make a new invitation. The old one stops working."""
        return _whole_info(request, clubs.renew_invite(club_or_404(slug, reader_of(request)), by=caller(request)))

    @route("join_club", MemberInfo, body=Invitation)
    @detail("post")
    def join(self, request: Request, slug: str, body: dict[str, Any]) -> MemberInfo:
        """Join by invitation. Joining again changes nothing."""
        return member_info(members.join(body["invite"], by=caller(request), slug=slug), in_full=True)

    @route("move_into_club", moving.Moved, body=MoveIn)
    @detail("post", url_path="move-in")
    def move_in(self, request: Request, slug: str, body: dict[str, Any]) -> moving.Moved:
        """For an organiser: give the club people and games of your own, for good. The same name is the same person.

        A moved game keeps its address. A game stays yours, with the reason in `left_behind`, if it has not ended, if
        somebody else's private bot played in it, or if the club has it already.
        """
        spend_heavy_request(request)
        return moving.move_in(club_or_404(slug, reader_of(request)), by=caller(request), **body)


class Members(SlugViewSet, Tagged):
    permission_classes = (IsAuthenticated,)
    lookup_field = "username"

    def thing(self, request: Request, **path: str) -> Membership:
        return member_or_404(request, **path)

    @route("list_members", page_of_type(MemberInfo), query=Paged)
    def list(self, request: Request, slug: str, query: dict[str, Any]) -> object:
        """The members, in the order in which they joined. Only members see them."""
        club = club_or_404(slug, reader_of(request))
        permissions.check_may_see_members(request.user, club)
        page = page_of(
            club.memberships.select_related("user", "player", "account"), newest_first=False, **paging(query)
        )
        organises = permissions.may_organise(request.user, club)
        rows = [member_info(each, in_full=organises or each.user == request.user) for each in page.rows]
        return paged(request, page, rows)

    @route("get_member", MemberInfo)
    def retrieve(self, request: Request, slug: str, username: str) -> MemberInfo:
        """One member. Only members see them."""
        member = member_or_404(request, slug, username)
        return member_info(
            member, in_full=member.user == request.user or permissions.may_organise(request.user, member.club)
        )

    @route("change_member", MemberInfo, body=MemberChange)
    def partial_update(self, request: Request, slug: str, username: str, body: dict[str, Any]) -> MemberInfo:
        """For an organiser: change a member's role, real name or student number, or link them to their player."""
        return member_info(
            members.change(member_or_404(request, slug, username), by=caller(request), **body), in_full=True
        )

    @route("remove_member", code=204)
    def destroy(self, request: Request, slug: str, username: str) -> None:
        """Leave, or as an organiser remove somebody. That replaces the invitation, so that they cannot come back.

        The last organiser cannot leave, and nor can a member whose entry in a running season is pinned.
        """
        members.remove(member_or_404(request, slug, username), by=caller(request))


def member_info(member: Membership, *, in_full: bool) -> MemberInfo:
    player = member.player.slug if member.player else None
    info = MemberInfo(str(member.club.slug), member.user.username, str(member.role), player, member.joined_at)
    if in_full:
        info.full_name, info.reference = member.full_name or None, member.reference or None
        info.made_by_club = hasattr(member, "account")
    return info


def _info(club: Any) -> ClubInfo:
    return ClubInfo(
        club.slug,
        club.name,
        club.handle,
        club.member_count or 0,
        club.role,
        club.visibility,
        club.zone.key,
        club.created_at,
    )


def _whole_info(request: Request, found: Space) -> ClubInfo:
    # The reader is made anew, since they may have just founded it.
    club = get_object_or_404(clubs_as_seen_by(Reader.of(request.user)), pk=found.pk)
    info = _info(club)
    if permissions.may_organise(request.user, club) and not only_reads(request.auth):
        info.invite, info.invite_url = club.invite, invite_url(request, club)
    return info
