"""The format `benchmark`, yardsticks, and how sure a season's table says that it is."""

import csv
import io

import numpy as np
import pytest

from games.clubs.models import Membership
from tests.support.bots import CRASHES, threshold_script
from tests.support.clubs import entrant, found, new_season, swapping
from tests.support.tournaments import play_all
from tournaments.runs import lifecycle
from tournaments.runs.models import Tournament
from tournaments.scoring.uncertainty import Errors, RoundNets, certainties
from tournaments.seasons import rounds
from tournaments.seasons.models import Round, Season

FIGURES = ("rank", "points", "games", "wins", "mean_net", "ci95", "rank_range")


def benchmark(ada, **settings):
    found(ada)
    return new_season(ada, "bots", **{"format": "benchmark", "variant": "no-reentry", "games": 30, **settings})


def play_round(organiser, season):
    started = organiser.create(f"{season}rounds/")
    play_all()
    return organiser.get(f"{season}rounds/{started['id']}/")


def by_owner(rows):
    return {row["owner"] or row["player"]: row for row in rows}


def test_bots_that_play_alike_get_the_same_result_whoever_else_has_entered(ada, monkeypatch):
    monkeypatch.setattr(lifecycle, "CHOICES_A_BATCH", 100)
    season = benchmark(ada, house_bots=["random", "expert"])
    entrant("bo", ada, season, **swapping(4))
    entrant("cia", ada, season, **swapping(15))
    entrant("dag", ada, season, script=threshold_script(1))

    played = play_round(ada, season)

    for rows in map(by_owner, (played["results"], ada.all(f"{season}standings/"))):
        assert [rows["bo"][name] for name in FIGURES] == [rows["dag"][name] for name in FIGURES]
        assert rows["bo"]["mean_net"] != rows["cia"]["mean_net"]
        assert {row["games"] for row in rows.values()} == {30}
    tournament = f"tournaments/{played['tournament']}/"
    assert ada.get(tournament)["games_played"] == ada.get(f"{tournament}standings/")["games"] == 5 * 30
    assert ada.all("ratings/", club="visby", variant="no-reentry") == []


def test_its_games_can_be_watched_and_add_up_to_the_result(ada):
    season = benchmark(ada, games=12, table_size=4, open_games=True)
    bo = entrant("bo", ada, season, script=threshold_script(3))
    played = play_round(ada, season)
    own = bo.get(f"{season}rounds/{played['id']}/")["own_games"]
    assert [bo.send("GET", game["url"]).status_code for game in own] == [200] * 3
    assert bo.error("GET", f"tournaments/{played['tournament']}/games/2/record/", expect=403)["code"] == "sealed"

    ada.post(f"{season}end/")
    records = [ada.get(f"tournaments/{played['tournament']}/games/{number}/record/") for number in range(1, 25)]
    with_bo = [record for record in records if "bot" in record["players"]]
    assert sorted(with_bo[0]["players"]) == ["bot", "expert", "expert#2", "expert#3"]
    nets = [ada.post("replay/", record)["net"]["bot"] for record in with_bo]
    assert (len(nets), sum(nets)) == (12, by_owner(played["results"])["bo"]["net"])


@pytest.mark.parametrize("form", ["benchmark", "league"])
def test_house_bots_are_yardsticks_and_a_sure_table_narrows_the_ranks(ada, form):
    season = benchmark(ada, format=form, games=900, table_size=3, house_bots=["threshold-6"])
    for name, card in {"bo": 6, "cia": 6, "dag": 12}.items():
        entrant(name, ada, season, policy={"swap": [{"up_to": "harlequin" if card == 12 else str(card)}]})
    one = by_owner(play_round(ada, season)["results"])
    play_round(ada, season)

    table = by_owner(ada.all(f"{season}standings/"))
    for rows in (one, table):
        assert [rows["threshold-6"][name] for name in ("yardstick", "rank", "points")] == [True, None, 0]
        assert [rows[name]["rank_range"] for name in ("bo", "cia", "dag")] == [[1, 2], [1, 2], [3, 3]]
        assert all(row["ci95"][0] < row["mean_net"] < row["ci95"][1] for row in rows.values())
    assert sum(row["points"] for row in table.values()) == 2 * (3 + 2 + 1)
    assert np.ptp(table["dag"]["ci95"]) == pytest.approx(np.ptp(one["dag"]["ci95"]) / 2**0.5, rel=0.15)


