import os
import signal
from contextlib import closing
from itertools import count, islice

import pytest

from games.common.errors import ConflictError
from games.common.parallel import in_order


def test_results_come_in_order_from_other_processes_and_items_are_taken_as_needed():
    items = count()
    with closing(in_order(lambda item: (item * item, os.getpid()), items, jobs=3)) as results:
        squares, pids = zip(*islice(results, 50), strict=True)

    assert squares == tuple(item * item for item in range(50))
    assert os.getpid() not in pids
    assert next(items) <= 56


def test_the_work_of_a_killed_process_is_done_again(tmp_path):
    def work(item):
        if item % 7 == 3 and not (mark := tmp_path / str(item)).exists():
            mark.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return item

    assert list(in_order(work, range(30), jobs=2)) == list(range(30))
    assert len(list(tmp_path.iterdir())) == 4


def test_work_that_always_kills_its_process_is_given_up():
    with pytest.raises(ConflictError, match="died 5 times"):
        list(in_order(lambda item: os.kill(os.getpid(), signal.SIGKILL), range(3), jobs=2))


def test_an_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(in_order(lambda item: 1 / item, [1, 0], jobs=2))
