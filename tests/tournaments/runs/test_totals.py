"""Tournaments that keep only totals."""

import io
from itertools import count

import pytest
from django.core.management import call_command

from games.bots.bot import Bot
from games.bots.registry import BUILT_IN, installed_bots
from games.stats.models import Tally
from games.tables.models import Table
from tests.support.tournaments import play_a_batch, play_all, run
from tournaments.runs import batches, lifecycle
from tournaments.runs.models import Batch, Checksums, Tournament

FIELD = ["random", "random", "counter", "threshold-3", "threshold-7", "always-swap", "always-stand"]
LEAGUE = {"name": "League", "entrants": FIELD[:3], "games": 12, "keep": "totals"}


def game(api, tournament, number, **options):
    return api.get(f"tournaments/{tournament.pk}/games/{number}/record/", **options)


def refusal(api, tournament, number):
    return game(api, tournament, number, expect=409)["errors"][0]


@pytest.mark.parametrize("pairing", ["league", "knockout"])
def test_the_standings_ratings_and_every_game_are_those_of_a_kept_tournament(anybody, monkeypatch, pairing):
    def all_about(tournament):
        records = [game(anybody, tournament, number) for number in range(1, tournament.games + 1)]
        return (
            anybody.get(f"tournaments/{tournament.pk}/standings/"),
            anybody.all("ratings/"),
            [{name: each[name] for name in ("players", "dealer", "rules", "deals")} for each in records],
        )

    settings = {"games": 45, "table_size": 3, "pairing": pairing}
    kept = run(FIELD, **settings)
    expected = all_about(kept)
    call_command("remove_tournaments", kept.pk, stdout=io.StringIO())
    monkeypatch.setattr(lifecycle, "CHOICES_A_BATCH", 60)
    monkeypatch.setattr(batches, "BATCHES_AHEAD", 2)
    unkept = run(FIELD, keep="totals", **settings)

    assert all_about(unkept) == expected
    assert not Table.objects.unscoped().exists()
    assert not any(Tally.objects.unscoped().values_list("counts", flat=True))
    call_command("remove_tournaments", unkept.pk, stdout=io.StringIO())
    assert not Checksums.objects.exists()


def test_it_may_have_a_hundred_million_games_and_shows_only_those_played(staff):
    tournament = Tournament.objects.unscoped().get(
        pk=staff.create("tournaments/", {**LEAGUE, "games": 100_000_000})["id"]
    )
    assert refusal(staff, tournament, 1)["code"] == "not_played"
    lifecycle.start_due()
    play_a_batch()
    done = staff.get(f"tournaments/{tournament.pk}/")["games_played"]

    assert Batch.objects.count() == batches.BATCHES_AHEAD
    assert game(staff, tournament, done)["deals"]
    assert [refusal(staff, tournament, number)["code"] for number in (done + 1, 100_000_000)] == ["not_played"] * 2
    for number in (0, 100_000_003):
        assert "1 to 100,000,002" in game(staff, tournament, number, expect=404)["errors"][0]["detail"]


@pytest.mark.parametrize(
    ("change", "field"),
    [({"games": 100_000_001}, "games"), ({"keep": "some"}, "keep"), ({"entrants": [*FIELD, "boss.far"]}, "keep")],
)
def test_impossible_settings_name_the_field(staff, change, field):
    staff.create("players/", {"name": "Far", "kind": "remote"})

    assert staff.error("POST", "tournaments/", {**LEAGUE, **change})["attr"] == field


def test_a_schedule_s_runs_and_a_rerun_keep_what_it_says(staff):
    made = staff.create("schedules/", {**LEAGUE, "cron": "0 0 * * *"})
    first = staff.create(f"schedules/{made['id']}/run/")
    play_all()

    assert [made["keep"], first["keep"], staff.create(f"tournaments/{first['id']}/rerun/")["keep"]] == ["totals"] * 3
    assert staff.get(f"schedules/{made['id']}/standings/")["games"] == 12


def test_a_stored_bot_plays_again_in_the_version_that_it_had(staff):
    staff.create("players/", {"name": "Mine", "policy": {"swap": [{"up_to": "12"}]}})
    tournament = run(["boss.mine", "random", "counter"], games=3, keep="totals")
    before = game(staff, tournament, 2)

    staff.patch("players/boss.mine/", {"policy": {"swap": []}})
    assert game(staff, tournament, 2) == before


def test_a_game_is_refused_if_its_bot_s_version_is_gone(anybody, monkeypatch):
    tournament = run(FIELD[:3], games=3, keep="totals")
    monkeypatch.setattr(BUILT_IN["counter"], "version", 2)

    error = refusal(anybody, tournament, 1)
    assert (error["code"], "'counter'" in error["detail"]) == ("bot_missing", True)


@pytest.mark.parametrize("version", ["rules_version", "shuffle_version", "pairing_version"])
def test_a_game_is_refused_if_the_engine_has_changed(anybody, version):
    tournament = run(FIELD[:3], games=3, keep="totals")
    Tournament.objects.unscoped().update(**{version: 0})

    assert refusal(anybody, tournament, 1)["code"] == "version_missing"


def test_a_game_is_refused_if_its_bot_changed_and_kept_its_version(anybody, monkeypatch):
    tournament = run(FIELD[:3], games=3, keep="totals")
    monkeypatch.setitem(installed_bots(), "counter", BUILT_IN["always-swap"])

    assert refusal(anybody, tournament, 1)["code"] == "not_repeatable"


class FailsOnce(Bot):
    calls = count()

    def choose(self, view, rng):
        if next(self.calls) == 0:
            raise TimeoutError
        return view.legal[-1]


def test_a_game_with_a_fault_is_shown_as_it_went_though_the_fault_does_not_come_again(anybody, monkeypatch):
    monkeypatch.setattr(FailsOnce, "calls", count())
    monkeypatch.setitem(installed_bots(), "always-swap", FailsOnce())
    tournament = run(["always-swap", "random", "counter"], games=3, keep="totals")

    moves = [[move for deal in game(anybody, tournament, n)["deals"] for move in deal["moves"]] for n in (1, 2, 3)]
    assert [sum("forced" in move for move in each) for each in moves] == [1, 0, 0]
