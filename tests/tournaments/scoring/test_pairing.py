from collections import Counter
from itertools import combinations
from statistics import fmean, pstdev

import pytest

from tournaments.scoring.pairing import draw_groups, plan, rotations, seat_block


def test_a_block_has_each_entrant_once_in_every_seat_with_the_same_neighbours():
    assert rotations([7, 2, 5]) == [[7, 2, 5], [2, 5, 7], [5, 7, 2]]


def test_the_order_round_the_table_is_drawn_anew_for_each_block():
    orders = Counter(tuple(seat_block(range(3), 3, block, "seed")) for block in range(600))

    assert len(orders) == 6
    assert min(orders.values()) > 70


@pytest.mark.parametrize(
    ("entrants", "size"), [(4, 3), (7, 3), (7, 6), (12, 6), (14, 13), (30, 4), (200, 6), (200, 13)]
)
def test_everybody_plays_equally_often_and_meets_the_others_evenly(entrants, size):
    played, met = (
        Counter(dict.fromkeys(range(entrants), 0)),
        Counter(dict.fromkeys(combinations(range(entrants), 2), 0)),
    )
    for block in range(2500):
        seated = seat_block(range(entrants), size, block, "seed")
        assert len(set(seated)) == size
        played.update(seated)
        met.update(combinations(sorted(seated), 2))
        assert max(played.values()) - min(played.values()) <= 1

    # Tables drawn at random would spread the meetings by about the square root of their mean.
    assert pstdev(met.values()) < 0.65 * fmean(met.values()) ** 0.5
    assert pstdev(met.values()) < 2


def test_a_league_is_rounded_up_to_whole_blocks():
    assert [plan("league", entrants=9, table_size=6, games=games).games for games in (1, 6, 7)] == [6, 6, 12]


@pytest.mark.parametrize("size", range(3, 14))
def test_a_knockout_drops_nobody_and_ends_at_one_table(size):
    for entrants in range(size, 201):
        left = entrants
        stages = plan("knockout", entrants=entrants, table_size=size, games=1).stages
        for stage in stages:
            assert sorted(entrant for group in draw_groups(range(left), stage, "seed") for entrant in group) == list(
                range(left)
            )
            assert 3 <= min(stage.table_sizes) >= max(stage.table_sizes) - 1
            assert stage.advancing < min(stage.table_sizes) <= max(stage.table_sizes) <= max(size, 5)
            left = stage.advancing * len(stage.table_sizes)
        assert len(stages[-1].table_sizes) == 1
