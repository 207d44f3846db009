"""The folder that holds the embedded database, the embedded broker and the generated secret key."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path


def make_home(setting: str) -> Path:
    home = (Path(setting).expanduser() if setting else user_data_path("kille")).resolve()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"KILLE_HOME cannot be {home}: {error.strerror}") from error
    return home


def secret_key(home: Path) -> str:
    """The key kept in this folder, made on first use."""
    path = home / "secret_key"
    try:
        if not path.exists():
            with tempfile.NamedTemporaryFile("w", dir=home) as draft:
                draft.write(secrets.token_urlsafe(50))
                draft.flush()
                # Linking fails if another process was first, and then both use that one's key.
                with contextlib.suppress(FileExistsError):
                    os.link(draft.name, path)
        return path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(f"cannot keep a secret key in {home}: {error.strerror}") from error
