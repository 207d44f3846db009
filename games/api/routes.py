"""The base of every view, and the decorator that ties a route's inputs and output to the OpenAPI document."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, wraps
from types import GenericAlias
from typing import Any, Literal

import msgspec
from django.http import HttpResponseBase, QueryDict
from drf_spectacular.utils import extend_schema
from rest_framework import status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from games.api.inputs import ID_PATTERN, Input
from games.common.errors import InvalidError
from games.db.paging import Cursor, Page
from games.db.snapshots import release_connection
from games.serving.bodies import stated_length

Handler = Callable[..., Any]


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
                raise InvalidError("Send the body with a Content-Length, not in chunks.", code="length_required")
            parameters = query.parse(_own_parameters(request))
            if query is not Input:
                kwargs["query"] = parameters
            if stated_length(request):  # The body may come slowly.
                release_connection()
            if body is not None:
                kwargs["body"] = body.parse(request.data)
            elif "request" not in schema and request.data:
                Input.parse(request.data)
            result = handler(self, request, **kwargs)
            return result if isinstance(result, HttpResponseBase) else Response(result, status=code)

        defaults: dict[str, Any] = {
            "parameters": [] if query is Input else [query],
            "request": body,
            "responses": {code: returns},
        }
        return extend_schema(operation_id=operation_id, **(defaults | schema))(view)

    return decorate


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


def paging(query: dict[str, Any]) -> dict[str, Any]:
    """Take the paging parameters out of a parsed query, leaving its filters."""
    return {"cursor": query.pop("cursor", None), "size": query.pop("page_size")}


def paged(request: Request, page: Page[Any], rows: Sequence[object] | None = None) -> Mapping[str, object]:
    links = {"next": link_to(request, page.next), "previous": link_to(request, page.previous)}
    return {**links, "results": page.rows if rows is None else rows}


def link_to(request: Request, cursor: Cursor | None) -> str | None:
    return replace_query_param(request.build_absolute_uri(), "cursor", str(cursor)) if cursor else None


def _own_parameters(request: Request) -> QueryDict:
    """The query string less `format`, which DRF has dealt with."""
    parameters = request.query_params.copy()
    parameters.pop("format", None)
    return parameters
