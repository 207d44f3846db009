from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from tournaments.scoring.seating_plans import plan, table_sizes


def planned(people, size, sittings, before=None):
    return plan(
        table_sizes(people, size, 3), sittings, np.zeros((people, people)) if before is None else before, "seed"
    )


def meetings(sittings):
    return Counter(pair for tables in sittings for table in tables for pair in combinations(sorted(table), 2))


@pytest.mark.parametrize(
    ("people", "size", "sizes"), [(12, 6, [6, 6]), (13, 6, [5, 4, 4]), (5, 3, [5]), (7, 3, [4, 3]), (3, 6, [3])]
)
def test_tables_differ_by_one_and_can_all_play(people, size, sizes):
    assert table_sizes(people, size, 3) == sizes


# Each is known to have a plan in which no two meet twice.
@pytest.mark.parametrize(("people", "size", "sittings"), [(9, 3, 4), (16, 4, 5), (25, 5, 3), (20, 4, 4), (200, 6, 3)])
def test_nobody_meets_twice_where_that_can_be(people, size, sittings):
    found = planned(people, size, sittings)

    assert [sorted(each for table in tables for each in table) for tables in found] == [list(range(people))] * sittings
    assert max(meetings(found).values()) == 1


def test_a_small_plan_is_as_even_as_the_best_of_all():
    def unevenness(sittings):
        return sum(count**2 for count in meetings(sittings).values())

    splits = [[table, tuple(set(range(7)) - set(table))] for table in combinations(range(7), 3)]
    best = min(unevenness([splits[0], second, third]) for second in splits for third in splits)

    assert unevenness(planned(7, 4, 3)) == best


def test_those_who_have_met_most_in_the_season_are_kept_apart():
    before = np.kron(np.eye(3), np.ones((3, 3))) - np.eye(9)

    assert not any(before[pair] for pair in meetings(planned(9, 3, 1, before)))


def test_people_take_turns_to_deal_first():
    assert len({tables[0][-1] for tables in planned(5, 6, 5)}) == 5
