"""`/healthz` and `/readyz`."""

from django.db import Error, connection
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.live import heartbeats
from games.upkeep import disk


@require_safe
@never_cache
def alive(_request: HttpRequest) -> JsonResponse:
    return _answer({"database": _database_answers()})


@require_safe
@never_cache
def ready(_request: HttpRequest) -> JsonResponse:
    database = _database_answers()
    has_room = not (disk.is_full() if database else disk.is_full_here())
    return _answer({"database": database, "background": database and heartbeats.all_is_well(), "disk": has_room})


def _database_answers() -> bool:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        return False
    return True


def _answer(checks: dict[str, bool]) -> JsonResponse:
    well = all(checks.values())
    return JsonResponse({"status": "ok" if well else "unavailable", **checks}, status=200 if well else 503)
