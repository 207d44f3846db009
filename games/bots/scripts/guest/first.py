"""Run as `encodings`, the first module that Python imports, to make the build alike on every file system.

The order of a listing and the size of a folder would change where objects lie in memory, and with that the fuel.
"""

import _io
import posix
import sys

_FILE, _FOLDER = 0o100000, 0o040000


class _EveryName:
    def __contains__(self, name: object) -> bool:
        return True


def _list_nothing(finder: object) -> None:
    vars(finder)["_path_cache"] = _EveryName()


def _kind_only(path: str, **_options: object) -> posix.stat_result:
    try:
        _io.FileIO(path).close()
    except IsADirectoryError:
        return posix.stat_result((_FOLDER, *[0] * 9))
    return posix.stat_result((_FILE, *[0] * 9))


posix.stat = _kind_only  # type: ignore[assignment]
sys.modules["_frozen_importlib_external"].FileFinder._fill_cache = _list_nothing
del sys.path[0], sys.modules["encodings"]
__import__("encodings")
