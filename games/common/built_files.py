"""What is built once for each release into the user's cache folder, under a name such as `sandbox-DIGEST`."""

import fcntl
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_OTHERS_KEPT_SECONDS = 30 * 24 * 3600


@contextmanager
def building(target: Path) -> Iterator[None]:
    """One process at a time is inside for each kind of thing, so look again there whether it has been built."""
    kind = target.name.partition("-")[0]
    # The sandbox is machine code that we run, so nobody else may write there.
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with target.with_name(f"{kind}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
        # Another release on this machine may still use its own, and builds it again if it must.
        for other in target.parent.glob(f"{kind}-*"):
            if other != target and other.stat().st_mtime < time.time() - _OTHERS_KEPT_SECONDS:
                (shutil.rmtree if other.is_dir() else Path.unlink)(other)
