"""The links that set the password of an account that a club has made.

No link is stored. Each is worked out from the secret key, so a slip can be printed again, and a copy of the database
opens no account.
"""

import base64
from datetime import datetime

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.http import urlsafe_base64_encode

from games.accounts import permissions
from games.activity import actions
from games.clubs.models import ClubAccount, Membership
from games.common import limits
from games.common.errors import ForbiddenError
from games.common.language import _, translatable
from games.site.db.alphabet import Alphabetical
from games.spaces import spaces
from games.spaces.models import Space

# 80 bits. It can be guessed only by asking the server, and may have to be typed from paper.
_TOKEN_BYTES = 10


def _in_a_clubs_care() -> QuerySet[ClubAccount]:
    """Only while an account is no more than a plain member of that club, or whoever took it over would gain more."""
    elsewhere = Membership.objects.filter(user=OuterRef("member__user")).exclude(pk=OuterRef("member"))
    trusted = User.objects.filter(
        Q(is_staff=True) | Q(is_superuser=True) | Q(groups__isnull=False) | Q(user_permissions__isnull=False),
        pk=OuterRef("member__user"),
    )
    plain = ClubAccount.objects.filter(member__role=Membership.Role.MEMBER, member__user__is_active=True)
    return plain.exclude(Exists(elsewhere)).exclude(Exists(trusted)).select_related("member__user", "member__club")


def in_the_care_of(club: Space) -> QuerySet[ClubAccount]:
    """The accounts whose passwords its organisers may have reset, and that they may delete with the club."""
    return _in_a_clubs_care().filter(member__club=club).order_by(Alphabetical("member__full_name"), "pk")


def account_of(user: User) -> ClubAccount | None:
    """If it is in a club's care."""
    return _in_a_clubs_care().filter(member__user=user).first()


def _renewable(member: Membership) -> ClubAccount:
    if account := in_the_care_of(member.club).filter(member=member).first():
        return account
    if not ClubAccount.objects.filter(member=member).exists():
        reason = _("The club did not make this account. Its owner can ask the site's staff for a link.")
        raise ForbiddenError(reason, code="not_made_here")
    reason = _(
        "This account is now more than a plain member of this club, or is switched off. "
        "Its owner can ask the site's staff for a link."
    )
    raise ForbiddenError(reason, code="not_a_plain_member")


@transaction.atomic
def renew(member: Membership, *, by: User) -> ClubAccount:
    """The last link stops working. The password stays until the new one is used."""
    permissions.check_may_organise(by, member.club)
    spaces.lock(member.club)
    account = _renewable(member)
    issue(account)
    text = translatable("Made a link that sets the password of {member}.")
    actions.note(member.club, by, "reset_link", text, member_id=member.user_id)
    return account


@transaction.atomic
def renew_lapsed(club: Space, *, by: User) -> None:
    permissions.check_may_organise(by, club)
    spaces.lock(club)
    for account in filter(has_lapsed, in_the_care_of(club)):
        renew(account.member, by=by)


def issue(account: ClubAccount) -> None:
    account.link_made_at, account.link_state = timezone.now(), _state_of(account.member.user)
    account.save()


def expiry_of(account: ClubAccount) -> datetime:
    """Slips are printed before the first lesson. A later link opens an account that has something in it."""
    is_in_use = account.member.user.has_usable_password()
    return account.link_made_at + (limits.RESET_LINK_LIFE if is_in_use else limits.FIRST_LINK_LIFE)


def is_waiting(account: ClubAccount) -> bool:
    """Whether its link works."""
    return account.link_state == _state_of(account.member.user) and timezone.now() < expiry_of(account)


def has_lapsed(account: ClubAccount) -> bool:
    """Whether its owner has neither a password nor a link."""
    return not (account.member.user.has_usable_password() or is_waiting(account))


def address_of(account: ClubAccount) -> str:
    return reverse("welcome", args=[urlsafe_base64_encode(str(account.member.user_id).encode()), _token_of(account)])


class Tokens:
    """For Django's view that sets a password. The account is looked at again, since it may have changed since."""

    def check_token(self, user: User | None, token: str | None) -> bool:
        account = account_of(user) if user else None
        return bool(account and token and is_waiting(account) and constant_time_compare(token, _token_of(account)))


def _state_of(user: User) -> str:
    """It changes with the password and at each login."""
    last_login = user.last_login and user.last_login.timestamp()
    return salted_hmac("club account state", f"{user.password} {last_login}", algorithm="sha256").hexdigest()


def _token_of(account: ClubAccount) -> str:
    made = f"{account.pk} {account.link_made_at.timestamp()} {account.link_state}"
    digest = salted_hmac("club account link", made, algorithm="sha256").digest()
    return base64.b32encode(digest[:_TOKEN_BYTES]).decode().lower()
