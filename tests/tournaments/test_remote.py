import pytest

from games.models import Table
from tests.games.live.test_play import let_time_run_out
from tournaments import lifecycle, remote

LEAGUE = {"name": "Open", "entrants": ["ada.far", "random", "counter"], "games": 36, "variant": "no-reentry"}


@pytest.fixture
def path(ada, staff):
    ada.create("players/", {"name": "Far", "kind": "remote"})
    made = staff.create("tournaments/", LEAGUE)
    lifecycle.start_due()
    remote.advance_all()
    return f"tournaments/{made['id']}/"


def answer(api):
    for turn in api.all("turns/"):
        api.post(f"tables/{turn['table']}/moves/", {"seat": turn["seat"], "move": "stand", "after": turn["after"]})


def own_row(api, path):
    return next(row for row in api.all(f"{path}standings/") if row["entrant"] == "Far")


def test_it_is_not_dealt_in_duplicate_and_says_so(ada, path):
    while ada.get(path)["status"] == "running":
        answer(ada)
        remote.advance_all()

    standings = ada.get(f"{path}standings/")
    assert (standings["duplicate"], standings["games"], own_row(ada, path)["faults"]) == (False, 36, 0)
    assert "not dealt in duplicate" in standings["notes"][-1]
    assert len({tuple(record["deals"][0]["cards"].values()) for record in ada.exported()}) == 36


@pytest.mark.parametrize("change", [{"seed": "known"}, {"games": 10_001}])
def test_it_takes_no_seed_and_fewer_games(staff, path, change):
    assert staff.error("POST", "tournaments/", {**LEAGUE, **change})["attr"] == next(iter(change))


def test_a_silent_bot_is_not_waited_for_again(ada, anybody, path):
    let_time_run_out()
    while anybody.get(path)["status"] == "running":
        assert not Table.objects.filter(status="playing").exists()
        remote.advance_all()

    forced = [
        move for record in anybody.exported() for deal in record["deals"] for move in deal["moves"] if "forced" in move
    ]
    assert own_row(anybody, path)["faults"] == len(forced) >= 30


def test_a_bot_that_returns_is_waited_for(ada, path):
    let_time_run_out()
    assert ada.all("turns/") == []

    while not ada.all("turns/"):
        remote.advance_all()
        assert ada.get(path)["status"] == "running"


def test_cancelling_stops_its_tables_before_the_seed_is_shown(ada, staff, path):
    table = ada.all("turns/")[0]["table"]
    staff.post(f"tables/{table}/cancel/", expect=409)

    assert staff.post(f"{path}cancel/")["seed"]
    assert (ada.all("turns/"), ada.get(f"tables/{table}/")["status"]) == ([], "cancelled")
