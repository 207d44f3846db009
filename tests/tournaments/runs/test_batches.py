import hashlib
import io
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from games.bots.registry import installed_bots
from games.tables.models import Table
from tests.support.bots import Raises
from tests.support.tournaments import claim_any, play_a_batch, play_all, played, run, schedule
from tournaments.runs import batches, lifecycle
from tournaments.runs.models import Batch, Tournament
from tournaments.runs.results import curves_of, standings_of

LEAGUE = {"name": "League", "entrants": ["random", "random", "counter"], "games": 10}


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(lifecycle, "CHOICES_A_BATCH", 60)


def games_of(api, tournament):
    return sorted((str(record["players"]), str(record["deals"])) for record in api.exported(tournament=tournament.pk))


def test_a_tournament_waits_for_its_time(staff):
    made = staff.create("tournaments/", {**LEAGUE, "starts_at": "2999-01-01T00:00:00+01:00"})
    play_all()

    found = staff.get(f"tournaments/{made['id']}/")
    assert (found["status"], found["games"], found["table_size"], found["starts_at"]) == (
        "scheduled",
        12,
        3,
        "2998-12-31T23:00:00Z",
    )
    assert [row["games"] for row in staff.all(f"tournaments/{made['id']}/standings/")] == [0, 0, 0]


def test_the_seed_is_pledged_at_the_start_and_shown_at_the_end(staff):
    made = staff.create("tournaments/", LEAGUE)
    assert (made["seed"], made["salt"]) == (None, None)

    play_all()
    ended = staff.get(f"tournaments/{made['id']}/")
    assert hashlib.sha256(f"{ended['salt']}:{ended['seed']}".encode()).hexdigest() == made["seed_hash"]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"entrants": ["random"] * 2}, "entrants"),
        ({"entrants": ["random"] * 201}, "entrants"),
        ({"entrants": ["random", "random", "randon"]}, "entrants.2"),
        ({"entrants": ["random", "random", "boss.me"]}, "entrants"),
        ({"entrants": ["random"] * 14, "table_size": 14}, "table_size"),
        ({"table_size": 4}, "table_size"),
        ({"table_size": 0}, "table_size"),
        ({"games": 0}, "games"),
        ({"games": 2_000_001}, "games"),
        ({"pairing": "swiss"}, "pairing"),
        ({"starts_at": 1700000000}, "starts_at"),
        ({"variant": "nope"}, "variant"),
        ({"rounds": 3}, "rounds"),
    ],
)
def test_impossible_settings_name_the_field(staff, change, field):
    staff.create("players/", {"name": "Me"})

    assert staff.error("POST", "tournaments/", {**LEAGUE, **change})["attr"] == field


def test_a_block_is_dealt_in_duplicate(anybody):
    run(["random", "random", "counter"], games=6)
    records = anybody.exported()

    firsts = [tuple(record["deals"][0]["cards"].values()) for record in records]
    assert firsts == [firsts[0]] * 3 + [firsts[3]] * 3 != [firsts[0]] * 6
    assert {record["players"][0] for record in records[:3]} == {"random", "random#2", "counter"}


def test_each_table_of_a_block_has_its_own_chance_for_its_bots(anybody):
    run(["random"] * 6, games=6)

    assert (
        len(
            {tuple(move["move"] for deal in record["deals"] for move in deal["moves"]) for record in anybody.exported()}
        )
        == 6
    )


@pytest.mark.parametrize("pairing", ["league", "knockout"])
def test_the_size_and_order_of_batches_change_nothing(anybody, monkeypatch, pairing):
    settings = {"games": 90, "table_size": 3, "pairing": pairing}
    field = ["random", "random", "counter", "threshold-3", "threshold-7", "always-swap", "always-stand"]
    whole = run(field, **settings)

    monkeypatch.setattr(lifecycle, "CHOICES_A_BATCH", 60)
    pieces = schedule(field, **settings)
    lifecycle.start_due()
    while claimed := list(iter(claim_any, None)):
        for batch in reversed(claimed):
            batches.commit(batch, played(batch))

    assert standings_of(Tournament.objects.unscoped().get(pk=pieces.pk)) == standings_of(whole)
    assert curves_of(pieces) == curves_of(whole)
    assert (
        games_of(anybody, pieces) == games_of(anybody, whole) != games_of(anybody, run(field, seed="other", **settings))
    )


