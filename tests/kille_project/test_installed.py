"""The package, installed outside the checkout."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest

from games.rules.registry import GAMES
from tests.support.bots import STANDS
from tests.support.first_run import does_the_main_job
from tests.support.service import CHECKOUT, Service, ok

pytestmark = pytest.mark.processes


def run(*command, cwd=None):
    subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.DEVNULL)


@pytest.fixture
def source(tmp_path):
    """The working tree as a repository of its own, so that building leaves nothing in the checkout."""
    shutil.which("git") or pytest.skip("git is not installed")
    copy = shutil.copytree(
        CHECKOUT, tmp_path / "source", ignore=shutil.ignore_patterns(".*", "__pycache__", "build", "*.egg-info")
    )
    run("git", "init", "--quiet", cwd=copy)
    run("git", "add", ".", cwd=copy)
    run(
        "git",
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.invalid",
        "-c",
        "commit.gpgsign=false",
        "commit",
        "-m",
        "Copy",
        cwd=copy,
    )
    return copy


def install(folder, *packages):
    """Into a new environment, with the dependencies that pip finds for them, as for a user."""
    venv.create(folder, symlinks=True)
    run(sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", "--no-compile", *packages)
    return (str(folder / "bin/kille"),)


def test_from_a_wheel(tmp_path, source):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", cwd=source)

    with Service(tmp_path / "run", program=install(tmp_path / "env", *source.glob("dist/*.whl"))) as service:
        does_the_main_job(service)
        made = ok(service.client(service.token("ada")).post("players/", json={"name": "Mine", "script": STANDS}))
        in_swedish = service.client().get(f"{service.url}/rules/", headers={"Accept-Language": "sv"}).text
        guide = service.client().get(f"{service.url}/manual/guides/client-author/").text

    assert "/remote_bot.py" in guide
    assert "Hoppa till innehållet" in in_swedish
    assert [(trial["moves"] > 0, trial["faults"]) for trial in made["trial"]] == [(True, [])] * len(GAMES)


def test_from_a_git_url_with_a_plug_in_bot(tmp_path, source):
    program = install(tmp_path / "env", "--no-deps", f"git+{source.as_uri()}", source / "examples/plugin_bot")
    # The test of the wheel has shown that the dependencies are all named, so these are borrowed.
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    service = Service(tmp_path / "run", program=program)
    played = json.loads(service.run("run_tournament", "--bots", "wary,random,random", "--games", 30, "--json").stdout)

    assert [(row["games"], row["faults"]) for row in played["results"] if row["player"] == "wary"] == [(30, 0)]
