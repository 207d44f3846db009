"""Requests that are large or slow. A web process takes only so many at once, and answers them in a helper."""

import io
import shutil
import socket
import tempfile
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import cache
from http.cookies import SimpleCookie
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from django.core.handlers.wsgi import WSGIHandler, WSGIRequest
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse

from games.common import limits
from games.common.errors import BusyError, TooLargeError
from games.common.language import _, gettext_noop
from games.common.limits import MEBIBYTE
from games.site.serving import callers, helpers
from games.site.serving.helpers import Helper
from games.site.serving.rate_limits import address_of, caller_of

Work = Literal["downloads", "analyses and checks", "imports", "large uploads"]
_TOO_MANY: dict[Work, str] = {
    "downloads": gettext_noop("Too many downloads are going on. Try again shortly."),
    "analyses and checks": gettext_noop("Too many analyses and checks are going on. Try again shortly."),
    "imports": gettext_noop("Too many imports are going on. Try again shortly."),
    "large uploads": gettext_noop("Too many large uploads are going on. Try again shortly."),
}
# Room for the headers of a multipart form.
_ENVELOPE_BYTES = 10_000
# The most that deploy/nginx.conf passes on.
_PROXY_BYTES = limits.UPLOAD_BYTES + MEBIBYTE
ViewT = TypeVar("ViewT", bound=Callable[..., Any])
Choice = Callable[[HttpRequest], Helper | None]
_MARK = "helper_for"


class ConcurrencyLimit:
    def __init__(self, what: Work, *, places: int, places_each: int) -> None:
        self.what, self.places, self.places_each = what, places, places_each
        self._lock = threading.Lock()
        self._taken = Counter[str]()

    def enter(self, caller: str) -> Callable[[], None]:
        """Gives the function to leave by, which may be called more than once."""
        with self._lock:
            if self._taken.total() >= self.places or self._taken[caller] >= self.places_each:
                raise BusyError(_(_TOO_MANY[self.what]), seconds=5)
            self._taken[caller] += 1
        staying = Counter([caller])

        def leave() -> None:
            with self._lock:
                self._taken -= staying
                staying.clear()

        return leave

    @contextmanager
    def staying(self, caller: str) -> Iterator[None]:
        leave = self.enter(caller)
        try:
            yield
        finally:
            leave()


DOWNLOADS = ConcurrencyLimit("downloads", places=32, places_each=24)


class _Parts:
    """A generator that is closed before its first step would never give up its place."""

    def __init__(self, content: Iterator[bytes], leave: Callable[[], None]) -> None:
        self._content, self.close = content, leave

    def __iter__(self) -> Iterator[bytes]:
        yield from self._content
        self.close()


def download(request: HttpRequest, content: Iterator[bytes], name: str, kind: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return StreamingHttpResponse(
        _Parts(content, DOWNLOADS.enter(caller_of(request))), content_type=kind, headers=headers
    )


LIMITS = {
    helpers.for_reading: ConcurrencyLimit("analyses and checks", places=32, places_each=24),
    helpers.for_writing: ConcurrencyLimit("imports", places=32, places_each=24),
}
LARGE_UPLOADS = ConcurrencyLimit("large uploads", places=32, places_each=24)


def stated_length(request: HttpRequest) -> int:
    length = request.META.get("CONTENT_LENGTH") or ""
    return int(length) if length.isdecimal() else 0


def is_too_large(request: HttpRequest) -> bool:
    return is_cut_by_the_proxy(request) or stated_length(request) > limits.UPLOAD_BYTES + _ENVELOPE_BYTES


def is_cut_by_the_proxy(request: HttpRequest) -> bool:
    """deploy/nginx.conf leaves out a body that is past its own limit, and says so."""
    return "HTTP_X_BODY_TOO_LARGE" in request.META


def refuse_large_upload(request: HttpRequest) -> None:
    """Refuse by the stated length, before any of the body is read."""
    if is_too_large(request):
        most = limits.UPLOAD_BYTES // MEBIBYTE
        raise TooLargeError(
            _("An upload may have {most} MiB. Split the file, or use `kille import_games`.", most=most),
            code="too_large",
        )


def discard_unread_body(request: HttpRequest) -> None:
    """gunicorn hangs up on a body that was refused unread. A proxy that is still sending it then answers 502."""
    if "gunicorn.socket" in request.META and 0 < stated_length(request) <= _PROXY_BYTES:
        with suppress(OSError):
            while request.META["wsgi.input"].read(MEBIBYTE):
                pass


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
    return choose(request) if choose and not is_too_large(request) else None


def answer_in(helper: Helper, request: HttpRequest) -> HttpResponse:
    environ = {name: value for name, value in request.META.items() if isinstance(value, str)}
    # The body is read first, so that a slow sender holds no place in the line.
    with (
        _put_aside(request) as body,
        LIMITS[helper].staying(caller := address_of(request)),
        callers.copy_of_connection(request) if helper is helpers.for_writing else nullcontext() as client,
    ):
        reply = helper.call(caller, _answer, environ, body, client)
    response = HttpResponse(reply.content, status=reply.status, headers=reply.headers)
    response.cookies = reply.cookies
    return response


@contextmanager
def _put_aside(request: HttpRequest) -> Iterator[bytes | Path]:
    if stated_length(request) <= MEBIBYTE:
        yield request.read()
        return
    with LARGE_UPLOADS.staying(address_of(request)), tempfile.NamedTemporaryFile(prefix="kille-") as file:
        shutil.copyfileobj(request, file)
        file.flush()
        yield Path(file.name)


def _answer(environ: dict[str, str], body: bytes | Path, client: socket.socket | None) -> _Reply:
    with client or nullcontext(), io.BytesIO(body) if isinstance(body, bytes) else body.open("rb") as stream:
        request = WSGIRequest({**environ, "wsgi.input": stream, callers.CONNECTION: client})
        response = _application().get_response(request)
        try:
            return _Reply(response.status_code, dict(response.headers), response.cookies, b"".join(response))
        finally:
            response.close()


@cache
def _application() -> WSGIHandler:
    return WSGIHandler()


def in_a_helper(request: HttpRequest) -> helpers.Helper | None:
    """For `@heavy`, on a page that may delete many games."""
    return helpers.for_writing if request.method == "POST" else None
