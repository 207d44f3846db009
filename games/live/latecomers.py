"""Knowing somebody who came for a seat, so that they can be told why they got none, even if the game is private."""

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from games.tables.finding import is_invitation
from games.tables.models import Table

# So that an invitation outlives logging in or signing up.
_INVITE_COOKIE = "invite"
# For somebody who needed no invitation. It opens nothing.
_WAITED_COOKIE = "waited"


def invite_in(request: HttpRequest) -> str:
    return request.GET.get("invite") or request.COOKIES.get(_INVITE_COOKIE, "")


def remember(request: HttpRequest, response: HttpResponse, table: Table) -> None:
    """Note that this browser has been offered a seat at the table."""
    path, invite = reverse("table", args=[table.pk]), invite_in(request)
    if is_invitation(table, invite):
        response.set_cookie(_INVITE_COOKIE, invite, path=path, httponly=True, samesite="Lax")
    else:
        response.set_signed_cookie(_WAITED_COOKIE, str(table.pk), path=path, httponly=True, samesite="Lax")


def came_for_a_seat(request: HttpRequest, table: Table) -> bool:
    return is_invitation(table, invite_in(request)) or request.get_signed_cookie(_WAITED_COOKIE, "") == str(table.pk)


def missed_table(request: HttpRequest, table_id: int) -> Table | None:
    """The table, if they came for a seat at it and it is not open any more. They may have no right to see it."""
    table = Table.objects.unscoped().filter(pk=table_id).exclude(status=Table.Status.OPEN).first()
    return table if table and came_for_a_seat(request, table) else None
