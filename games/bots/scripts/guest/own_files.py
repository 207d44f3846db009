"""A script's own files, as a folder that it can read and import from."""

import binascii
import errno
import io
import marshal
import os
import stat
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from importlib.machinery import ModuleSpec
from types import ModuleType, SimpleNamespace
from typing import IO, Any

from . import host

FOLDER = "/bot"
# By whole path.
_sizes: dict[str, int] = {}
_folders = {FOLDER}


def lay_out(sizes: dict[str, int]) -> None:
    for name, size in sizes.items():
        _sizes[path := f"{FOLDER}/{name}"] = size
        while (path := path.rpartition("/")[0]) not in _folders:
            _folders.add(path)
        # As in any Python, a module of the script's own hides the library's.
        module = name.removesuffix("/__init__.py").removesuffix(".py")
        if module != name and module in sys.modules and module not in sys.builtin_module_names:
            del sys.modules[module]


def run(module: ModuleType, path: str, compiled: str | None) -> None:
    """A file that has no `compiled` form does not compile, and is tried here for its error."""
    module.__file__ = path
    code = marshal.loads(binascii.a2b_base64(compiled)) if compiled else compile(_read(path).decode(), path, "exec")
    exec(code, vars(module))


class Modules:
    """The finder and loader of the script's other modules."""

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        for folder in sys.path if path is None else path:
            base = f"{os.path.abspath(folder)}/{name.rpartition('.')[2]}"
            origin = next((each for each in (f"{base}/__init__.py", f"{base}.py") if each in _sizes), None)
            # A folder of data must not hide the library's module of that name.
            if origin or (base in _folders and name not in sys.stdlib_module_names):
                spec = ModuleSpec(name, self, origin=origin)  # type: ignore[arg-type]
                spec.submodule_search_locations = None if origin == f"{base}.py" else [base]
                return spec
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if path := module.__spec__ and module.__spec__.origin:
            run(module, path, host.call("compiled", path=path.removeprefix(f"{FOLDER}/")))


def open_file(
    file: Any,
    mode: str = "r",
    buffering: int = -1,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
    closefd: bool = True,
    opener: object = None,
) -> IO[Any]:
    if set(mode) & set("wax+"):
        raise PermissionError(errno.EROFS, "A script cannot write files. Its variables last for the game", str(file))
    if (path := _find(file)) in _folders:
        raise IsADirectoryError(errno.EISDIR, "Is a directory", str(file))
    content = io.BytesIO(_read(path))
    content.name = os.fspath(file)
    return content if "b" in mode else io.TextIOWrapper(content, encoding, errors, newline)


def stat_file(path: Any, **_options: object) -> os.stat_result:
    kind = stat.S_IFDIR | 0o555 if (found := _find(path)) in _folders else stat.S_IFREG | 0o444
    return os.stat_result((kind, 0, 0, 1, 0, 0, _sizes.get(found, 0), 0, 0, 0))


def list_folder(path: Any = ".") -> list[str]:
    if (folder := _find(path)) not in _folders:
        raise NotADirectoryError(errno.ENOTDIR, "Not a directory", str(path))
    return sorted(name for parent, name in map(os.path.split, [*_sizes, *_folders]) if parent == folder)


class _Entries(nullcontext[Any]):
    def __init__(self, entries: list[SimpleNamespace]) -> None:
        super().__init__(self)
        self._entries = iter(entries)

    def __iter__(self) -> "_Entries":
        return self

    def __next__(self) -> SimpleNamespace:
        return next(self._entries)


def scan_folder(path: Any = ".") -> _Entries:
    def entry(name: str) -> SimpleNamespace:
        is_folder = _find(whole := os.path.join(path, name)) in _folders
        return SimpleNamespace(
            name=name,
            path=whole,
            is_dir=lambda **_: is_folder,
            is_file=lambda **_: not is_folder,
            is_symlink=lambda: False,
            is_junction=lambda: False,
            stat=lambda **_: stat_file(whole),
        )

    return _Entries([entry(name) for name in list_folder(path)])


def _find(file: Any) -> str:
    path: str = os.path.abspath(os.fsdecode(file))
    if path not in _sizes and path not in _folders:
        raise FileNotFoundError(errno.ENOENT, "No such file among the script's own", str(file))
    return path


def _read(path: str) -> bytes:
    return binascii.a2b_base64(host.call("read", path=path.removeprefix(f"{FOLDER}/")))
