import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

from games.api.review_queue import one_at_a_time
from games.common.errors import BusyError


def test_a_result_is_worked_out_once_and_a_full_line_is_refused():
    done, go = [], threading.Event()

    def work():
        go.wait()
        done.append("result")
        return "result"

    with ThreadPoolExecutor(5) as pool:
        asked = [pool.submit(one_at_a_time, "same", work) for _ in range(5)]
        refused = next(as_completed(asked))
        go.set()

    assert isinstance(refused.exception(), BusyError)
    assert [each.result() for each in asked if each is not refused] == ["result"] * 4
    assert (one_at_a_time("same", work), done) == ("result", ["result"])
