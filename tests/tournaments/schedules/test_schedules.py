from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from importlib import import_module
from itertools import islice

import pytest
from django.apps import apps
from django.db import connection
from django.utils import timezone

from games.bots.registry import installed_bots
from tests.support.api import Api
from tests.support.tournaments import play_all
from tournaments.runs.models import Tournament
from tournaments.schedules import cron, scheduling
from tournaments.schedules.models import Schedule

NIGHTLY = {
    "name": "Nightly",
    "entrants": ["random", "random", "counter"],
    "games": 6,
    "cron": "30 2 * * *",
    "timezone": "Europe/Stockholm",
}


@pytest.fixture
def set_clock(monkeypatch):
    def set_to(moment):
        monkeypatch.setattr(timezone, "now", lambda: datetime.fromisoformat(moment))

    set_to("2027-01-10T12:00Z")
    return set_to


def started():
    scheduling.start_due()
    return [
        f"{moment:%m-%d %H:%M}"
        for moment in Tournament.objects.unscoped().order_by("pk").values_list("occurrence", flat=True)
    ]


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ("2027-03-26T12:00Z", ["03-27 01:30", "03-28 01:00", "03-29 00:30"]),
        ("2027-10-29T12:00Z", ["10-30 00:30", "10-31 00:30", "11-01 01:30"]),
        ("2027-10-31T01:10Z", ["11-01 01:30", "11-02 01:30", "11-03 01:30"]),
    ],
)
def test_half_past_two_in_stockholm_comes_once_on_the_nights_when_the_clocks_change(after, expected):
    moments = cron.occurrences("30 2 * * *", "Europe/Stockholm", after=datetime.fromisoformat(after))

    assert [f"{moment:%m-%d %H:%M}" for moment in islice(moments, 3)] == expected


@pytest.mark.parametrize("night", ["2027-03-28", "2027-10-31"])
def test_ticking_through_such_a_night_starts_one_run(staff, set_clock, night):
    set_clock(f"{night}T00:00Z")
    staff.create("schedules/", NIGHTLY)

    for minute in range(0, 240, 5):
        set_clock(f"{night}T{minute // 60:02}:{minute % 60:02}Z")
        scheduling.start_due()
    assert len(started()) == 1


def test_after_downtime_only_the_latest_missed_occurrence_runs(staff, set_clock):
    made = staff.create("schedules/", NIGHTLY)
    assert (made["next_runs"][0], started()) == ("2027-01-11T01:30:00Z", [])

    set_clock("2027-01-20T09:00Z")
    assert started() == started() == ["01-20 01:30"]


@pytest.mark.django_db(transaction=True)
def test_an_occurrence_starts_once_however_many_try(set_clock):
    Api("boss", staff=True).create("schedules/", NIGHTLY)
    set_clock("2027-01-11T01:30Z")

    def start(_):
        scheduling.start_due()
        connection.close()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(start, range(6)))
    assert Tournament.objects.unscoped().count() == 1


def test_a_pause_skips_runs_and_does_not_make_them_up(staff, set_clock):
    path = f"schedules/{staff.create('schedules/', NIGHTLY)['id']}/"
    assert staff.post(f"{path}pause/")["next_runs"] == []

    set_clock("2027-01-12T12:00Z")
    assert started() == []
    assert (staff.post(f"{path}resume/")["next_runs"][0], started()) == ("2027-01-13T01:30:00Z", [])


def test_each_run_has_its_own_seed_and_the_standings_are_over_all(staff):
    path = f"schedules/{staff.create('schedules/', NIGHTLY)['id']}/"
    runs = [staff.create(f"{path}run/")["id"]]
    staff.patch(path, {"entrants": ["counter", "always-stand", "random"]})
    runs.append(staff.create(f"{path}run/")["id"])
    play_all()

    assert len({staff.get(f"tournaments/{run}/")["seed"] for run in runs}) == 2
    rows = [row for run in runs for row in staff.all(f"tournaments/{run}/standings/")]
    assert {row["entrant"]: (row["games"], row["net"]) for row in staff.all(f"{path}standings/")} == {
        name: (games, sum(row["net"] for row in rows if row["entrant"] == name))
        for name, games in {"counter": 12, "random": 12, "random#2": 6, "always-stand": 6}.items()
    }
    staff.delete(path)
    assert len(staff.all("tournaments/")) == 2


@pytest.mark.parametrize("change", [{"games": ["krypkille"]}, {"kind": "person"}, {"private": True}])
def test_nothing_that_its_owner_does_to_a_bot_fails_the_others_run(staff, ada, set_clock, change):
    ada.create("players/", {"name": "Mine", "kind": "remote", "private": False})
    schedule = staff.create("schedules/", {**NIGHTLY, "entrants": ["ada.mine", *NIGHTLY["entrants"]]})["id"]
    ada.patch("players/ada.mine/", change)
    set_clock("2027-01-11T01:30Z")
    started()
    play_all()

    assert [(run["status"], run["entrants"]) for run in staff.all("tournaments/")] == [
        ("finished", NIGHTLY["entrants"])
    ]
    assert staff.get(f"schedules/{schedule}/")["left_out"] == ["ada.mine"]
    assert sum(row["games"] for row in staff.all(f"schedules/{schedule}/standings/")) == 18