def test_a_batch_that_two_workers_play_counts_once(db):
    tournament = schedule(["random"] * 3, games=3)
    lifecycle.start_due()
    first = claim_any()
    assert claim_any() is None
    Batch.objects.update(leased_until=timezone.now() - timedelta(seconds=1))
    second = claim_any()

    results = [played(batch) for batch in (first, second)]
    assert batches.commit(first, results[0])
    assert not batches.commit(second, results[1])
    assert Table.objects.unscoped().filter(tournament_id=tournament.pk).count() == 3


def test_a_small_tournament_does_not_wait_for_a_huge_one(db, small_batches):
    huge = schedule(["random"] * 3, games=3000)
    lifecycle.start_due()
    play_a_batch()
    small = schedule(["random"] * 3, games=12)
    lifecycle.start_due()

    for _ in range(3):
        play_a_batch()
    assert [Tournament.objects.unscoped().get(pk=each.pk).status for each in (small, huge)] == ["finished", "running"]


def test_cancelling_keeps_what_was_played_and_takes_nothing_more(staff, small_batches):
    path = f"tournaments/{staff.create('tournaments/', {**LEAGUE, 'games': 60})['id']}/"
    lifecycle.start_due()
    play_a_batch()
    assert (staff.get(path)["seconds_left"] is not None, staff.get(f"{path}standings/")["games"]) == (True, 6)
    in_hand = claim_any()

    assert staff.post(f"{path}cancel/")["status"] == "cancelled"
    assert not batches.commit(in_hand, played(in_hand))
    batches.sweep()
    assert (len(staff.all("tables/")), Batch.objects.count()) == (6, 0)


def test_running_again_takes_a_new_seed_unless_one_is_given(staff):
    first = run(["random"] * 3, games=6)
    again = [staff.create(f"tournaments/{first.pk}/rerun/", body)["id"] for body in (None, {"seed": first.seed})]
    play_all()

    assert [games_of(staff, Tournament.objects.unscoped().get(pk=pk)) == games_of(staff, first) for pk in again] == [
        False,
        True,
    ]
    staff.post(f"tournaments/{first.pk}/cancel/", expect=409)


def test_versions_are_pinned_when_it_starts(staff):
    staff.create("players/", {"name": "Mine", "policy": {"swap": [{"up_to": "12"}]}})
    tournament = schedule(["boss.mine", "random", "random"], games=30)
    staff.patch("players/boss.mine/", {"policy": {"swap": [], "swap_low_harlequin": False}})
    lifecycle.start_due()
    staff.patch("players/boss.mine/", {"policy": {"swap": [{"up_to": "12"}]}})
    play_all()

    assert {row.entrant: row.version for row in standings_of(tournament).results}["Mine"] == 2
    assert staff.all("swaps/", player="boss.mine") == []


def test_a_bot_that_raises_gets_faults_and_the_tournament_goes_on(db, monkeypatch):
    monkeypatch.setitem(installed_bots(), "always-swap", Raises())

    faults = {
        row.entrant: row.faults for row in standings_of(run(["always-swap", "random", "counter"], games=9)).results
    }
    assert faults["always-swap"] > 0 == faults["random"] == faults["counter"]


def test_a_batch_that_keeps_failing_fails_the_tournament_with_the_reason(staff, monkeypatch):
    made = staff.create("tournaments/", LEAGUE)
    lifecycle.start_due()
    monkeypatch.delitem(installed_bots(), "counter")
    play_all()

    failed = staff.get(f"tournaments/{made['id']}/")
    assert failed["status"] == "failed"
    assert "'counter' is not installed" in failed["failure"]


def test_removing_a_tournament_takes_its_tables_and_figures_along(anybody):
    run(["random"] * 3, games=6)
    before = [anybody.all(path) for path in ("tables/", "swaps/", "stats/players/", "ratings/", "tournaments/")]
    old = run(["counter", "random", "random"], games=300)

    call_command("remove_tournaments", old.pk, stdout=io.StringIO())
    assert [anybody.all(path) for path in ("tables/", "swaps/", "stats/players/", "ratings/", "tournaments/")] == before


def test_a_tournament_that_cannot_start_fails_and_holds_up_no_other(db, caplog):
    broken, sound = (schedule(["random"] * 3, games=3) for _ in range(2))
    Tournament.objects.unscoped().filter(pk=broken.pk).update(table_size=0)

    play_all()
    assert [Tournament.objects.unscoped().get(pk=each.pk).status for each in (broken, sound)] == ["failed", "finished"]
    assert str(Tournament.objects.unscoped().get(pk=broken.pk).failure).startswith("Something went wrong on the server")
    assert "ZeroDivisionError" in caplog.text
