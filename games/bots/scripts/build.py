"""Building the sandbox: CPython and `guest/` as one WebAssembly component, compiled for this machine and cached.

It is built in a process of its own, since the compiler starts threads, and our processes fork.
"""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile, ZipInfo

import componentize_py
from platformdirs import user_cache_path
from wasmtime import Config, Engine, WasmtimeError, wat2wasm
from wasmtime.component import Component

from games.common.built_files import building
from games.common.errors import UnavailableError
from games.common.language import _
from games.common.limits import MEBIBYTE

GUEST = Path(__file__).with_name("guest")
# The most that wasmtime allows. It is taken from the calling thread's own stack, which has at least 8 MiB.
_STACK_BYTES = 2 * MEBIBYTE


class SandboxError(UnavailableError):
    """The sandbox does not run on this machine, which is no script's fault."""

    def __init__(self, cause: object) -> None:
        super().__init__(_("The sandbox for scripts does not start: {cause}", cause=cause), code="sandbox_unavailable")


def new_engine() -> Engine:
    config = Config()
    config.consume_fuel = True
    config.max_wasm_stack = _STACK_BYTES
    # The two places where WebAssembly lets processors differ.
    config.cranelift_nan_canonicalization = True
    config.wasm_relaxed_simd = False
    if sys.platform == "darwin":
        # Its default way of catching traps does not survive a fork.
        config.macos_use_mach_ports = False
    return Engine(config)


def cached_file() -> Path:
    """Its name changes with all that goes into it."""
    made_from = [file.read_bytes() for file in (Path(__file__), *sorted(GUEST.glob("*.*")))]
    tools = version("componentize-py"), version("wasmtime"), platform.machine()
    return user_cache_path("kille") / f"sandbox-{hashlib.sha256(repr((made_from, tools)).encode()).hexdigest()[:16]}"


def load(engine: Engine) -> Component:
    """From the cache, after building it if it is not there, or was compiled for another processor."""
    file = cached_file()
    try:
        if component := _cached(engine, file):
            return component
        with building(file):
            if not _cached(engine, file):
                _build_apart(file)
        return Component.deserialize_file(engine, str(file))
    except (OSError, WasmtimeError, subprocess.CalledProcessError) as error:
        raise SandboxError(error) from error


def ensure_built() -> Path:
    load(new_engine())
    return cached_file()


def _cached(engine: Engine, file: Path) -> Component | None:
    try:
        return Component.deserialize_file(engine, str(file))
    except WasmtimeError:
        return None


def _build_apart(file: Path) -> None:
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, "-P", "-m", __name__, file], env=environment, stdout=sys.__stderr__, check=True)


def build(file: Path) -> None:
    print("Building the sandbox for scripts. This is done once, and takes about half a minute.", flush=True)  # noqa: T201
    with TemporaryDirectory(dir=file.parent) as name:
        work = Path(name)
        print("  1 of 2: Python and its library", flush=True)  # noqa: T201
        _componentize(work)
        print("  2 of 2: machine code", flush=True)  # noqa: T201
        (work / "compiled").write_bytes(Component.from_file(new_engine(), work / "sandbox.wasm").serialize())
        (work / "compiled").replace(file)


def _componentize(work: Path) -> None:
    source, packages = work / "source", work / "empty/lib/python/site-packages"
    shutil.copytree(GUEST, source / "_sandbox", ignore=shutil.ignore_patterns("__pycache__"))
    with ZipFile(source / "first.zip", "w") as first:
        first.writestr(ZipInfo("encodings.py"), (GUEST / "first.py").read_bytes())
    (source / "environment.cpython-314-wasm32-wasi.so").write_bytes(wat2wasm((GUEST / "environment.wat").read_text()))
    # It would otherwise put this machine's packages on the path.
    packages.mkdir(parents=True)
    os.environ["VIRTUAL_ENV"] = str(work / "empty")
    # With --stub-wasi the component imports nothing but `call-host`, and any call to the system is a trap.
    sys.argv = ["componentize-py", "--quiet", "--wit-path", str(GUEST / "sandbox.wit"), "componentize", "_sandbox.app"]
    sys.argv += ["--stub-wasi", "--python-path", str(source), "--output", str(work / "sandbox.wasm")]
    componentize_py.script()


if __name__ == "__main__":
    build(Path(sys.argv[1]))
