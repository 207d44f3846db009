"""Counting and timing requests."""

import time
from functools import cache
from http import HTTPMethod

from django.conf import settings
from django.contrib.admindocs.views import simplify_regex
from django.core.handlers.wsgi import WSGIHandler
from django.http import HttpRequest, HttpResponseBase
from prometheus_client import Histogram

_DURATION = Histogram(
    "kille_http_request_duration_seconds",
    "The time until a reply begins. A long poll's wait is included.",
    ["route", "method", "status"],
    buckets=[0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 65, 600],
)
_readable = cache(simplify_regex)


class MeasuringHandler(WSGIHandler):
    """Not a middleware, since a helper process runs those again and the request would count twice."""

    def get_response(self, request: HttpRequest) -> HttpResponseBase:
        started = time.perf_counter()
        response = super().get_response(request)
        method = request.method if request.method in HTTPMethod.__members__ else "other"
        _DURATION.labels(_route_of(request), method, response.status_code).observe(time.perf_counter() - started)
        return response


def _route_of(request: HttpRequest) -> str:
    """Never the path itself, which has names and secrets in it, and is the caller's to make up."""
    if request.resolver_match:
        return _readable(request.resolver_match.route)
    return "static" if request.path.startswith(str(settings.STATIC_URL)) else "other"
