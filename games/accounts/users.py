"""Making users, and finding them by name."""

import re
from itertools import chain

from django.conf import settings
from django.contrib.auth import password_validation
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models.functions import Length
from django.http import HttpRequest

from games.common import limits
from games.common.errors import ForbiddenError, InvalidError
from games.common.language import _
from games.site.serving.rate_limits import RateLimit, address_of

# Owns what the command line brings in when no user is named. It cannot log in.
LOCAL_USERNAME = "local"
# In place of a user's name in the slug of an anonymous player.
ANONYMOUS = "anonymous"
# The handles of the spaces that are no user's.
_NOT_FOR_USERS = ("club.", "site.", f"{ANONYMOUS}.")
_ADMINS_USERNAME = "admin"


def create_user(username: str, *, password: str | None = None) -> User:
    user = User(username=User.normalize_username(username))
    try:
        user.clean_fields(exclude=["password"])
    except ValidationError as error:
        raise InvalidError(" ".join(error.messages), code="invalid", field="username") from None
    check_name_is_free(user.username)
    try:
        if password is not None:
            password_validation.validate_password(password, user)
    except ValidationError as error:
        raise InvalidError(" ".join(error.messages), code="weak_password", field="password") from None
    user.set_password(password)
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError:
        raise _taken(username) from None
    return user


def check_name_is_free(username: str, *, beside: User | None = None) -> None:
    """Compared here, since a database may know the capitals only of A to Z."""
    others = User.objects.exclude(pk=(beside.pk or 0) if beside else 0).values_list("username", flat=True)
    name = User.normalize_username(username).casefold()
    if name.startswith(_NOT_FOR_USERS) or name in map(str.casefold, chain([LOCAL_USERNAME, ANONYMOUS], others)):
        raise _taken(username)


def as_registered(username: str) -> str:
    """The name in the letter case that its user has. Of two older names that differ only in that, each is itself."""
    name = User.normalize_username(username)
    if "\0" in name or User.objects.filter(username=name).exists():
        return name
    as_long = User.objects.alias(length=Length("username")).filter(length=len(name)).values_list("username", flat=True)
    alike = [each for each in as_long if each.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 else name


def user_called(username: str) -> User | None:
    """In any letter case, as at the login."""
    name = as_registered(username)
    return None if "\0" in name else User.objects.filter(username=name).first()


def _taken(username: str) -> InvalidError:
    return InvalidError(_("The name {name!r} is taken.", name=username), code="unique", field="username")


def is_open_to_newcomers(*, invited: bool = False) -> bool:
    return bool(settings.KILLE_OPEN_SIGNUP or (invited and settings.KILLE_INVITED_SIGNUP))


def sign_up(request: HttpRequest, *, username: str, password: str, invited: bool = False) -> User:
    if not is_open_to_newcomers(invited=invited):
        raise ForbiddenError(_("Accounts here are made by an admin."), code="signup_closed")
    RateLimit("sign-ups", address_of(request), limits.SIGNUPS_A_MINUTE).spend()
    if User.normalize_username(username).casefold() == _ADMINS_USERNAME:
        raise _taken(username)
    # A dot would let one user's slugs pass for another's.
    if re.search(r"[^\w@+-]", User.normalize_username(username)):
        reason = _("A user's name cannot have a dot or a space in it. Use letters, digits and any of @ + - _")
        raise InvalidError(reason, code="invalid", field="username")
    return create_user(username, password=password)


def local_user() -> User:
    return User.objects.get_or_create(username=LOCAL_USERNAME, defaults={"is_active": False, "password": "!"})[0]
