from random import Random

from pytest import approx  # noqa: PT013

from games.rules.events import GameEnded
from tests.support.tournaments import run
from tournaments.scoring import ratings
from tournaments.scoring.ratings import GroupResults, Sums
from tournaments.scoring.totals import Totals

STRENGTH = {1: 30, 2: 0, 3: -30, 4: 60, 5: -60}


def made_up_group(players, rng):
    """200 blocks in which each nets its strength less the table's mean, with noise that adds up to zero."""
    totals, mean = Totals(), sum(STRENGTH[player] for player in players) // 3
    for _ in range(200):
        a, b = rng.randint(-50, 50), rng.randint(-50, 50)
        nets = tuple(STRENGTH[player] - mean + noise for player, noise in zip(players, (a, b, -a - b), strict=True))
        totals.add_block([([0, 1, 2], [GameEnded(None, 0, nets, (1, 1, 1))])] * 3, progress=0)
    return GroupResults(3, 1, 100, totals, [(player, 1) for player in players])


def fit(groups):
    sums = Sums()
    for group in groups:
        sums.add(group)
    return ratings.fit(Sums(str(sums)))


def test_the_fit_finds_the_strengths_of_players_who_never_met_in_any_order():
    rng = Random(1)
    groups = [made_up_group(players, rng) for players in ([1, 2, 4], [2, 3, 5], [1, 3, 3])]

    fits = fit(groups)
    assert fit(reversed(groups)) == fits
    assert {player: found.rating for (player, _), found in fits.items()} == approx(STRENGTH, abs=5)
    assert sum(found.interval[0] < STRENGTH[player] < found.interval[1] for (player, _), found in fits.items()) >= 4
    assert all(2 < found.interval[1] - found.rating < 10 for found in fits.values())


def test_players_who_are_not_linked_are_in_separate_pools():
    rng = Random(1)

    fits = fit([made_up_group([1, 2, 2], rng), made_up_group([4, 5, 5], rng)])
    assert [fits[player, 1].pool for player in (1, 2, 4, 5)] == [1, 1, 2, 2]


def test_there_is_a_ladder_for_each_variant_and_a_rerun_from_one_seed_counts_once(anybody):
    field = ["counter", "always-swap", "always-stand"]
    run(field, games=300, variant="no-reentry")
    run(field, games=3)
    before = anybody.all("ratings/")

    run(field, games=300, variant="no-reentry")
    assert anybody.all("ratings/") == before
    ladder = anybody.all("ratings/", variant="no-reentry")
    assert (ladder[0]["player"], [row["provisional"] for row in ladder]) == ("counter", [False] * 3)
    assert all(row["provisional"] for row in anybody.all("ratings/", variant="classic"))
