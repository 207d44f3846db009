from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin

from games.accounts import permissions
from games.api import errors as api_errors
from games.api.errors import refusal_for
from games.common import limits
from games.db.snapshots import release_connection
from games.serving import heavy
from games.web.errors import refused


class FairShareMiddleware(MiddlewareMixin):
    """Keeps one request from holding up the others. It must come before any that reads the body."""

    def process_request(self, request: HttpRequest) -> None:
        if client := request.META.get("gunicorn.socket"):
            client.settimeout(limits.SILENT_CLIENT_SECONDS)

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *_: object) -> HttpResponse | None:
        try:
            helper = heavy.helper_for(request, view) if settings.KILLE_HELPERS else None
            return heavy.answer_in(helper, request) if helper else None
        except Exception as error:
            if (refusal := refusal_for(error)) is None:
                raise
            return api_errors.refused(refusal) if hasattr(view, "cls") else refused(request, refusal)

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        # Django would keep it until the client has taken the last byte.
        release_connection()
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
        if permissions.may_read(AnonymousUser()):
            return None
        return super().process_view(request, view_func, view_args, view_kwargs)


class RefusalMiddleware(MiddlewareMixin):
    """Shows a refusal that no view has dealt with as a page."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        refusal = refusal_for(exception)
        return refused(request, refusal) if refusal else None
