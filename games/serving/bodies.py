"""A request's body, before any of it is read."""

from django.http import HttpRequest

from games.common import limits

# Room for the headers of a multipart form.
_ENVELOPE_BYTES = 10_000


def stated_length(request: HttpRequest) -> int:
    length = request.META.get("CONTENT_LENGTH") or ""
    return int(length) if length.isdecimal() else 0


def is_too_large(request: HttpRequest) -> bool:
    return stated_length(request) > limits.UPLOAD_BYTES + _ENVELOPE_BYTES
