"""The pages for what went wrong."""

import sys
from http import HTTPStatus
from typing import NamedTuple

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from games.common.errors import BusyError, ConflictError, ForbiddenError, RefusalError, TooLargeError
from games.rules.cards import Card


class Mishap(NamedTuple):
    card: Card
    heading: str
    advice: str


_MISHAPS = {
    400: Mishap(Card.MASK, "That made no sense to us", "Check the address, or go back and try again."),
    403: Mishap(Card.HUSSAR, "The Hussar bars the way", "This is not yours to see or do. Log in as somebody who may."),
    404: Mishap(Card.INN, "Go past the Inn!", "Nothing is at this address. Check it, or look in the history."),
    409: Mishap(Card.CUCKOO, "Things have moved on", "Go back and reload the page."),
    413: Mishap(Card.FLOWERPOT, "That is too much at once", "Go back and send less."),
    429: Mishap(Card.CAVALIER, "Hold your horses", "Wait a moment, then try again."),
    500: Mishap(Card.PIG, "The Pig bit back", "The fault is ours. Try again, and tell the site's admin if it stays."),
    503: Mishap(Card.CUCKOO, "The database does not answer", "Wait a moment, then reload this page."),
}
_STATUSES: dict[type[RefusalError], int] = {
    ForbiddenError: HTTPStatus.FORBIDDEN,
    ConflictError: HTTPStatus.CONFLICT,
    TooLargeError: HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    BusyError: HTTPStatus.TOO_MANY_REQUESTS,
}


def refused(request: HttpRequest, refusal: RefusalError) -> HttpResponse:
    response = _page(request, _STATUSES.get(type(refusal), HTTPStatus.BAD_REQUEST), str(refusal))
    if isinstance(refusal, BusyError):
        response["Retry-After"] = refusal.seconds
    return response


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _bare_page(HTTPStatus.BAD_REQUEST)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _page(request, HTTPStatus.FORBIDDEN)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return _page(request, HTTPStatus.FORBIDDEN, "The form is too old, or cookies are off. Reload it and try again.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _page(request, HTTPStatus.NOT_FOUND)


def server_error(request: HttpRequest) -> HttpResponse:
    """A lost database is told apart here, since it can strike in middleware too."""
    if not isinstance(sys.exception(), OperationalError | InterfaceError):
        return _bare_page(HTTPStatus.INTERNAL_SERVER_ERROR)
    response = _bare_page(HTTPStatus.SERVICE_UNAVAILABLE)
    response["Retry-After"] = 5
    return response


def _page(request: HttpRequest, status: int, reason: str = "") -> HttpResponse:
    context = {"status": status, "mishap": _MISHAPS[status], "reason": reason}
    return render(request, "games/error.html", context, status=status)


def _bare_page(status: int) -> HttpResponse:
    """Rendered without the request, whose user and session may be what failed."""
    context = {"status": status, "mishap": _MISHAPS[status]}
    return HttpResponse(render_to_string("games/error.html", context), status=status)
