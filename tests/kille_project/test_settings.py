import json
import os
import subprocess
import sys

import pytest

from tests.support.service import CHECKOUT

NAMES = ("SECRET_KEY", "ALLOWED_HOSTS", "CORS_ALLOWED_ORIGINS", "KILLE_MOST_WAITERS")


@pytest.fixture
def settings_with(tmp_path):
    def read(before="", **environment):
        code = (
            f"{before}\nimport json, kille_project.settings as s; print(json.dumps([getattr(s, n) for n in {NAMES}]))"
        )
        environment = {**os.environ, "KILLE_HOME": str(tmp_path), **environment}
        output = subprocess.check_output([sys.executable, "-c", code], env=environment, cwd=CHECKOUT)
        return dict(zip(NAMES, json.loads(output), strict=True))

    return read


def test_values_are_taken_as_they_are_meant(settings_with):
    found = settings_with(SECRET_KEY="$HOME", ALLOWED_HOSTS="a, b ,", KILLE_CORS_ORIGINS="https://a, https://b")

    assert [found[name] for name in NAMES[:3]] == ["$HOME", ["a", "b"], ["https://a", "https://b"]]


def test_there_are_fewer_waiters_where_the_limit_on_open_files_cannot_be_raised(settings_with):
    limited = "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))"

    assert settings_with(limited)["KILLE_MOST_WAITERS"] == 32


def test_a_switch_that_is_neither_on_nor_off_is_refused(settings_with, capfd):
    with pytest.raises(subprocess.CalledProcessError):
        settings_with(KILLE_PRIVATE="1 # members only")

    assert "KILLE_PRIVATE must be 1 or 0, not '1 # members only'" in capfd.readouterr().err
