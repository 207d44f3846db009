"""Tokens for the API: making them, and the requests that come with one."""

from datetime import datetime
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from knox import auth
from knox.models import AuthToken
from rest_framework import serializers
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from games.accounts.models import LONGEST_TOKEN_NAME, TokenTerms
from games.common import limits
from games.common.errors import ConflictError, InvalidError
from games.common.language import _
from games.site.inputs import Input, Moment, Text


def create_token(
    user: User,
    *,
    name: str = "",
    scope: str = TokenTerms.Scope.WRITE,
    expires_at: datetime | None = None,
    made_with: AuthToken | None = None,
) -> tuple[AuthToken, str]:
    """A new token and its secret, which is not stored and cannot be shown again."""
    check_may_be_made(user, expires_at)
    # Or whoever had a token for a day could keep the account for ever.
    if made_with and made_with.expiry:
        expires_at = min(expires_at or made_with.expiry, made_with.expiry)
    with transaction.atomic():
        token, secret = AuthToken.objects.create(user)
        token.expiry = expires_at
        token.save(update_fields=["expiry"])
        TokenTerms.objects.create(token=token, name=name, scope=scope)
    return token, secret


def check_may_be_made(user: User, expires_at: datetime | None) -> None:
    if expires_at and expires_at <= timezone.now():
        raise InvalidError(_("That time has passed."), code="invalid", field="expires_at")
    if tokens_of(user).count() >= limits.TOKENS_A_USER:
        raise ConflictError(
            _("A user may have {most:,} tokens. Revoke one first.", most=limits.TOKENS_A_USER), code="too_many_tokens"
        )


def tokens_of(user: User) -> QuerySet[AuthToken]:
    """Those that still work, the newest first."""
    tokens: QuerySet[AuthToken] = AuthToken.objects.filter(Q(expiry=None) | Q(expiry__gt=timezone.now()), user=user)
    return tokens.select_related("terms").order_by("-created")


def keep_tokens(user: User) -> None:
    """Spare them when this instance's new password is saved."""
    user.keeps_tokens = True  # type: ignore[attr-defined]


class RevokingTokens:
    """Listed as a password validator, since Django tells those of every change: by a page, the admin or a command.

    A token works without the password, so whoever had the old one might still have a way in.
    """

    def validate(self, password: str, user: User | None = None) -> None:
        pass

    def get_help_text(self) -> str:
        return _("A new password revokes the account’s tokens.")

    def password_changed(self, password: str, user: User) -> None:
        if not getattr(user, "keeps_tokens", False):
            AuthToken.objects.filter(user=user).delete()


class TokenOptions(Input):
    name = Text(max_length=LONGEST_TOKEN_NAME, required=False, allow_blank=True, help_text="What it is for.")
    scope = serializers.ChoiceField(TokenTerms.Scope.values, required=False, help_text="By default `write`.")
    expires_at = Moment(
        required=False, allow_null=True, help_text="By default never, and no later than the token that asks for it."
    )


class TokenAuthentication(auth.TokenAuthentication):  # type: ignore[misc]
    def authenticate(self, request: Request) -> Any:
        """The scope is checked here, so that no view's own permissions can leave it out."""
        found = super().authenticate(request)
        is_a_read = request.method in SAFE_METHODS or getattr(request.parser_context["view"], "stores_nothing", False)
        if found and not is_a_read and only_reads(found[1]) and not _revokes_itself(request, found[1]):
            raise PermissionDenied(_("This token may only read. Make one with the scope `write`."), "read_only_token")
        return found

    def authenticate_credentials(self, token: bytes) -> Any:
        # Knox would fail on bytes that are not UTF-8, and PostgreSQL on a NUL.
        if not token.isalnum():
            raise AuthenticationFailed(_("Invalid token."))
        return super().authenticate_credentials(token)

    def _cleanup_token(self, auth_token: Any) -> bool:
        """Skip reading all the user's tokens at every request, when this one never expires."""
        return auth_token.expiry is not None and bool(super()._cleanup_token(auth_token))


def only_reads(token: AuthToken | None) -> bool:
    """Such a token is not given invitations either, since they let somebody in."""
    return token is not None and TokenTerms.of(token).scope == TokenTerms.Scope.READ


def _revokes_itself(request: Request, token: AuthToken) -> bool:
    return request.method == "DELETE" and request.path == reverse("api:token-detail", args=[token.token_key])
