"""What a student is handed: their user name, and the link that sets their password."""

from collections.abc import Sequence

from django.http import HttpRequest
from msgspec import Struct

from games.classes import links
from games.clubs.models import ClubAccount, Membership
from games.common import language
from games.common.times import Instant
from games.site.headings import in_words
from games.site.writers import csv_bytes, workbook_of

_COLUMNS = ("full_name", "reference", "username", "link", "expires_at")


class Slip(Struct):
    """`link` sets the password once, until `expires_at`. It is null for a member who has no link waiting."""

    name: str
    reference: str | None
    username: str | None
    link: str | None = None
    expires_at: Instant | None = None


def slip_of(request: HttpRequest, member: Membership, account: ClubAccount | None) -> Slip:
    slip = Slip(member.full_name, member.reference or None, member.user.username)
    if account and links.is_waiting(account):
        slip.link, slip.expires_at = request.build_absolute_uri(links.address_of(account)), links.expiry_of(account)
    return slip


def as_csv(slips: Sequence[Slip]) -> bytes:
    return csv_bytes([_COLUMNS, *map(_row, slips)])


def as_workbook(slips: Sequence[Slip]) -> bytes:
    return workbook_of(in_words(_COLUMNS, language.current()), list(map(_row, slips)))


def _row(slip: Slip) -> Sequence[object]:
    until = slip.expires_at and slip.expires_at.isoformat(timespec="minutes")
    return slip.name, slip.reference, slip.username, slip.link, until
