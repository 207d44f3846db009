"""Ratings and a schedule's standings come from running sums, which must be as if counted afresh."""

import pytest
from django.core.management import call_command
from django.test import Client

from games.tables.models import Table
from tests.support.tournaments import play_a_batch, play_all, run
from tournaments import tasks
from tournaments.ratings import sums
from tournaments.ratings.models import Ladder
from tournaments.runs import lifecycle
from tournaments.runs.models import Group, Tournament
from tournaments.schedules.models import ScheduleSums
from tournaments.scoring.evidence import Evidence

FIELD = ["counter", "always-swap", "random"]
DAILY = {"name": "Daily", "entrants": FIELD, "games": 30, "variant": "no-reentry", "cron": "@daily"}


@pytest.fixture
def schedule(staff):
    return f"schedules/{staff.create('schedules/', DAILY)['id']}/"


def another_run(staff, schedule, **changes):
    staff.patch(schedule, changes)
    made = staff.create(f"{schedule}run/")
    play_all()
    return Tournament.objects.unscoped().get(pk=made["id"])


def test_a_schedules_standings_are_those_of_its_runs_whatever_their_order_of_entry(staff, schedule):
    lineups = [FIELD, FIELD[::-1], ["random", "threshold-5", "counter", "always-swap"]]
    runs = [another_run(staff, schedule, entrants=lineup) for lineup in lineups]
    names, groups = lineups[-1], []
    for each, lineup in zip(runs, lineups, strict=True):
        size, totals = each.groups.get().results
        groups.append((size, totals.renumbered(list(map(names.index, lineup)))))
    evidence = Evidence(1, groups)

    standings = staff.get(f"{schedule}standings/")
    assert {row["player"]: (row["games"], tuple(row["mean_net_ci95"])) for row in standings["results"]} == {
        name: (evidence.games(number), evidence.interval(number, "mean_net")) for number, name in enumerate(names)
    }
    assert len(standings["head_to_head"]) == 6
    for meeting in standings["head_to_head"]:
        a, b = names.index(meeting["entrant"]), names.index(meeting["opponent"])
        assert (meeting["ahead"], tuple(meeting["mean_net_lead_ci95"])) == (
            sum(pair.first_ahead for _, pair in evidence.pairs[a, b]),
            evidence.lead_interval(a, b),
        )


def test_a_run_counts_while_it_is_played_and_once_when_it_is_cancelled(staff, schedule, monkeypatch):
    monkeypatch.setattr(lifecycle, "CHOICES_A_BATCH", 1)
    made = staff.create(f"{schedule}run/")["id"]
    lifecycle.start_due()
    play_a_batch()

    assert staff.get(f"{schedule}standings/")["games"] == 3
    staff.post(f"tournaments/{made}/cancel/")
    assert staff.get(f"{schedule}standings/")["games"] == 3
    assert [row["games"] for row in staff.all("ratings/")] == [3] * 3


def test_removing_a_run_leaves_all_as_it_was(staff, schedule):
    another_run(staff, schedule)
    before = staff.get(f"{schedule}standings/"), staff.all("ratings/")
    doomed = another_run(staff, schedule, entrants=[*FIELD[::-1], "threshold-5"])
    staff.patch(schedule, {"entrants": FIELD})
    assert len(staff.all(f"{schedule}standings/")) == len(staff.all("ratings/")) == 4

    lifecycle.remove(doomed)
    assert (staff.get(f"{schedule}standings/"), staff.all("ratings/")) == before


def test_of_tournaments_with_one_seed_the_longest_that_is_left_counts(anybody):
    short, long, middle = (run(FIELD, games=games) for games in (6, 30, 12))

    for removed, games in ((short, [30] * 3), (long, [12] * 3), (middle, [])):
        lifecycle.remove(removed)
        assert [row["games"] for row in anybody.all("ratings/")] == games


@pytest.mark.parametrize("mend", [sums.catch_up, lambda: call_command("rebuild_history")])
def test_tournaments_from_before_the_sums_are_added_as_if_one_by_one(staff, schedule, mend):
    for lineup in (FIELD, FIELD[::-1]):
        another_run(staff, schedule, entrants=lineup)
    run(FIELD, games=6), run(FIELD, games=12)
    before = staff.get(f"{schedule}standings/"), staff.all("ratings/")
    for model in (Ladder, ScheduleSums):
        model._base_manager.all().delete()
    Tournament.objects.unscoped().update(summed=False)
    assert staff.all("ratings/") == []

    mend()
    assert (staff.get(f"{schedule}standings/"), staff.all("ratings/")) == before


def test_no_read_goes_through_the_runs_that_have_ended(staff, schedule):
    another_run(staff, schedule)
    before = staff.get(f"{schedule}standings/"), staff.all("ratings/")
    Group.objects.all().delete()

    assert (staff.get(f"{schedule}standings/"), staff.all("ratings/")) == before


def test_a_schedule_keeps_the_games_of_its_latest_runs_and_the_standings_of_all(staff, schedule):
    runs = [another_run(staff, schedule).pk for _ in range(3)]
    before = staff.get(f"{schedule}standings/"), staff.all("ratings/")
    staff.post(f"tournaments/{staff.create(f'{schedule}run/')['id']}/cancel/")
    assert staff.patch(schedule, {"keep_runs": 2})["keep_runs"] == 2

    tasks.tidy_up()
    assert set(Table.objects.unscoped().values_list("tournament_id", flat=True)) == set(runs[1:])
    assert [staff.get(f"tournaments/{each}/")["games_removed"] for each in runs] == [True, False, False]
    assert staff.error("GET", f"tournaments/{runs[0]}/games/1/record/", expect=410)["code"] == "games_removed"
    assert Client().get(f"/tournaments/{runs[0]}/games/1/").status_code == 410
    assert (staff.get(f"{schedule}standings/"), staff.all("ratings/")) == before
    assert {row["games"] for row in staff.all("stats/players/")} == {60}
