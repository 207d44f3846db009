"""Stand-ins for what the sandbox lacks. Without them a call for the clock or a file would end the instance.

With them it raises an ordinary exception, which has a line and can be caught.
"""

import builtins
import io
import logging
import os
import posix
import random
import select
import sys
import time
import tokenize
from collections.abc import Callable
from types import BuiltinFunctionType, SimpleNamespace
from typing import Any, NoReturn

from . import own_files

_CLOCKS = ("time", "monotonic", "perf_counter", "process_time", "thread_time", "clock_gettime", "sleep")
_NEED_NO_SYSTEM = ("fspath", "strerror", "getpid", "cpu_count", "putenv", "unsetenv")
_REFUSED = {
    "open": "a script reads its own files with `open`, and no others",
    "subprocess.Popen": "a script cannot start programs",
    **dict.fromkeys(("socket.__new__", "socket.getaddrinfo", "socket.gethostbyname"), "a script has no network"),
}


class Chance:
    """Seeds the module `random` from each move's number, until the script seeds it itself."""

    def __init__(self) -> None:
        self.is_scripts_own = False
        self._seed_in_c = super(random.Random, random._inst).seed
        self._number, self._generators = 0.0, 0

    def begin_move(self, number: float) -> None:
        self._number = number
        if not self.is_scripts_own:
            self._seed_in_c(number)
            random._inst.gauss_next = None  # type: ignore[attr-defined]

    def install(self) -> None:
        seed, set_state = random.Random.seed, random.setstate

        def seed_any(generator: random.Random, a: Any = None, version: int = 2) -> None:
            if a is None:
                self._generators += 1
                a = f"{self._number}/{self._generators}"
            seed(generator, a, version)

        def seed_shared(a: Any = None, version: int = 2) -> None:
            self.is_scripts_own = a is not None
            random._inst.seed(a, version)

        def set_shared_state(state: tuple[Any, ...]) -> None:
            self.is_scripts_own = True
            set_state(state)

        random.Random.seed = seed_any  # type: ignore[method-assign, assignment]
        random.seed, random.setstate = seed_shared, set_shared_state


def install() -> None:
    # A log's lines are stamped with the time, which nobody asked for.
    logging.time = SimpleNamespace(**{**vars(time), "time_ns": lambda: 0, "time": lambda: 0.0})  # type: ignore[attr-defined]
    logging._startTime = 0  # type: ignore[attr-defined]
    no_clock = _refusal("a script has no clock, so that its games can be repeated. Count steps instead")
    for name in _CLOCKS:
        setattr(time, name, no_clock)
        setattr(time, f"{name}_ns", no_clock)
    for name in ("asctime", "ctime", "gmtime", "localtime", "strftime"):
        setattr(time, name, _given_a_time(getattr(time, name), no_clock))
    for name, function in list(vars(posix).items()):
        if isinstance(function, BuiltinFunctionType) and name not in _NEED_NO_SYSTEM and not name.startswith("_"):
            _replace_in_os(name, _refusal(f"a script cannot use os.{name}"))
    random._urandom = no_entropy = _refusal("a script's only chance is the module `random`")  # type: ignore[attr-defined]
    _replace_in_os("urandom", no_entropy)
    _replace_in_os("getcwd", lambda: own_files.FOLDER)
    _replace_in_os("stat", own_files.stat_file)
    _replace_in_os("lstat", own_files.stat_file)
    _replace_in_os("listdir", own_files.list_folder)
    _replace_in_os("scandir", own_files.scan_folder)
    builtins.open = io.open = own_files.open_file  # type: ignore[assignment]
    vars(select).pop("poll", None)
    select.select = _refusal("a script has no network")
    tokenize._builtin_open = own_files.open_file  # type: ignore[attr-defined]
    sys.addaudithook(_refuse_from_c)

    os.environ.clear()
    sys.path, sys.stdin = [own_files.FOLDER], io.StringIO()
    # In place of the finder that reads the disk, and ahead of the library.
    sys.meta_path[-2:] = [own_files.Modules(), sys.meta_path[-2]]
    sys.path_importer_cache.clear()


def _refuse_from_c(event: str, _arguments: object) -> None:
    """Python's C code tells of these before it goes to the system. It opens a file even to show a SyntaxError."""
    if event in _REFUSED:
        raise PermissionError(_REFUSED[event])


def _given_a_time(function: Callable[..., object], no_clock: Callable[[], object]) -> Callable[..., object]:
    """These read the clock if their last argument is left out."""
    needed = 2 if function is time.strftime else 1

    def call(*arguments: object) -> object:
        return function(*arguments) if len(arguments) >= needed and arguments[-1] is not None else no_clock()

    return staticmethod(call)  # As a built-in function, it must not become a method of a class that holds it.


def _replace_in_os(name: str, function: Callable[..., object]) -> None:
    setattr(posix, name, function)
    setattr(os, name, function)


def _refusal(reason: str) -> Callable[..., NoReturn]:
    def refuse(*_arguments: object, **_options: object) -> NoReturn:
        raise PermissionError(reason)

    return refuse
