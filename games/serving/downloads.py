"""A file that is sent as it is made. A download may be paused, so meanwhile it holds only its thread and its place."""

from collections.abc import Callable, Iterator

from django.http import HttpRequest, StreamingHttpResponse

from games.accounts.rate_limits import caller_of
from games.serving.rooms import Room

ROOM = Room("downloads", places=32, places_each=24)


class _Parts:
    """A generator that is closed before its first step would never leave the room."""

    def __init__(self, content: Iterator[bytes], leave: Callable[[], None]) -> None:
        self._content, self.close = content, leave

    def __iter__(self) -> Iterator[bytes]:
        yield from self._content
        self.close()


def download(request: HttpRequest, content: Iterator[bytes], name: str, kind: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return StreamingHttpResponse(_Parts(content, ROOM.enter(caller_of(request))), content_type=kind, headers=headers)
