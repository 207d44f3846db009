"""Files that come over HTTP."""

from django.http import HttpRequest

from games.common import limits
from games.common.errors import TooLargeError
from games.common.limits import MEBIBYTE

# Room for the headers of a multipart form.
_ENVELOPE_BYTES = 10_000


def refuse_large_upload(request: HttpRequest) -> None:
    """Refuse by the stated length, before any of the body is read."""
    length = request.META.get("CONTENT_LENGTH") or ""
    if length.isdecimal() and int(length) > limits.UPLOAD_BYTES + _ENVELOPE_BYTES:
        most = limits.UPLOAD_BYTES // MEBIBYTE
        raise TooLargeError(
            f"An upload may have {most} MiB. Split the file, or use `kille import_games`.", code="too_large"
        )
