from django.http import HttpRequest, HttpResponseBase
from django.urls import resolve
from django.utils.deprecation import MiddlewareMixin

_PATHS = frozenset({"/healthz", "/readyz", "/metrics"})


class MonitoringMiddleware(MiddlewareMixin):
    """Answers monitors before the Host check and the redirect to HTTPS, since they ask each machine by its address.

    That is safe because these views read neither the Host header nor a cookie.
    """

    def process_request(self, request: HttpRequest) -> HttpResponseBase | None:
        if request.path_info not in _PATHS:
            return None
        request.resolver_match = resolve(request.path_info)
        response: HttpResponseBase = request.resolver_match.func(request)
        return response