def test_a_season_from_before_keeps_its_house_bots_points_and_gets_its_intervals(ada):
    season = benchmark(ada, format="league", house_bots=["random", "counter"])
    entrant("bo", ada, season, **swapping(4))
    played = play_round(ada, season)
    (standing,) = (row for row in ada.all(f"tournaments/{played['tournament']}/standings/") if "." in row["player"])
    Season.objects.unscoped().update(house_bots_score=True)
    Round.objects.unscoped().update(errors=None)
    assert {row["ci95"] for row in ada.all(f"{season}standings/")} == {None}

    rounds.catch_up()
    lifecycle.remove(Tournament.objects.unscoped().get())

    table = ada.all(f"{season}standings/")
    assert (sum(row["points"] for row in table), {row["yardstick"] for row in table}) == (6, {False})
    own = by_owner(table)["bo"]
    assert (own["ci95"], own["provisional"], own["rank_range"]) == (
        pytest.approx(standing["mean_net_ci95"], abs=1e-4),
        True,
        [1, 3],
    )


def test_the_file_of_marks_has_real_names_for_organisers_alone(ada):
    season = benchmark(ada, games=6)
    bo = entrant("bo", ada, season, script=CRASHES)
    Membership.objects.filter(user=bo.user).update(full_name="Bo Öberg", reference="=0123")
    faults = by_owner(play_round(ada, season)["results"])["bo"]["faults"]
    bo.patch("players/bo.bot/", {"script": threshold_script(5)})

    row = next(csv.DictReader(io.StringIO(ada.text(f"{season}standings/", format="csv"))))
    assert [row[name] for name in ("full_name", "reference", "version", "faults")] == [
        "Bo Öberg",
        "'=0123",
        "1",
        str(faults),
    ]
    assert {"ci95.low", "rank_range.high"} < row.keys()
    key = ada.post(f"{season}share/")["key"]
    assert "Öberg" not in bo.text(f"{season}standings/") + bo.text(f"{season}standings/", key=key, format="csv")


def test_the_format_brings_its_own_defaults_and_is_fixed_by_the_first_round(ada):
    found(ada)
    season = new_season(ada, "bots")
    assert [ada.get(season)[name] for name in ("format", "games")] == ["league", 10_000]
    changed = ada.patch(season, {"format": "benchmark"})
    assert (changed["games"], changed["house_bots"]) == (2_400, ["expert"])
    assert play_round(ada, season)["reason"] == "A benchmark needs an entry and a house bot that can play."

    ada.patch(season, {"games": 1})
    entrant("bo", ada, season, **swapping(4))
    assert play_round(ada, season)["status"] == "finished"
    assert ada.error("PATCH", season, {"format": "league"})["code"] == "fixed"


def test_intervals_and_ranges_hold_the_truth_for_correlated_results():
    rng, truth = np.random.default_rng(1), np.linspace(0.2, 0, 8)
    covariances = 1600 * (0.6 + 0.4 * np.eye(8))
    held = ranked = 0
    for _ in range(500):
        nets = rng.multivariate_normal(1000 * truth, covariances, 2)
        each = [RoundNets(range(8), [1000] * 8, own, Errors(covariances.tolist(), 1000)) for own in nets]
        found = certainties(each, dict(enumerate(1 + np.argsort(np.argsort(-nets.sum(axis=0))))))
        held += sum(found[key].ci95[0] < truth[key] < found[key].ci95[1] for key in range(8))
        ranked += sum(found[key].rank_range[0] <= key + 1 <= found[key].rank_range[1] for key in range(8))

    assert (held / 4000, ranked / 4000 > 0.95) == (pytest.approx(0.95, abs=0.02), True)
    assert found[0].rank_range[1] < 8
