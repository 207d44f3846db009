"""What can be checked of the files in deploy/ without running them."""

import json
import os
import re
import shutil
import subprocess

import pytest

from games.site.serving import helpers
from kille_project.environment import VARIABLES
from tests.support.deployment import DEPLOY, lines_of, make_programs, program

NEEDED = {"DOMAIN": "kille.example", "SECRET_KEY": "se$cret #1", "POSTGRES_PASSWORD": "p@ss/$word"}


def test_nginx_waits_longer_than_a_request_may_wait_and_run():
    (seconds,) = re.findall(r"proxy_read_timeout (\d+)s;", (DEPLOY / "nginx.conf").read_text())

    assert int(seconds) > 2 * helpers.for_writing.seconds


def test_systemd_finds_no_fault_in_the_units(tmp_path):
    units, programs = shutil.copytree(DEPLOY / "systemd", tmp_path / "units"), make_programs(tmp_path / "bin")
    for unit in units.glob("*.service"):
        unit.write_text(unit.read_text().replace("/opt/kille/bin", str(programs)))
    command = [program("systemd-analyze"), "verify", *units.glob("*.service"), units / "kille.target"]

    done = subprocess.run(command, capture_output=True, text=True, check=False)

    # An unknown key is only a warning, and the machine's own units may have some.
    assert (done.returncode, [line for line in done.stderr.splitlines() if "kille" in line]) == (0, [])


@pytest.fixture
def compose(tmp_path):
    folder = shutil.copytree(DEPLOY, tmp_path / "deploy")
    command = [program("docker-compose"), "--file", folder / "compose.yaml", "config", "--format", "json"]

    def services(settings, **shell):
        (folder / ".env").write_text("".join(f"{name}='{value}'\n" for name, value in settings.items()))
        environment = {"PATH": os.defpath, "HOME": str(tmp_path), **shell}
        output = subprocess.check_output(command, env=environment, text=True)
        # The output is a Compose file again, so each $ in it is doubled.
        return json.loads(output.replace("$$", "$"))["services"]

    return services


def test_compose_passes_on_every_documented_setting(compose):
    names = list(VARIABLES)
    settings = {name: f"$own {name}" for name in names} | {"WORKER_CONCURRENCY": "7"} | NEEDED
    assert {"KILLE_PRIVATE", "DATABASE_URL", "DEFAULT_FROM_EMAIL", "KILLE_POOL_SIZE"} < set(names)

    services = compose(settings)

    for name in ("migrate", "web", "worker", "beat"):
        assert settings.items() <= services[name]["environment"].items()
    assert "--concurrency=7" in services["worker"]["command"]


def test_compose_needs_three_settings_and_runs_what_the_units_do(compose):
    services = compose(NEEDED, DATABASE_URL="postgres://elsewhere.example/other")

    assert services["web"]["environment"] == NEEDED | {
        "ALLOWED_HOSTS": "kille.example",
        "DATABASE_URL": "postgres://kille@database/kille",
        "PGPASSWORD": services["database"]["environment"]["POSTGRES_PASSWORD"],
        "CELERY_BROKER_URL": "redis://broker/0",
        "KILLE_TLS_PROXY": "1",
        "WEB_CONCURRENCY": "2",
    }
    for name in ("web", "worker", "beat"):
        (line,) = lines_of(name, "ExecStart")
        in_a_container = line.replace("127.0.0.1", "0.0.0.0").replace("${WORKER_CONCURRENCY}", "2")
        assert services[name]["command"] == in_a_container.removeprefix("/opt/kille/bin/").split()


@pytest.mark.parametrize("name", NEEDED)
def test_compose_names_a_setting_that_is_missing(compose, capfd, name):
    with pytest.raises(subprocess.CalledProcessError):
        compose(NEEDED | {name: ""})

    assert f"set {name} in deploy/.env" in capfd.readouterr().err
