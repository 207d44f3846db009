"""`/metrics`. It has a token of its own, which opens nothing else and works while the database is down."""

import os
from http import HTTPStatus

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, REGISTRY, CollectorRegistry, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from kille_project.monitoring.queues import QueueCollector


@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.KILLE_METRICS_TOKEN:
        return _refusal(HTTPStatus.NOT_FOUND, "Metrics are off. Set KILLE_METRICS_TOKEN to turn them on.")
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not constant_time_compare(token, settings.KILLE_METRICS_TOKEN):
        response = _refusal(HTTPStatus.UNAUTHORIZED, "Send KILLE_METRICS_TOKEN as `Authorization: Bearer TOKEN`.")
        response["WWW-Authenticate"] = "Bearer"
        return response
    registry = CollectorRegistry()
    # Our gunicorn settings name the folder. Under another server there are only this process's numbers.
    registry.register(MultiProcessCollector(None) if "PROMETHEUS_MULTIPROC_DIR" in os.environ else REGISTRY)
    registry.register(QueueCollector())
    return HttpResponse(generate_latest(registry), CONTENT_TYPE_PLAIN_0_0_4)


def _refusal(status: HTTPStatus, reason: str) -> HttpResponse:
    return HttpResponse(f"{reason}\n", "text/plain; charset=utf-8", status)
