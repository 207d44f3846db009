"""Building the manual with Sphinx, once for each version of it, into the user's cache folder."""

import hashlib
import subprocess
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from games.common.built_files import building
from games.common.errors import UnavailableError
from games.common.language import _

_HERE = Path(__file__).parent
_SOURCES = ("docs", "examples", "theme")
WARNINGS = "warnings.txt"


class ManualError(UnavailableError):
    def __init__(self, cause: object) -> None:
        super().__init__(_("The manual could not be built: {cause}", cause=cause), code="manual_unavailable")


def ensure_built() -> Path:
    """The folder that has the built pages."""
    folder = user_cache_path("kille") / f"manual-{_digest()}"
    try:
        if not folder.is_dir():
            with building(folder):
                if not folder.is_dir():
                    _build(folder)
    except OSError as error:
        raise ManualError(error.strerror) from error
    return folder


@cache
def _digest() -> str:
    digest = hashlib.sha256(f"{version('sphinx')} {version('myst-parser')}".encode())
    for file in sorted(file for source in _SOURCES for file in (_HERE / source).rglob("*.*")):
        if file.is_file() and file.suffix != ".pyc":
            digest.update(str(file.relative_to(_HERE)).encode() + file.read_bytes())
    return digest.hexdigest()[:16]


def _build(folder: Path) -> None:
    """In a process of its own, so that no web process has to load Sphinx."""
    with TemporaryDirectory(dir=folder.parent) as name:
        work = Path(name)
        sphinx = [sys.executable, "-m", "sphinx", "--builder=dirhtml", "--quiet", f"--conf-dir={_HERE / 'theme'}"]
        sphinx += [f"--doctree-dir={work / 'parsed'}", f"--warning-file={work / WARNINGS}"]
        if subprocess.run([*sphinx, _HERE / "docs", work / "pages"], cwd=work, check=False).returncode:
            raise ManualError(_("Sphinx failed, and the server’s log says why."))
        (work / WARNINGS).replace(work / "pages" / WARNINGS)
        (work / "pages").replace(folder)