def test_a_run_that_cannot_start_says_why(staff, set_clock, monkeypatch):
    staff.create("schedules/", NIGHTLY)
    monkeypatch.delitem(installed_bots(), "counter")
    set_clock("2027-01-11T01:30Z")

    assert len(started()) == 1
    (run,) = staff.all("tournaments/", status="failed")
    assert "not installed" in run["failure"]
    assert staff.all(f"tournaments/{run['id']}/standings/") == []


@pytest.mark.parametrize(
    "change",
    [
        {"cron": "often"},
        {"cron": "61 * * * *"},
        {"cron": "0 0 30 2 *"},
        {"cron": "* * * * * *"},
        {"timezone": "Stockholm"},
        {"timezone": "../etc"},
        {"seed": "x"},
        {"starts_at": "2027-01-01"},
    ],
)
def test_impossible_settings_name_the_field(staff, change):
    assert staff.error("POST", "schedules/", {**NIGHTLY, **change})["attr"] == next(iter(change))


def test_two_bots_of_one_name_keep_their_own_rows_when_the_lineup_changes(ada, bo, staff):
    for api in (ada, bo):
        api.create("players/", {"name": "Bot", "policy": {"swap": []}, "private": False})
    path = "schedules/{id}/".format(
        **staff.create("schedules/", {**NIGHTLY, "entrants": ["ada.bot", "bo.bot", "random", "counter"], "games": 12})
    )
    staff.create(f"{path}run/")
    assert staff.patch(path, {"entrants": ["bo.bot", "random", "counter"]})["table_size"] == 3
    staff.create(f"{path}run/")
    play_all()

    assert sorted((row["player"], row["games"]) for row in staff.all(f"{path}standings/"))[:3] == [
        ("ada.bot", 12),
        ("bo.bot", 24),
        ("counter", 24),
    ]


def test_a_broken_schedule_holds_up_no_other(staff, set_clock):
    broken, _ = (staff.create("schedules/", NIGHTLY)["id"] for _ in range(2))
    Schedule.objects.unscoped().filter(pk=broken).update(timezone="Gone/Away")
    set_clock("2027-01-11T01:30Z")

    assert started() == ["01-11 01:30"]


@pytest.mark.parametrize(("skips", "runs"), [(False, ["01-11", "01-12", "01-13"]), (True, ["01-11", "01-13"])])
def test_a_run_can_be_skipped_while_the_last_is_still_going(staff, set_clock, skips, runs):
    staff.create("schedules/", NIGHTLY | {"skip_while_running": skips})
    for day in ("11", "12"):
        set_clock(f"2027-01-{day}T03:00Z")
        started()
    play_all()
    set_clock("2027-01-13T03:00Z")

    assert [each[:5] for each in started()] == runs


@pytest.mark.parametrize(("given", "sizes"), [({}, [5, 6, 4]), ({"table_size": 3}, [3, 3, 3])])
def test_a_table_size_follows_the_entrants_only_if_it_was_left_empty(staff, given, sizes):
    path = f"schedules/{staff.create('schedules/', NIGHTLY | given)['id']}/"

    for count, size in zip((5, 14, 4), sizes, strict=True):
        changed, run = staff.patch(path, {"entrants": ["random"] * count}), staff.create(f"{path}run/")
        again = staff.create(f"tournaments/{run['id']}/rerun/")
        assert [each["table_size"] for each in (changed, run, again)] == [size] * 3
        assert changed["table_size_follows"] == (not given)
    assert staff.patch(path, {"table_size": None})["table_size"] == 4


def test_the_blocks_that_are_needed_go_by_the_tables_that_were_played(staff):
    path = f"schedules/{staff.create('schedules/', NIGHTLY | {'entrants': ['random'] * 7})['id']}/"
    staff.create(f"{path}run/")
    play_all()
    staff.patch(path, {"entrants": ["random"] * 3})

    assert "800 blocks" in staff.get(f"{path}standings/")["notes"][0]


def test_a_stored_size_that_is_the_default_becomes_empty(staff):
    for count, size in ((4, 4), (14, 6), (4, 3), (7, 6)):
        staff.create("schedules/", NIGHTLY | {"entrants": ["random"] * count, "table_size": size})

    import_module("tournaments.migrations.0013_what_played").empty_default_sizes(apps, None)
    assert list(Schedule.objects.unscoped().order_by("pk").values_list("table_size", flat=True)) == [None, None, 3, 6]


@pytest.mark.parametrize("name", ["Nightly", "N" * 200])
def test_each_run_has_a_name_of_its_own(staff, set_clock, name):
    key = staff.create("schedules/", NIGHTLY | {"name": name})["id"]
    set_clock("2027-01-11T01:30:20Z")
    scheduling.start_due()
    extra = staff.create(f"schedules/{key}/run/")
    set_clock("2027-01-11T09:00Z")
    staff.create(f"tournaments/{extra['id']}/rerun/")

    endings = [", 2027-01-11 10:00", ", 2027-01-11 02:30 (2)", ", 2027-01-11 02:30"]
    assert [each["name"] for each in staff.all("tournaments/")] == [name[: 200 - len(end)] + end for end in endings]
