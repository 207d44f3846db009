"""Why a request is refused. The API, the pages and the commands each show these in their own way."""

from typing import Any


class RefusalError(Exception):
    """`code` is stable, `field` names the input at fault, and `extra` is for a program to read."""

    def __init__(self, reason: str, *, code: str, field: str | None = None, **extra: Any) -> None:
        super().__init__(reason)
        self.code = code
        self.field = field
        self.extra = extra


class InvalidError(RefusalError):
    """The input is wrong."""


class ForbiddenError(RefusalError):
    """The caller may not do this."""


class ConflictError(RefusalError):
    """It cannot be done as things stand."""


class TooLargeError(RefusalError):
    """The input is past a stated limit."""


class BusyError(RefusalError):
    """Too much has been asked. It may be tried again in `seconds`."""

    def __init__(self, reason: str, *, seconds: int) -> None:
        super().__init__(reason, code="throttled")
        self.seconds = seconds
