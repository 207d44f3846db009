"""The nginx file and the systemd units, over TLS, on PostgreSQL and Redis."""

import io
import json
import os
import re
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx
import psycopg
import pytest
from prometheus_client.parser import text_string_to_metric_families
from pyarrow import parquet

from games.common.limits import JSON_BYTES, MEBIBYTE, UPLOAD_BYTES
from tests.support.deployment import Deployment
from tests.support.playing import random_record
from tests.support.servers import Redis, listens, wait_until
from tests.support.service import QUICK_PASSWORDS, migrated_database, ok, wait_for_tournament

PASSWORD = "a long enough password"
REQUESTS = "kille_http_request_duration_seconds_count"


@pytest.fixture(scope="module")
def deployed(tmp_path_factory, postgresql):
    with (
        Redis() as broker,
        Deployment(
            tmp_path_factory.mktemp("nginx"),
            database_url=migrated_database(postgresql),
            broker_url=broker.url,
            KILLE_PRIVATE="1",
            # Each process takes seconds to start.
            WEB_CONCURRENCY="1",
            KILLE_METRICS_TOKEN="for-prometheus",
            DJANGO_SUPERUSER_PASSWORD=PASSWORD,
            **QUICK_PASSWORDS,
        ) as deployment,
    ):
        deployment.start().kille.run("createsuperuser", "--no-input", "--username=ada", "--email=")
        browser = logged_in(deployment)
        made = browser.post("/api/v1/auth/tokens/", json={}, headers={"X-CSRFToken": browser.cookies["csrftoken"]})
        deployment.token = ok(made)["token"]
        deployment.api = deployment.client("/api/v1/", Authorization=f"Token {deployment.token}")
        yield deployment


def metric(deployed, name, **labels):
    """The sum of the samples that have these labels."""
    text = deployed.by_address("/metrics", Authorization="Bearer for-prometheus").raise_for_status().text
    samples = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
    return sum(each.value for each in samples if each.name == name and labels.items() <= each.labels.items())


def logged_in(deployed):
    browser = deployed.client(Origin=deployed.url)
    form = browser.get("/players/", follow_redirects=True)
    assert str(form.url) == f"{deployed.url}/login/?next=/players/"
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', form.text)[1]
    login = browser.post(form.url, data={"username": "ada", "password": PASSWORD, "csrfmiddlewaretoken": token})
    assert (login.status_code, login.headers["Location"]) == (302, "/players/")
    return browser


def test_a_user_logs_in_imports_long_polls_and_downloads(deployed):
    browser, api = logged_in(deployed), deployed.api
    assert [cookie.secure for cookie in browser.cookies.jar if cookie.name == "sessionid"] == [True]
    assert "max-age" in browser.get("/players/").raise_for_status().headers["Strict-Transport-Security"]
    assert browser.get("/static/games/icon.svg").headers["Content-Type"] == "image/svg+xml"

    cursor = ok(api.get("changes/"))["cursor"]
    with ThreadPoolExecutor() as pool:
        news = pool.submit(api.get, "changes/", params={"after": cursor, "wait": 60})
        wait_until(lambda: metric(deployed, "kille_long_polls", waiting_for="changes") == 1, "the long poll")
        largest = json.dumps(random_record(1, title="Stora filen")).encode().ljust(UPLOAD_BYTES)
        (stored,) = ok(api.post("imports/", files={"file": ("large.json", largest)}))["results"]
        assert ok(news.result())["results"]

    assert stored["table"] in [table["id"] for table in ok(api.get("tables/"))["results"]]
    assert "Stora filen" in browser.get("/api/v1/exports/records.ndjson").raise_for_status().text
    results = parquet.read_table(io.BytesIO(api.get("exports/results.parquet").raise_for_status().content))
    assert results["title"].to_pylist().count("Stora filen") == 4
    assert metric(deployed, "kille_long_polls") == metric(deployed, "kille_helper_jobs") == 0


def test_beat_and_the_worker_play_a_tournament(deployed):
    made = ok(deployed.api.post("tournaments/", json={"name": "Cup", "entrants": ["random"] * 3, "games": 3}))

    assert wait_for_tournament(deployed.api, made["id"])["status"] == "finished"
    assert metric(deployed, "kille_background_up") == 1


