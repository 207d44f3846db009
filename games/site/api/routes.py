"""The base of every view, and the decorator that ties a route's inputs and output to the OpenAPI document."""

import re
from collections.abc import Callable, Iterable
from functools import cache, wraps
from types import GenericAlias
from typing import Any, Literal

import msgspec
from django.http import Http404, HttpResponse, HttpResponseBase
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework import status, viewsets
from rest_framework.decorators import action
from rest_framework.exceptions import APIException
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from games.common import limits
from games.common.errors import InvalidError, RefusalError, UnavailableError
from games.common.language import _
from games.records.mistakes import RecordError
from games.site.api.access import HeavyRequestsAMinute
from games.site.api.conditions import conditions
from games.site.api.formats import TABULAR, own_parameters
from games.site.db.paging import Page
from games.site.db.snapshots import release_connection
from games.site.inputs import ID_PATTERN, Input
from games.site.scopes import reader_of
from games.site.serving import idempotency
from games.site.serving.heavy import is_too_large, stated_length
from games.site.serving.rate_limits import address_of

Handler = Callable[..., Any]

# A string of RFC 8941, which is how the IETF's draft has the key sent. Parameters after it mean nothing here.
_QUOTED_KEY = re.compile(r'"((?:[^"\\]|\\["\\])*)"(?:;.*)?')


class IdViewSet(viewsets.ViewSet):
    lookup_field = "id"
    lookup_value_regex = ID_PATTERN


class SlugViewSet(viewsets.ViewSet):
    lookup_field = "slug"
    lookup_value_regex = r"[\w.@+-]+"


def route(
    operation_id: str,
    returns: Any = None,
    *,
    code: int = status.HTTP_200_OK,
    query: type[Input] = Input,
    body: type[Input] | None = None,
    **schema: Any,
) -> Callable[[Handler], Handler]:
    """Check the query string and the body, hand them to the view as `query` and `body`, and render what it returns.

    Any route refuses a query parameter or a field that it does not know. Put this above `@detail`.
    """

    def decorate(handler: Handler) -> Handler:
        @wraps(handler)
        def view(self: Any, request: Request, **kwargs: Any) -> HttpResponseBase:
            # Django would take such a body for an empty one.
            if "Transfer-Encoding" in request.headers and not request.META.get("CONTENT_LENGTH"):
                raise InvalidError(_("Send the body with a Content-Length, not in chunks."), code="length_required")
            if (key := _idempotency_key(request)) and not is_too_large(request):
                return _once(key, request, lambda: self.finalize_response(request, answer(self, request, **kwargs)))
            return answer(self, request, **kwargs)

        def answer(self: Any, request: Request, **kwargs: Any) -> HttpResponseBase:
            parameters = query.parse(own_parameters(request), reader := reader_of(request))
            if query is not Input:
                kwargs["query"] = parameters
            if stated_length(request):  # The body may come slowly.
                release_connection()
            if body is not None:
                kwargs["body"] = body.parse(request.data, reader)
            elif "request" not in schema and request.data:
                Input.parse(request.data, reader)
            with conditions(self, request, self.kwargs):
                result = handler(self, request, **kwargs)
            return result if isinstance(result, HttpResponseBase) else Response(result, status=code)

        defaults: dict[str, Any] = {
            "parameters": [] if query is Input else [query],
            "request": body,
            "responses": {code: returns},
        }
        return extend_schema(operation_id=operation_id, **(defaults | schema))(view)

    return decorate


def _idempotency_key(request: Request) -> str | None:
    key = None if request.method in SAFE_METHODS else request.headers.get("Idempotency-Key")
    if key and (quoted := _QUOTED_KEY.fullmatch(key)):
        key = re.sub(r"\\(.)", r"\1", quoted[1])
    if key is not None and not 0 < len(key) <= limits.IDEMPOTENCY_KEY:
        reason = _("An Idempotency-Key has 1 to {most} characters.", most=limits.IDEMPOTENCY_KEY)
        raise InvalidError(reason, code="invalid_idempotency_key")
    return key


def _once(key: str, request: Request, answer: Callable[[], Response]) -> HttpResponseBase:
    submission = idempotency.IdempotentRequest(
        f"api {request.user.pk or address_of(request)} {key}", idempotency.digest_of(request._request)
    )
    if earlier := submission.earlier_reply():
        return earlier
    try:
        with submission.noting_effects():
            response: HttpResponse = answer().render()
    except BaseException as error:
        is_refused = isinstance(error, RefusalError | APIException | RecordError | Http404)
        submission.give_up(is_refused=is_refused and not isinstance(error, UnavailableError))
        raise
    submission.keep(response)
    return response


def detail(method: Literal["get", "post"], **options: Any) -> Callable[[Handler], Handler]:
    """A route below one object, named after its handler, as in `tables/{id}/events/`."""
    return action(detail=True, methods=[method], **options)


@cache
def results_of(row: type) -> Any:
    """The type of a reply that is `{"results": […]}`."""
    return msgspec.defstruct(f"{row.__name__}List", [("results", GenericAlias(list, row))])


@cache
def page_of_type(row: type) -> Any:
    """The type of one page of a list."""
    return msgspec.defstruct(
        f"{row.__name__}Page", [("next", str | None), ("previous", str | None), ("results", GenericAlias(list, row))]
    )


def paged(request: Request, page: Page[Any], rows: Iterable[object] | None = None) -> dict[str, object]:
    onward, back = (
        cursor and replace_query_param(request.build_absolute_uri(), "cursor", str(cursor))
        for cursor in (page.next, page.previous)
    )
    return {"next": onward, "previous": back, "results": list(page.rows if rows is None else rows)}


def one_page(rows: Iterable[object]) -> dict[str, object]:
    return {"next": None, "previous": None, "results": list(rows)}


class Figures(APIView):
    renderer_classes = TABULAR


class _WhateverIsAccepted(BaseContentNegotiation):
    """An export's address says what it is, so the Accept header does not matter."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> tuple[Any, str]:
        return renderers[0], renderers[0].media_type


class Export(APIView):
    content_negotiation_class = _WhateverIsAccepted
    throttle_classes = (HeavyRequestsAMinute,)


class SharedLinkInfo(Struct):
    """`url` is the page to send to people. The API's reads of the same thing take `key`."""

    key: str
    url: str
