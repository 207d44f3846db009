import gc
import os
from datetime import timedelta

import pytest
from django.core import management
from django.core.cache import cache
from django.db.models.signals import post_save
from hypothesis import HealthCheck, settings

from games.bots.scripts import build
from games.bots.scripts.bot import ScriptBot
from games.privacy import publishing
from games.site.serving import heavy
from games.site.serving.heavy import ConcurrencyLimit
from games.site.serving.rate_limits import in_this_process
from games.spaces.models import Space
from games.upkeep.upgrading import upgrade
from kille_project.manual import building as manual
from tests.support.api import Api
from tests.support.servers import PostgreSQL, Redis
from tests.support.service import QUICK_PASSWORDS, Service, migrated_database
from tournaments.runs import result_queue

pytest_plugins = ["tests.support.browser", "tests.support.filled_site"]

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_sessionstart():
    """Or the first test that starts a server would wait for these, and give up."""
    build.ensure_built()
    manual.ensure_built()


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"embedded", "postgresql", "redis", "site"} & set(item.fixturenames):
            item.add_marker(pytest.mark.processes)
    # The marks come before `-m` is applied, and our order after pytest-django's.
    yield
    # The files that start servers take longest. If they came last, one worker would be left alone with them.
    slow_files = {item.path for item in items if item.get_closest_marker("processes")}
    # The browser's come after the other slow ones, since its server runs on to the end.
    browser_files = {item.path for item in items if "site" in item.fixturenames}
    items.sort(key=lambda item: (item.path not in slow_files, item.path in browser_files))
    # Or every search for garbage would go through all that has been collected.
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"No test may skip in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def django_db_setup(request, django_test_environment):
    """The tables are made as a new installation's are, which a test shows to be the same as by every migration."""
    call_command = management.call_command

    def instead(name, *arguments, **options):
        return upgrade(print) if name == "migrate" else call_command(name, *arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(management, "call_command", instead)
        request.getfixturevalue("django_db_setup")


@pytest.fixture(autouse=True)
def _fresh_rate_limits():
    cache.clear()
    in_this_process.storage.reset()


@pytest.fixture(autouse=True)
def _room_for_unread_downloads(monkeypatch):
    """A web server closes every response, but Django's test client only one that is read to its end."""
    monkeypatch.setattr(heavy, "DOWNLOADS", ConcurrencyLimit("downloads", places=1000, places_each=1000))


@pytest.fixture(autouse=True)
def _no_result_is_left_for_beat(monkeypatch):
    """None runs beside a test's own process. On SQLite it is so anyway."""
    monkeypatch.setattr(result_queue, "LEFT_FOR_BEAT", timedelta())


@pytest.fixture
def little_fuel(monkeypatch):
    """In this process a script without end is stopped in milliseconds, and not seconds."""
    monkeypatch.setitem(ScriptBot.__init__.__kwdefaults__, "budget", 10**7)


@pytest.fixture
def anybody(db):
    return Api()


@pytest.fixture
def ada(db):
    return Api("ada")


@pytest.fixture
def bo(db):
    return Api("bo")


@pytest.fixture
def staff(db):
    return Api("boss", staff=True)


@pytest.fixture
def published(db):
    """Every user and club is public from the start, for tests of what a visitor reads there."""

    def publish(instance, created, **_):
        if created:
            publishing.set_visibility(instance, Space.Visibility.PUBLIC)

    for space in Space.objects.unscoped():
        publish(space, created=True)
    post_save.connect(publish, Space)
    yield
    post_save.disconnect(publish, Space)


@pytest.fixture(scope="session")
def postgresql():
    with PostgreSQL() as server:
        yield server


@pytest.fixture(scope="session")
def redis():
    with Redis() as server:
        yield server


@pytest.fixture
def embedded(tmp_path):
    """A real installation on the embedded default, not yet started."""
    with Service(tmp_path) as service:
        yield service


@pytest.fixture
def production(tmp_path, postgresql, redis):
    """A real installation on PostgreSQL and Redis, not yet started."""
    with Service(
        tmp_path / "production", DATABASE_URL=migrated_database(postgresql), CELERY_BROKER_URL=redis.url
    ) as service:
        yield service


@pytest.fixture(scope="module")
def shared_production(tmp_path_factory, postgresql, redis):
    """One that is running, for all the tests of a file."""
    with Service(
        tmp_path_factory.mktemp("production"),
        DATABASE_URL=migrated_database(postgresql),
        CELERY_BROKER_URL=redis.url,
        KILLE_INVITED_SIGNUP="1",
        **QUICK_PASSWORDS,
    ) as running:
        yield running.start()


@pytest.fixture(params=["embedded", "production"])
def service(request):
    return request.getfixturevalue(request.param)