@pytest.mark.parametrize(
    ("path", "size", "in_chunks"),
    [
        ("players/", JSON_BYTES * 4, False),
        ("imports/", UPLOAD_BYTES + MEBIBYTE // 2, False),
        ("imports/", UPLOAD_BYTES * 2, False),
        ("imports/", UPLOAD_BYTES * 2, True),
    ],
)
def test_a_body_past_a_limit_gets_our_own_error(deployed, path, size, in_chunks):
    body = iter([bytes(size)]) if in_chunks else bytes(size)
    reply = deployed.api.post(path, content=body, headers={"Content-Type": "application/json"})

    assert (reply.status_code, reply.json()["errors"][0]["code"]) == (413, "too_large")


def test_the_web_server_takes_all_of_a_body_that_it_refuses(deployed):
    """Or nginx would now and then fail to send it, and answer 502."""
    head = f"POST /api/none HTTP/1.1\r\nHost: localhost\r\nX-Forwarded-Proto: https\r\nContent-Length: {UPLOAD_BYTES}"
    with socket.create_connection(("127.0.0.1", deployed.web_port)) as proxy:
        proxy.sendall(f"{head}\r\n\r\n".encode() + bytes(UPLOAD_BYTES))

        assert proxy.recv(12) == b"HTTP/1.1 404"


def test_a_page_says_that_a_file_is_too_large_in_the_readers_language(deployed):
    page = logged_in(deployed).post(
        "/import/", files={"file": bytes(UPLOAD_BYTES * 2)}, headers={"Accept-Language": "sv"}
    )

    assert (page.status_code, page.headers["Content-Language"], "20 MiB" in page.text) == (413, "sv", True)


def test_an_import_is_not_stored_once_the_proxy_has_given_up_on_it(deployed):
    """nginx hangs up on the web server when its caller does, just as it does at its time limit."""
    body = json.dumps(random_record(2, title="Given up"))
    head = f"POST /api/v1/imports/ HTTP/1.1\r\nHost: localhost\r\nAuthorization: Token {deployed.token}"
    with psycopg.connect(deployed.kille.environment["DATABASE_URL"]) as database:
        database.execute("LOCK TABLE games_logentry IN SHARE MODE")
        plain = socket.create_connection(("127.0.0.1", deployed.https_port))
        with deployed.tls.wrap_socket(plain, server_hostname="localhost") as caller:
            caller.sendall(f"{head}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
            wait_until(lambda: metric(deployed, "kille_helper_jobs", helper="writing") == 1, "the import to begin")
        # By its answer nginx has seen the caller go.
        deployed.api.get("me/").raise_for_status()
    wait_until(lambda: metric(deployed, "kille_helper_jobs") == 0, "the import to end")

    assert "Given up" not in deployed.api.get("tables/").raise_for_status().text
    assert "time limit may be too short" in deployed.log.read_text()
    assert deployed.api.post("imports/", content=body).status_code == 201


def test_only_monitors_are_answered_by_address(deployed):
    paths = "/healthz", "/readyz", "/metrics", "/login/", "/api/v1/me/", "/healthz/"

    assert [deployed.by_address(path).status_code for path in paths] == [200, 200, 401, 400, 400, 400]
    assert deployed.client(Host="elsewhere.example").get("/login/").status_code == 400
    plain = httpx.get(f"http://127.0.0.1:{deployed.http_port}/rules/?a=b", trust_env=False)
    assert (plain.status_code, plain.headers["Location"]) == (301, "https://localhost/rules/?a=b")


def test_each_request_counts_once_under_its_pattern_until_the_web_server_restarts(deployed):
    def imports():
        return metric(deployed, REQUESTS, route="/api/v1/imports/", method="POST", status="201")

    # A helper process answers it.
    before = imports()
    ok(deployed.api.post("imports/", json=random_record(3)))
    deployed.api.get("players/ada.hush/")
    deployed.api.request("PROPFIND", f"{deployed.url}/hush/")
    assert imports() == before + 1
    assert metric(deployed, REQUESTS, route="/api/v1/players/<slug>/", method="GET", status="404") == 1
    assert metric(deployed, REQUESTS, route="other", method="other") == 1
    assert "hush" not in deployed.client(Authorization="Bearer for-prometheus").get("/metrics").raise_for_status().text

    web, cursor = deployed.processes["web"], ok(deployed.api.get("changes/"))["cursor"]
    with ThreadPoolExecutor() as pool:
        # Not through nginx, which would send it again to the new process.
        as_nginx = {"Host": "localhost", "X-Forwarded-Proto": "https", "Authorization": f"Token {deployed.token}"}
        pool.submit(deployed.by_address, f"/api/v1/changes/?after={cursor}&wait=60", **as_nginx)
        wait_until(lambda: metric(deployed, "kille_long_polls") == 1, "the long poll")
        for pid in subprocess.check_output(["pgrep", "-P", str(web.pid)]).split():
            os.kill(int(pid), signal.SIGKILL)
    wait_until(lambda: metric(deployed, "kille_long_polls") == 0, "the dead process's long poll to be forgotten")
    assert imports() == before + 1
    deployed.api.get("players/ada.hush/")
    assert metric(deployed, REQUESTS, route="/api/v1/players/<slug>/") == 2

    web.terminate()
    assert web.wait() == 0
    deployed.start_unit("web")
    wait_until(lambda: listens(deployed.web_port), "the web server")
    assert imports() == 0
