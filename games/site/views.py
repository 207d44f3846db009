"""The pages for what went wrong, and the language switch."""

import sys
from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_safe

from games.common.errors import RefusalError, UnavailableError
from games.common.language import _, gettext_noop
from games.rules.cards import Card
from games.site.db.outages import refusal_for
from games.site.forms import onward


class Mishap(NamedTuple):
    card: Card
    heading: str
    advice: str


_MISHAPS = {
    400: Mishap(
        Card.MASK,
        gettext_noop("That made no sense to us"),
        gettext_noop("Check the address, or go back and try again."),
    ),
    403: Mishap(
        Card.HUSSAR,
        gettext_noop("The Hussar bars the way"),
        gettext_noop("This is not yours to see or do. Log in as somebody who may."),
    ),
    404: Mishap(
        Card.INN,
        gettext_noop("Go past the Inn!"),
        gettext_noop("Nothing is at this address, or it is private. Check it, or log in as somebody who may see it."),
    ),
    405: Mishap(
        Card.HUSSAR,
        gettext_noop("Nothing was saved"),
        gettext_noop("This address is for a button. If you have just logged in, go back and press it again."),
    ),
    409: Mishap(Card.CUCKOO, gettext_noop("Things have moved on"), gettext_noop("Go back and reload the page.")),
    410: Mishap(Card.INN, gettext_noop("Go past the Inn!"), gettext_noop("What was at this address has been removed.")),
    412: Mishap(Card.CUCKOO, gettext_noop("Things have moved on"), gettext_noop("Go back and reload the page.")),
    413: Mishap(Card.FLOWERPOT, gettext_noop("That is too much at once"), gettext_noop("Go back and send less.")),
    429: Mishap(Card.CAVALIER, gettext_noop("Hold your horses"), gettext_noop("Wait a moment, then try again.")),
    500: Mishap(
        Card.PIG,
        gettext_noop("The Pig bit back"),
        gettext_noop("The fault is ours. Try again, and tell the site's admin if it stays."),
    ),
    503: Mishap(
        Card.CUCKOO, gettext_noop("The service is held up"), gettext_noop("Wait a moment, then reload this page.")
    ),
}
_STALE_FORM = Mishap(
    Card.HUSSAR,
    gettext_noop("Nothing was saved"),
    gettext_noop("The form is too old, or cookies are off. Reload it and try again."),
)
_NOT_THERE_NOW = Mishap(
    Card.INN,
    gettext_noop("Nothing was saved"),
    gettext_noop("What this was for has been removed since you opened the page, or is not yours to see any more."),
)
_LOGIN_ENDED = Mishap(
    Card.HUSSAR,
    gettext_noop("Nothing was saved"),
    gettext_noop("Your login has ended. Log in, and save again."),
)


def refused(request: HttpRequest, refusal: RefusalError) -> HttpResponse:
    if isinstance(refusal, UnavailableError):
        response = _bare_page(refusal.status, str(refusal))
    else:
        response = _page(request, refusal.status, str(refusal), login_helps=refusal.code != "invalid_invite")
    for name, value in refusal.headers.items():
        response[name] = value
    return response


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _bare_page(HTTPStatus.BAD_REQUEST)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _page(request, HTTPStatus.FORBIDDEN)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return _page(request, HTTPStatus.FORBIDDEN, mishap=_STALE_FORM)


def returning_text(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Above `form_page`, for a form with a long text, which would be lost on the way through the login page.

    The form names that field in `text_to_return`, and the page of any error then shows the text.
    """

    @login_not_required
    @wraps(view)
    def guarded(request: HttpRequest, **path: str) -> HttpResponse:
        if not request.user.is_authenticated and _text_to_return(request):
            return _page(request, HTTPStatus.FORBIDDEN, mishap=_LOGIN_ENDED)
        return view(request, **path)

    return guarded


def _text_to_return(request: HttpRequest) -> str:
    """A body that is still unread may be too large to read."""
    return request.POST.get(request.POST.get("text_to_return", ""), "") if "_post" in vars(request) else ""


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _page(request, HTTPStatus.NOT_FOUND, mishap=_NOT_THERE_NOW if request.method == "POST" else None)


def only_for_a_form(request: HttpRequest) -> HttpResponse:
    return _page(request, HTTPStatus.METHOD_NOT_ALLOWED)


def server_error(request: HttpRequest) -> HttpResponse:
    """A lost database is told apart here, since it can strike in middleware too."""
    refusal = refusal_for(sys.exception())
    return refused(request, refusal) if refusal else _bare_page(HTTPStatus.INTERNAL_SERVER_ERROR)


def _page(
    request: HttpRequest, status: int, reason: str = "", *, mishap: Mishap | None = None, login_helps: bool = True
) -> HttpResponse:
    # After a form, the way on is the page that the form was on.
    is_a_form = request.method == "POST"
    back = _came_from(request)
    context = _context(status, reason, mishap) | {
        "back": back,
        "is_a_form": is_a_form,
        "unsent": _text_to_return(request),
    }
    if status in (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND) and login_helps and not request.user.is_authenticated:
        context["after_login"] = (back or reverse("home")) if is_a_form else request.get_full_path()
    return render(request, "site/error.html", context, status=status)


def _bare_page(status: int, reason: str = "") -> HttpResponse:
    """Rendered without the request, whose user and session may be what failed."""
    return HttpResponse(render_to_string("site/error.html", _context(status, reason)), status=status)


def _context(status: int, reason: str, mishap: Mishap | None = None) -> dict[str, object]:
    card, heading, advice = mishap or _MISHAPS[status]
    # A refusal that knows what to do about it says so in a second sentence.
    said = [reason] if ". " in reason else [reason, _(advice)]
    return {"status": status, "card": card, "heading": _(heading), "text": " ".join(filter(None, said))}


def _came_from(request: HttpRequest) -> str | None:
    """The address of the page before, if that is one of ours."""
    referrer = request.headers.get("Referer", "")
    if not url_has_allowed_host_and_scheme(referrer, request.get_host()):
        return None
    address = urlsplit(referrer)._replace(scheme="", netloc="").geturl()
    return address if address.startswith("/") and url_has_allowed_host_and_scheme(address, None) else None


@login_not_required
@require_safe
def choose_language(request: HttpRequest, code: str) -> HttpResponseBase:
    """A link and not a form, so that a page needs no CSRF cookie for it. It changes nothing but a cookie."""
    if code not in dict(settings.LANGUAGES):
        raise Http404
    response = redirect(onward(request) or "home")
    response.set_cookie(settings.LANGUAGE_COOKIE_NAME, code, max_age=settings.LANGUAGE_COOKIE_AGE, samesite="Lax")
    return response
