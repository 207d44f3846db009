"""The standard library, kept in memory since the sandbox has no disk."""

import importlib
import marshal
import os
import sys
import warnings
from importlib.machinery import ModuleSpec
from types import ModuleType

_FOLDER = "/python"
# All of the library but what needs a screen, processes or other C libraries. first.py says why it is a list.
_MODULES = f"{os.path.dirname(__file__)}/modules.txt"
# These cost a script no fuel to import.
_READY = """
    __future__ abc array base64 bisect cmath collections collections.abc contextlib copy csv dataclasses datetime
    decimal encodings.ascii encodings.cp1252 encodings.latin_1 encodings.utf_8_sig enum fractions functools graphlib
    gzip hashlib heapq inspect io itertools json logging math numbers operator pathlib pickle pprint queue random re
    statistics string struct textwrap traceback types typing unicodedata warnings weakref zlib
"""


class Library:
    """The finder and loader of modules that were compiled as the sandbox was built."""

    def __init__(self) -> None:
        self._modules: dict[str, tuple[bytes, bool]] = {}
        with open(_MODULES) as names, warnings.catch_warnings(action="ignore"):
            for name in names.read().split():
                is_package = os.path.isdir(base := f"{_FOLDER}/{name.replace('.', '/')}")
                with open(path := f"{base}/__init__.py" if is_package else f"{base}.py", "rb") as file:
                    self._modules[name] = marshal.dumps(compile(file.read(), path, "exec")), is_package

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self._modules:
            return None
        return ModuleSpec(name, self, is_package=self._modules[name][1])  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        exec(marshal.loads(self._modules[module.__name__][0]), vars(module))


def install() -> None:
    # Their C versions read the clock themselves, which would end the instance and not just raise.
    sys.modules["_datetime"] = sys.modules["_zoneinfo"] = None  # type: ignore[assignment]
    sys.meta_path.insert(-1, Library())
    for name in _READY.split():
        importlib.import_module(name)
