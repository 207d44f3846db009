from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from games import tasks
from games.models import Heartbeat, LogEntry, Table
from tests.support.live import open_table


def fall_behind(**span):
    Table.objects.live().update(deadline=F("deadline") - timedelta(**span))


def test_the_task_makes_the_move_of_a_player_whose_time_is_up(ada, bo):
    table = open_table(ada, bo)
    fall_behind(hours=1)

    tasks.run_clocks()
    assert ada.get(table)["seq"] == 4


def test_after_an_outage_the_clocks_get_that_time_back(ada, bo):
    table = open_table(ada, bo)
    Heartbeat.objects.create(pk=1, at=timezone.now() - timedelta(hours=1))
    fall_behind(hours=1)

    tasks.run_clocks()
    assert ada.get(table)["seq"] == 3


def test_a_broken_table_holds_up_no_other(ada, bo):
    broken, sound = open_table(ada, bo), open_table(ada, bo)
    LogEntry.objects.filter(table=ada.get(broken)["id"]).delete()
    fall_behind(hours=1)

    tasks.run_clocks()
    assert [ada.get(table)["seq"] for table in (broken, sound)] == [3, 4]
