"""One instance of the sandbox: a fresh CPython in WebAssembly, whose only way out is one function of ours.

It runs in the calling thread, which lets go of the GIL meanwhile. Fuel bounds its time, and its store its memory.

It follows wasmtime's advice on untrusted code and on determinism: it imports nothing of the system, NaNs are made
canonical, and all that comes out is checked. A change here, or to what `simulate` charges, may change what a stored
script plays. A tournament's checksums then refuse a game that comes out otherwise.
"""

import threading
from collections.abc import Callable
from functools import cache
from types import SimpleNamespace
from typing import Literal, cast

from wasmtime import Engine, Store, WasmtimeError
from wasmtime.component import Component, ExportIndex, Func, Linker

from games.bots.scripts import build, limits
from games.common.limits import MEBIBYTE

# Python and its library as they are built, which all instances share until they write there.
_BUILT_BYTES = 28 * MEBIBYTE
# What our side of a call costs, and of each character that passes.
_FUEL_A_CALL = 500_000
_FUEL_A_CHARACTER = 20
_LENGTH_STEP = 256

Stop = Literal["fuel", "memory", "stack", "other"]


class StoppedError(Exception):
    """The instance has trapped, and cannot be used again."""

    def __init__(self, why: Stop) -> None:
        super().__init__(why)
        self.why = why


class _Running(threading.local):
    instance: "Instance"


_running = _Running()
_signatures: list[SimpleNamespace] = []


@cache
def prepare() -> tuple[Engine, Linker, Component, ExportIndex]:
    """Raises SandboxError. The first call on a machine builds the sandbox."""
    engine = build.new_engine()
    component, linker = build.load(engine), Linker(engine)
    with linker.root() as root:
        root.add_func("call-host", lambda _store, request: _running.instance.called(request))
    return engine, linker, component, cast("ExportIndex", component.get_export_index("run"))


def _signature(entry: Func, store: Store) -> Callable[[Store], object]:
    if not _signatures:
        found = entry.type(store)
        _signatures.append(SimpleNamespace(params=found.params, result=found.result))
    return lambda _store: _signatures[0]


class Instance:
    def __init__(self) -> None:
        engine, linker, component, entry = prepare()
        self._store = store = Store(engine)
        store.set_limits(memory_size=_BUILT_BYTES + limits.MEMORY_BYTES)
        store.set_fuel(limits.MOVE_FUEL)
        try:
            self._entry = cast("Func", linker.instantiate(store, component).get_func(store, entry))
        except WasmtimeError as error:
            raise build.SandboxError(error) from error
        # wasmtime would look the signature up for every call, which takes as long as a simple script's whole move.
        self._entry.type = _signature(self._entry, store)  # type: ignore[method-assign, assignment]
        # In the latest call.
        self.fuel_used = 0
        self._serve: Callable[[str], str] | None = None
        self._raised: BaseException | None = None

    def run(self, request: str, fuel: int, serve: Callable[[str], str] | None = None) -> str:
        """Raises StoppedError, or what `serve` raised. That answers the calls that the instance makes meanwhile."""
        store, outer = self._store, getattr(_running, "instance", None)
        _running.instance, self._serve = self, serve
        store.set_fuel(fuel)
        try:
            # wasmtime makes a ctypes class for each length of text, which is slow, so there are few lengths.
            reply: str = self._entry(store, request + " " * (-len(request) % _LENGTH_STEP))
            self.charge(_FUEL_A_CHARACTER * len(reply))
        except WasmtimeError as error:
            raise self._raised or StoppedError(self._why(error)) from None
        finally:
            _running.instance, self._serve = outer, None  # type: ignore[assignment]
            self.fuel_used = fuel - store.get_fuel()
        return reply

    def charge(self, fuel: int) -> None:
        """For work that we do on its behalf. Raises StoppedError."""
        left = self._store.get_fuel() - fuel
        self._store.set_fuel(max(0, left))
        if left < 0:
            raise StoppedError("fuel")

    def called(self, request: str) -> str:
        try:
            self.charge(_FUEL_A_CALL + _FUEL_A_CHARACTER * len(request))
            reply = self._serve(request) if self._serve else ""
            self.charge(_FUEL_A_CHARACTER * len(reply))
        except BaseException as error:
            # wasmtime would keep it in a global, where another thread could find it, and would lose Ctrl-C.
            self._raised = error
            raise WasmtimeError("the host stopped it") from None
        return reply

    def _why(self, error: WasmtimeError) -> Stop:
        if not self._store.get_fuel():
            return "fuel"
        return "stack" if "call stack exhausted" in str(error) else "other"
