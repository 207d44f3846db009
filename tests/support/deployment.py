"""The files in deploy/, run as they are but for ports, names and paths: the units' commands, behind nginx."""

import os
import re
import shlex
import shutil
import signal
import ssl
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from string import Template

import httpx
import pytest

from tests.support.servers import free_port, listens, wait_until
from tests.support.service import CHECKOUT, Service

DEPLOY = CHECKOUT / "deploy"
# What a distribution's own nginx.conf does, within our folder.
_AROUND_THE_SITE = """
daemon off; master_process off; pid nginx.pid; error_log stderr warn;
events {}
http {
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    include site.conf;
}
"""


def program(name):
    return shutil.which(name) or shutil.which(name, path="/usr/sbin") or pytest.skip(f"{name} is not installed")


def substituted(text, changes):
    for old, new in changes.items():
        assert old in text, old
        text = text.replace(old, str(new))
    return text


def lines_of(unit, key):
    """The values that one of our services has for a key."""
    files = DEPLOY / f"systemd/kille-{unit}.service", DEPLOY / "systemd/kille-.service.d/common.conf"
    return re.findall(f"^{key}=(.*)", "".join(file.read_text() for file in files), re.MULTILINE)


def make_programs(folder):
    """As /opt/kille/bin would be if this checkout were installed there."""
    folder.mkdir()
    for name, arguments in {"kille": "kille_project", "gunicorn": "gunicorn", "celery": "celery"}.items():
        (folder / name).write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m {arguments} "$@"\n')
        (folder / name).chmod(0o755)
    return folder


class Deployment:
    def __init__(self, folder, *, database_url, broker_url, **settings):
        self.nginx, self.folder, self.processes = program("nginx"), folder, {}
        self.web_port, self.http_port, self.https_port = free_port(), free_port(), free_port()
        self.url, self.log = f"https://localhost:{self.https_port}", folder / "all.log"
        self.programs = make_programs(folder / "bin")
        shipped = substituted(
            (DEPLOY / "kille.env").read_text(),
            {
                "kille.example": "localhost",
                "postgres:///kille": database_url,
                "redis://127.0.0.1:6379/0": broker_url,
                "/var/lib/kille": folder / "home",
                # The user's own cache, which has the sandbox already.
                "/var/cache": os.environ.get("XDG_CACHE_HOME", ""),
            },
        )
        settings = dict(re.findall(r"^(\w+)=(.*)", shipped, re.MULTILINE)) | {"PYTHONPATH": str(CHECKOUT)} | settings
        self.kille = Service(folder, **settings)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        # If it were killed it would leave its folder of metrics behind.
        if web := self.processes.get("web"):
            web.send_signal(signal.SIGQUIT)
            web.wait()
        for process in self.processes.values():
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        print(self.log.read_text())  # noqa: T201 - pytest shows it when the test fails

    def start(self):
        self.start_unit("prepare")
        for unit in ("web", "worker", "beat"):
            self.start_unit(unit)
        self._start_nginx()
        wait_until(lambda: listens(self.web_port) and self.by_address("/readyz").is_success, "all to be ready")
        return self

    def start_unit(self, unit):
        environment = dict(line.split("=", 1) for line in lines_of(unit, "Environment")) | self.kille.environment
        for line in lines_of(unit, "ExecStart"):
            local = line.removeprefix("-").replace(":8000", f":{self.web_port}")
            name, *arguments = shlex.split(Template(local).substitute(environment))
            self._spawn(unit, [self.programs / Path(name).relative_to("/opt/kille/bin"), *arguments], environment)
            if lines_of(unit, "Type") == ["oneshot"]:
                assert self.processes.pop(unit).wait() == 0

    def _start_nginx(self):
        make_certificate = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
        files = "-addext subjectAltName=DNS:localhost -keyout privkey.pem -out fullchain.pem"
        command = [program("openssl"), *make_certificate.split(), *files.split()]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)
        site = substituted(
            (DEPLOY / "nginx.conf").read_text(),
            {
                "/etc/letsencrypt/live/kille.example": self.folder,
                "kille.example": "localhost",
                ":8000;": f":{self.web_port};",
                # On loopback only, and not every machine has one for IPv6.
                "listen 80;": f"listen 127.0.0.1:{self.http_port};",
                "listen [::]:80;": f"listen unix:{self.folder}/80;",
                "listen 443 ": f"listen 127.0.0.1:{self.https_port} ",
                "listen [::]:443 ": f"listen unix:{self.folder}/443 ",
            },
        )
        (self.folder / "site.conf").write_text(site)
        (self.folder / "nginx.conf").write_text(_AROUND_THE_SITE)
        self._spawn("nginx", [self.nginx, "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"], {})
        wait_until(lambda: self.processes["nginx"].poll() is not None or listens(self.https_port), "nginx")
        assert self.processes["nginx"].poll() is None
        self.tls = ssl.create_default_context(cafile=self.folder / "fullchain.pem")

    def _spawn(self, name, command, environment):
        with self.log.open("a") as log:
            self.processes[name] = subprocess.Popen(
                command, env=environment, cwd=self.folder, stdout=log, stderr=log, start_new_session=True
            )

    def client(self, path="/", **headers):
        """Through nginx."""
        return httpx.Client(base_url=self.url + path, headers=headers, verify=self.tls, timeout=90, trust_env=False)

    def by_address(self, path, **headers):
        """Past nginx, as a monitor asks."""
        url = f"http://127.0.0.1:{self.web_port}{path}"
        return httpx.get(url, headers=headers, verify=self.tls, timeout=90, trust_env=False)
