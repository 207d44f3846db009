"""Whether the caller of a request that a helper answers is still there to get the reply."""

import logging
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager

from django.http import HttpRequest

from games.common.errors import UnavailableError

logger = logging.getLogger(__name__)
# Where a helper's request has its copy of the connection.
CONNECTION = "kille.connection"


@contextmanager
def copy_of_connection(request: HttpRequest) -> Iterator[socket.socket | None]:
    """A plain socket, which multiprocessing can send to another process."""
    if client := request.META.get("gunicorn.socket"):
        with socket.socket(fileno=os.dup(client.fileno())) as copy:
            yield copy
    else:
        yield None


def refuse_if_gone(request: HttpRequest) -> None:
    """A proxy hangs up when its time limit is reached, and tells the caller that the request failed."""
    if (client := request.META.get(CONNECTION)) and _has_hung_up(client):
        logger.warning("A caller hung up, so nothing was stored. A proxy's time limit may be too short.")
        raise UnavailableError("The caller has hung up.", code="interrupted")


def _has_hung_up(client: socket.socket) -> bool:
    try:
        return not client.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
    except OSError as error:
        return not isinstance(error, BlockingIOError)
