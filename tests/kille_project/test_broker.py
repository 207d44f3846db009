"""The embedded broker, and what beat puts into it."""

import pytest
from celery import current_app
from celery.worker import state

from tests.support.tournaments import schedule
from tournaments import tasks


@pytest.fixture
def channel(settings, tmp_path):
    settings.KILLE_HOME = tmp_path / "a;b?c%20[d]*"
    settings.KILLE_HOME.mkdir()
    current_app.conf.worker_concurrency = 1
    with current_app.connection_for_read() as broker:
        yield broker.default_channel


def waiting(channel):
    return channel.queue_declare("celery").message_count


def test_nothing_piles_up_while_workers_are_busy_or_down(db, channel, monkeypatch):
    schedule(["random"] * 3, games=3)
    for _ in range(5):
        tasks.tick()
    with monkeypatch.context() as busy:
        busy.setattr(state, "reserved_requests", {"a task"})
        assert (channel.basic_get("celery"), waiting(channel)) == (None, 1)

    assert (channel.basic_get("celery", no_ack=True).headers["task"], waiting(channel)) == ("tournaments.tasks.work", 0)


def test_a_damaged_message_is_dropped(channel, settings):
    tasks.work.apply_async()
    (file,) = (settings.KILLE_HOME / "broker").iterdir()
    file.write_text("")

    assert (channel.basic_get("celery"), waiting(channel)) == (None, 0)
