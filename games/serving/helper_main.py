"""A helper's process. Its arguments are the descriptor of its socket, and its niceness."""

import os
import signal
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection

import django
from django.db import close_old_connections


def main(descriptor: int, niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_the_web_process, daemon=True).start()
    os.nice(niceness)
    django.setup()
    with suppress(EOFError, ConnectionError), Connection(descriptor) as pipe:
        while True:
            work, args, kwargs = pipe.recv()
            pipe.send(work(*args, **kwargs))
            close_old_connections()


def _exit_with_the_web_process() -> None:
    """It holds the other end of standard input, and never writes to it."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
