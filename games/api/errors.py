"""Every error, in the one shape of drf-standardized-errors."""

import logging
from typing import Any

import msgspec
from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.db import InterfaceError, OperationalError
from drf_spectacular.utils import extend_schema
from drf_standardized_errors import handler
from rest_framework import exceptions, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.api.formats import JSONRenderer
from games.common.errors import BusyError, ConflictError, ForbiddenError, InvalidError, RefusalError, TooLargeError
from games.records.faults import Fault, RecordError
from games.rules.cards import Card
from games.rules.visibility import HiddenCardsError

logger = logging.getLogger(__name__)

_STATUSES: dict[type[RefusalError], int] = {
    InvalidError: status.HTTP_400_BAD_REQUEST,
    ForbiddenError: status.HTTP_403_FORBIDDEN,
    ConflictError: status.HTTP_409_CONFLICT,
    TooLargeError: status.HTTP_413_REQUEST_ENTITY_TOO_LARGE,
    BusyError: status.HTTP_429_TOO_MANY_REQUESTS,
}


class Problem(msgspec.Struct, omit_defaults=True):
    """One thing that is wrong. `code` is stable and `attr` names the input; the rest comes where it applies."""

    code: str
    detail: str
    attr: str | None
    record: int | None = None
    line: int | None = None
    deal: int | None = None
    move: int | None = None
    player: str | None = None
    seq: int | None = None
    legal_moves: list[str] | None = None
    legal_cards: list[Card] | None = None


class ErrorResponse(msgspec.Struct):
    """`type` is `validation_error`, `client_error` or `server_error`."""

    type: str
    errors: list[Problem]


class ExceptionHandler(handler.ExceptionHandler):
    """Adds the service's own refusals to those of DRF."""

    def run(self) -> Response | None:
        # An error is JSON even where CSV was asked for.
        if request := self.context.get("request"):
            request.accepted_renderer, request.accepted_media_type = JSONRenderer(), JSONRenderer.media_type
        match self.exc:
            case RecordError(faults=faults):
                too_large = any(fault.code == "too_large" for fault in faults)
                return _reply(_STATUSES[TooLargeError if too_large else InvalidError], list(map(_problem, faults)))
            case RefusalError() as refusal:
                reply = _reply(
                    _STATUSES[type(refusal)], [Problem(refusal.code, str(refusal), refusal.field, **refusal.extra)]
                )
                if isinstance(refusal, BusyError):
                    reply["Retry-After"] = str(refusal.seconds)
                return reply
            case HiddenCardsError() as hidden:
                return _reply(status.HTTP_403_FORBIDDEN, [Problem(hidden.code, str(hidden), "seat")])
            case RequestDataTooBig():
                return _reply(
                    status.HTTP_413_REQUEST_ENTITY_TOO_LARGE, [Problem("too_large", "The body is too large.", None)]
                )
            case SuspiciousOperation():
                return _reply(
                    status.HTTP_400_BAD_REQUEST, [Problem("invalid", "The request has too many parts.", None)]
                )
            case OperationalError() | InterfaceError():
                logger.error("The database does not answer: %s", type(self.exc).__name__)
                reply = _reply(
                    status.HTTP_503_SERVICE_UNAVAILABLE,
                    [Problem("database_unavailable", "The database does not answer. Try again shortly.", None)],
                )
                reply["Retry-After"] = "5"
                return reply
        return super().run()


@extend_schema(exclude=True)
class NoSuchRoute(APIView):
    authentication_classes = permission_classes = throttle_classes = ()

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        raise exceptions.NotFound("There is no such route. Routes end with a slash, and /api/v1/docs/ lists them.")


def _problem(fault: Fault) -> Problem:
    return Problem(fault.code, str(fault), fault.field, fault.record, fault.line, fault.deal, fault.move, fault.player)


def _reply(code: int, problems: list[Problem]) -> Response:
    kind = (
        "validation_error"
        if code == status.HTTP_400_BAD_REQUEST
        else "server_error"
        if status.is_server_error(code)
        else "client_error"
    )
    return Response(ErrorResponse(kind, problems), status=code)
