"""Visitors, users and staff. accounts/permissions.py says who may do what to one thing."""

from typing import cast

from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.http import HttpRequest

Caller = User | AnonymousUser


def may_read(user: Caller) -> bool:
    return user.is_authenticated or not settings.KILLE_PRIVATE


def may_write(user: Caller) -> bool:
    return user.is_authenticated


def may_administer(user: Caller) -> bool:
    """Use the admin, run tournaments and schedules, and set up the site's webhooks."""
    return user.is_staff


def caller(request: HttpRequest) -> User:
    """The user of a request that has passed a check which needs a login."""
    return cast("User", request.user)
