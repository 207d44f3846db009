from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin

from games.accounts import permissions
from games.api.errors import refusal_for
from games.web.errors import refused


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
