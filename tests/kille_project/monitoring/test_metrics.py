"""The token, and what is read from the database. tests/deploy/ counts requests across real processes."""

import re
from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from games.feed import webhooks
from games.feed.models import Delivery
from games.imports.models import ImportJob
from games.live import heartbeats
from games.tables.models import Table
from tests.support.manual import PAGES
from tests.support.tournaments import claim_any
from tournaments.runs import lifecycle
from tournaments.runs.models import Batch

pytestmark = pytest.mark.django_db


@pytest.fixture
def scrape(client, settings):
    settings.KILLE_METRICS_TOKEN = "for-prometheus"

    def samples():
        reply = client.get("/metrics", headers={"Authorization": "Bearer for-prometheus"})
        families = text_string_to_metric_families(reply.text)
        return {" ".join([each.name, *each.labels.values()]): each.value for of in families for each in of.samples}

    return samples


def test_only_the_operators_token_opens_the_metrics(client, staff, settings):
    def status(authorization):
        return client.get("/metrics", headers={"Authorization": authorization}).status_code

    assert status("Bearer ") == 404
    settings.KILLE_METRICS_TOKEN = "right"
    given = "", "Bearer ", "Bearer wrong", "Bearer rätt", "Token right", "Bearer right", "bearer right"
    assert list(map(status, given)) == [401, 401, 401, 401, 401, 200, 200]
    assert staff.browser().get("/metrics").status_code == 401


def test_runs_and_their_batches(scrape, staff):
    league = {"name": "Cup", "entrants": ["random"] * 3, "games": 30_000}
    staff.create("tournaments/", league)
    staff.create("tournaments/", league | {"starts_at": "2100-01-01T00:00:00Z"})
    staff.create("experiments/", {"kind": "bots", "a": "random", "b": "counter"})
    lifecycle.start_due()
    claim_any()

    found = scrape()

    assert (found["kille_tournaments running"], found["kille_tournaments scheduled"]) == (1, 1)
    assert found["kille_experiments running"] + found["kille_experiments scheduled"] == 1
    assert (found["kille_batches leased"], found["kille_batches waiting"]) == (1, Batch.objects.count() - 1)


def test_a_clock_is_late_only_once_it_has_run_out(scrape, ada):
    ada.create("players/", {"name": "Me"})
    ada.create("tables/", {"seats": ["ada.me", "random", "random"]})
    assert (scrape()["kille_live_tables playing"], scrape()["kille_clock_lateness_seconds"]) == (1, 0)

    Table.objects.unscoped().update(deadline=timezone.now() - timedelta(hours=1))

    assert 3600 <= scrape()["kille_clock_lateness_seconds"] < 7200


def test_only_imports_and_deliveries_that_have_work_to_do_count(scrape, staff):
    now = timezone.now()
    for status, leased_until in (("saving", now), ("checked", None)):
        ImportJob.objects.create(size=1, status=status, leased_until=leased_until)
    for paused in (False, True):
        webhook = webhooks.create(by=staff.user, url="https://club.example/", paused=paused)
        for next_try_at in (now, now + timedelta(hours=1), None):
            Delivery.objects.create(webhook=webhook, next_try_at=next_try_at)

    found = scrape()

    assert (found["kille_import_jobs saving"], found["kille_import_jobs checking"]) == (1, 0)
    assert found["kille_webhook_deliveries_due"] == 1


def test_the_heartbeat(scrape):
    def shown():
        found = scrape()
        ages = [name.split()[1] for name in found if name.startswith("kille_heartbeat_age_seconds")]
        return found["kille_background_up"], found["kille_workers_busy"], ages

    heartbeats.note_beat()
    assert shown() == (0, 0, ["beat"])
    heartbeats.note_worker(batches=2)
    assert shown() == (1, 1, ["beat", "worker"])
    ours = {
        re.sub("_(bucket|count|sum|created)$", "", name.split()[0]) for name in scrape() if name.startswith("kille_")
    }
    assert [name for name in ours if f"`{name}`" not in PAGES["reference/metrics.md"]] == []


def test_a_scrape_says_that_the_database_is_down_and_gives_no_counts(scrape):
    def down(*_):
        raise OperationalError

    assert scrape()["kille_database_up"] == 1
    with connection.execute_wrapper(down):
        found = scrape()

    assert (found["kille_database_up"], "kille_batches waiting" in found) == (0, False)
