"""Answering a whole request in a helper."""

import io
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from http.cookies import SimpleCookie
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from django.core.handlers.wsgi import WSGIHandler, WSGIRequest
from django.http import HttpRequest, HttpResponse

from games.accounts.rate_limits import address_of
from games.common.limits import MEBIBYTE
from games.serving import bodies, helpers
from games.serving.helpers import Helper
from games.serving.rooms import Room

ViewT = TypeVar("ViewT", bound=Callable[..., Any])
Choice = Callable[[HttpRequest], Helper | None]

_MARK = "helper_for"
_ROOMS = {
    helpers.for_reading: Room("analyses and checks", places=32, places_each=24),
    helpers.for_writing: Room("imports", places=32, places_each=24),
}
_ON_DISK = Room("large uploads", places=32, places_each=24)


class _Reply(NamedTuple):
    status: int
    headers: dict[str, str]
    cookies: SimpleCookie
    content: bytes


def heavy(choose: Choice = lambda _: helpers.for_reading) -> Callable[[ViewT], ViewT]:
    """Marks a page's view, or an API's handler, that can keep a processor busy. `choose` must not read the body."""

    def mark(view: ViewT) -> ViewT:
        setattr(view, _MARK, choose)
        return view

    return mark


def helper_for(request: HttpRequest, view: Callable[..., Any]) -> Helper | None:
    """A body that is too large is left to its view, which refuses it unread."""
    method = "get" if request.method == "HEAD" else (request.method or "").lower()
    if api_view := getattr(view, "cls", None):
        view = getattr(api_view, getattr(view, "actions", {}).get(method, method), view)
    choose: Choice | None = getattr(view, _MARK, None)
    return choose(request) if choose and not bodies.is_too_large(request) else None


def answer_in(helper: Helper, request: HttpRequest) -> HttpResponse:
    environ = {name: value for name, value in request.META.items() if isinstance(value, str)}
    # The body is read first, so that a slow sender holds no place in the line.
    with _put_aside(request) as body, _ROOMS[helper].staying(caller := address_of(request)):
        reply = helper.call(caller, _answer, environ, body)
    response = HttpResponse(reply.content, status=reply.status, headers=reply.headers)
    response.cookies = reply.cookies
    return response


@contextmanager
def _put_aside(request: HttpRequest) -> Iterator[bytes | Path]:
    if bodies.stated_length(request) <= MEBIBYTE:
        yield request.read()
        return
    with _ON_DISK.staying(address_of(request)), tempfile.NamedTemporaryFile(prefix="kille-") as file:
        shutil.copyfileobj(request, file)
        file.flush()
        yield Path(file.name)


def _answer(environ: dict[str, str], body: bytes | Path) -> _Reply:
    with io.BytesIO(body) if isinstance(body, bytes) else body.open("rb") as stream:
        response = _application().get_response(WSGIRequest({**environ, "wsgi.input": stream}))
        try:
            return _Reply(response.status_code, dict(response.headers), response.cookies, b"".join(response))
        finally:
            response.close()


@cache
def _application() -> WSGIHandler:
    return WSGIHandler()
