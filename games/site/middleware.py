"""What is done around every request."""

from collections.abc import Callable
from contextlib import ExitStack
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotAllowed
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.utils import timezone, translation
from django.utils.cache import patch_vary_headers
from django.utils.deprecation import MiddlewareMixin

from games.common import limits
from games.common.errors import RefusalError
from games.site import roles
from games.site.api import errors as api_errors
from games.site.db.outages import refusal_for
from games.site.db.snapshots import release_connection
from games.site.serving import idempotency
from games.site.serving.heavy import (
    answer_in,
    discard_unread_body,
    helper_for,
    is_cut_by_the_proxy,
    refuse_large_upload,
)
from games.site.views import only_for_a_form, refused
from games.site.zones import zone_of_browser


class ReaderMiddleware:
    """A page goes by the language switch and then the browser. The API goes by `Accept-Language` alone, and by UTC."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        is_api, asked = request.path.startswith("/api/"), HttpRequest()
        asked.META = request.META
        if not is_api or request.path.endswith("/docs/"):
            asked.COOKIES = request.COOKIES
        language = translation.get_language_from_request(asked)
        with translation.override(language), timezone.override(None if is_api else zone_of_browser(request)):
            response = self.get_response(request)
        patch_vary_headers(response, ["Accept-Language"])
        response.headers.setdefault("Content-Language", language)
        return response


class FairShareMiddleware(MiddlewareMixin):
    """Keeps one request from holding up the others. It must come before any that reads the body."""

    def process_request(self, request: HttpRequest) -> None:
        if client := request.META.get("gunicorn.socket"):
            client.settimeout(limits.SILENT_CLIENT_SECONDS)

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *_: object) -> HttpResponse | None:
        try:
            if is_cut_by_the_proxy(request):
                refuse_large_upload(request)
            helper = helper_for(request, view) if settings.KILLE_HELPERS else None
            return answer_in(helper, request) if helper else None
        except Exception as error:
            if (refusal := refusal_for(error)) is None:
                raise
            return api_errors.refused(refusal) if hasattr(view, "cls") else refused(request, refusal)

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        # Django would keep it until the client has taken the last byte.
        release_connection()
        if settings.SECURE_PROXY_SSL_HEADER:
            discard_unread_body(request)
        return response


class PrivateSiteMiddleware(LoginRequiredMiddleware):
    """Under KILLE_PRIVATE every page needs a login, unless it is marked as open. The API guards itself."""

    def process_view(
        self,
        request: HttpRequest,
        view_func: Callable[..., HttpResponseBase],
        view_args: tuple[Any, ...],
        view_kwargs: dict[Any, Any],
    ) -> HttpResponseBase | None:
        # Asked of nobody in particular, since finding the user takes the database.
        if roles.may_read(AnonymousUser()):
            return None
        return super().process_view(request, view_func, view_args, view_kwargs)


class RefusalMiddleware(MiddlewareMixin):
    """Shows a refusal that no view has dealt with as a page."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        refusal = refusal_for(exception)
        return refused(request, refusal) if refusal else None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        """A button that is pressed after a login has ended leads through the login page to a GET of its address."""
        if request.method != "GET" or not isinstance(response, HttpResponseNotAllowed):
            return response
        page = only_for_a_form(request)
        page["Allow"] = response["Allow"]
        return page


class SendTwiceMiddleware(MiddlewareMixin):
    """Makes every form safe to send twice, the admin's too. It must come before those that set cookies.

    A form is known by its CSRF token, which is masked anew for each page. One that has done something redirects.
    """

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *_: object) -> HttpResponse | None:
        # The API has its keys, and the import page stores a game only once.
        if request.method != "POST" or getattr(view, "csrf_exempt", False):
            return None
        if len(request.POST.get("csrfmiddlewaretoken", "")) != CSRF_TOKEN_LENGTH:
            return None
        try:
            sent = idempotency.digest_of(request)
            cookies = [request.COOKIES.get(name) for name in (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME)]
            submission = idempotency.IdempotentRequest(f"form {cookies} {sent}", sent)
            if (reply := submission.earlier_reply()) is None:
                vars(request)["submission"] = submission, (noting := ExitStack())
                noting.enter_context(submission.noting_effects())
            return reply
        except RefusalError as refusal:
            return refused(request, refusal)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if "submission" in vars(request):
            submission, noting = vars(request)["submission"]
            noting.close()
            if response.has_header("Location"):
                submission.keep(response)
            else:
                submission.give_up(is_refused=response.status_code < HTTPStatus.INTERNAL_SERVER_ERROR)
        return response
