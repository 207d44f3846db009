from typing import Any

from django.contrib.auth import authenticate
from django.contrib.auth.models import User
from django.shortcuts import get_object_or_404
from knox.models import AuthToken
from msgspec import Struct
from rest_framework import serializers, viewsets
from rest_framework.permissions import AllowAny, IsAuthenticated
from rest_framework.request import Request
from rest_framework.views import APIView

from games.accounts import tokens
from games.accounts.logins import login_limits
from games.accounts.models import TokenTerms
from games.accounts.tokens import TokenOptions
from games.accounts.users import as_registered
from games.clubs import members
from games.clubs.api import MemberInfo, member_info
from games.common.errors import InvalidError
from games.common.language import _
from games.common.times import Instant
from games.players.replies import PlayerInfo, player_info
from games.privacy import leaving, publishing
from games.site.api.access import StaffOnly
from games.site.api.conditions import Tagged
from games.site.api.routes import SlugViewSet, one_page, page_of_type, route
from games.site.inputs import Confirmation, Input, Text
from games.site.roles import caller
from games.site.serving import helpers
from games.site.serving.heavy import heavy
from games.spaces import spaces
from games.spaces.fields import visibility_field, zone_field
from games.spaces.models import Space
from games.zones import zones


class Credentials(Input):
    username = Text(max_length=150, help_text="The account's name.")
    password = serializers.CharField(
        max_length=1000, trim_whitespace=False, write_only=True, help_text="The account's password."
    )


class NewAccount(Credentials):
    invite = Text(max_length=500, required=False, help_text="A club's invitation. You join that club.")


class MeChange(Input):
    visibility = visibility_field()
    timezone = zone_field()


class TokenInfo(Struct):
    """`id` is how the token begins, and `current` marks the one that this request came with."""

    id: str
    name: str
    scope: str
    created_at: Instant
    expires_at: Instant | None
    current: bool


class NewToken(Struct):
    """Send it as `Authorization: Token …`. It is shown only this once, and lasts until it expires or is revoked."""

    id: str
    token: str
    username: str
    name: str
    scope: str
    created_at: Instant
    expires_at: Instant | None


class Me(Struct):
    username: str
    is_staff: bool
    visibility: str
    timezone: str
    players: list[PlayerInfo]
    clubs: list[MemberInfo]


class Entrance(APIView):
    # A stale token or cookie must not stand in the way of getting a new one.
    authentication_classes = ()
    permission_classes = (AllowAny,)


class Login(Entrance):
    @route("log_in", NewToken, body=Credentials)
    def post(self, request: Request, body: dict[str, Any]) -> NewToken:
        """Get a token for a name and a password.

        The token can do all that you can, and does not expire.
        """
        for limit in login_limits(request, body["username"]):
            limit.check()
        user = authenticate(request, username=body["username"], password=body["password"])
        if user is None:
            raise InvalidError(_("The name or the password is wrong."), code="invalid_credentials")
        return _new_token(user)


class Signup(Entrance):
    @route("sign_up", NewToken, code=201, body=NewAccount)
    def post(self, request: Request, body: dict[str, Any]) -> NewToken:
        """Make an account, where the installation allows that for anybody or for those who are invited."""
        return _new_token(members.sign_up(request, **body))


class Tokens(viewsets.ViewSet):
    permission_classes = (IsAuthenticated,)
    lookup_field = "id"
    lookup_value_regex = "[0-9a-f]+"

    @route("list_tokens", page_of_type(TokenInfo))
    def list(self, request: Request) -> object:
        """Your tokens that have not expired, the newest first, as one page."""
        rows = [
            TokenInfo(id=token.token_key, current=token == request.auth, **_terms(token))
            for token in tokens.tokens_of(caller(request))
        ]
        return one_page(rows)

    @route("create_token", NewToken, code=201, body=TokenOptions)
    def create(self, request: Request, body: dict[str, Any]) -> NewToken:
        """Make a token for a program. It is shown only in this reply.

        A `read` token gets a 403 for whatever would change something, and is shown no invitations. A new password
        revokes all tokens, unless the user ticks the box that keeps them.
        """
        return _new_token(caller(request), made_with=request.auth, **body)

    @route("revoke_token", code=204)
    def destroy(self, request: Request, id: str) -> None:
        """Revoke a token."""
        get_object_or_404(AuthToken, user=request.user, token_key=id).delete()


class CurrentUser(Tagged):
    permission_classes = (IsAuthenticated,)

    def thing(self, request: Request, **path: str) -> Space:
        return caller(request).space

    @route("get_me", Me)
    def get(self, request: Request) -> Me:
        """You, your players and your clubs."""
        return _me(caller(request))

    @route("change_me", Me, body=MeChange)
    def patch(self, request: Request, body: dict[str, Any]) -> Me:
        """Set your time zone, or who sees your games, people and house rules. A private bot's games stay private.

        Until you set it, your zone is that of the first browser in which you logged in. Earlier games keep their days.
        """
        user = caller(request)
        with spaces.changing(user.space):
            if "timezone" in body:
                zones.change(user.space, body["timezone"], by=user)
            if "visibility" in body:
                publishing.publish(user.space, body["visibility"], by=user)
        return _me(user)

    @heavy(lambda _: helpers.for_writing)
    @route("delete_me", code=204, query=Confirmation)
    def delete(self, request: Request, query: dict[str, Any]) -> None:
        """Delete your account and all that is yours, for good. Other people's games keep a nameless seat.

        A club with no other member is closed too. If you are the only organiser of one that has others, the reply is a
        409, `last_organiser`. A tournament that has not ended is cancelled if a bot of yours is in it.
        """
        leaving.delete_account(caller(request), by=caller(request), confirm=query.get("confirm"))


class Users(SlugViewSet):
    permission_classes = (StaffOnly,)
    lookup_field = "username"

    @heavy(lambda _: helpers.for_writing)
    @route("delete_user", code=204, query=Confirmation)
    def destroy(self, request: Request, username: str, query: dict[str, Any]) -> None:
        """For staff: delete somebody's account, as they could themselves."""
        user = get_object_or_404(User, username=as_registered(username))
        leaving.delete_account(user, by=caller(request), confirm=query.get("confirm"))


def _me(user: User) -> Me:
    players = [player_info(player) for player in user.space.players.order_by("pk")]
    memberships = user.memberships.select_related("club", "player", "account").order_by("pk")
    return Me(
        user.username,
        user.is_staff,
        user.space.visibility,
        user.space.zone.key,
        players,
        [member_info(each, in_full=True) for each in memberships],
    )


def _new_token(user: User, **options: Any) -> NewToken:
    token, secret = tokens.create_token(user, **options)
    return NewToken(id=token.token_key, token=secret, username=user.username, **_terms(token))


def _terms(token: AuthToken) -> dict[str, Any]:
    terms = TokenTerms.of(token)
    return {"name": terms.name, "scope": str(terms.scope), "created_at": token.created, "expires_at": token.expiry}
