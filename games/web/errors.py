"""The pages for what went wrong."""

import sys
from http import HTTPStatus
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from games.api.errors import refusal_for
from games.common.errors import RefusalError, UnavailableError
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
    410: Mishap(Card.INN, "Go past the Inn!", "What was at this address has been removed."),
    413: Mishap(Card.FLOWERPOT, "That is too much at once", "Go back and send less."),
    429: Mishap(Card.CAVALIER, "Hold your horses", "Wait a moment, then try again."),
    500: Mishap(Card.PIG, "The Pig bit back", "The fault is ours. Try again, and tell the site's admin if it stays."),
    503: Mishap(Card.CUCKOO, "The service is held up", "Wait a moment, then reload this page."),
}


def refused(request: HttpRequest, refusal: RefusalError) -> HttpResponse:
    if isinstance(refusal, UnavailableError):
        response = _bare_page(refusal.status, str(refusal))
    else:
        response = _page(request, refusal.status, str(refusal))
    for name, value in refusal.headers.items():
        response[name] = value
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
    refusal = refusal_for(sys.exception())
    return refused(request, refusal) if refusal else _bare_page(HTTPStatus.INTERNAL_SERVER_ERROR)


def _page(request: HttpRequest, status: int, reason: str = "") -> HttpResponse:
    context = {"status": status, "mishap": _MISHAPS[status], "reason": reason}
    return render(request, "games/error.html", context, status=status)


def _bare_page(status: int, reason: str = "") -> HttpResponse:
    """Rendered without the request, whose user and session may be what failed."""
    context = {"status": status, "mishap": _MISHAPS[status], "reason": reason}
    return HttpResponse(render_to_string("games/error.html", context), status=status)
