"""Advancing many games at once, so that a bot can be asked about several of them in one call.

Each game runs in a greenlet: a call stack that can be paused. So the code that plays a game is the same plain loop
whether or not its bots answer in batches, and it all stays in one thread and a fixed order.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar, cast

from greenlet import getcurrent, greenlet

ItemT = TypeVar("ItemT")
ResultT = TypeVar("ResultT")

# Answers a batch of questions in order, or gives None if each must be asked by itself.
AnswerAll = Callable[[list[ItemT]], Sequence[ResultT] | None]

_MOST_AT_ONCE = 128


class _Lane(greenlet):
    """Takes one item after another. A new lane is opened only while all the others wait."""


def side_by_side(work: Callable[[ItemT], ResultT], items: Iterable[ItemT]) -> list[ResultT]:
    """The result for each item, in order. A batch holds at most one question from each item.

    Games that share their cards must be one item, so that no two of their views ever meet in a batch.
    """
    remaining, results = enumerate(items), dict[int, ResultT]()
    waiting: dict[AnswerAll[Any, Any], dict[_Lane, Any]] = {}

    def take_items() -> None:
        for index, item in remaining:
            results[index] = work(item)

    def advance(lane: _Lane, *answer: object) -> bool:
        if asked := lane.switch(*answer):
            waiting.setdefault(asked[0], {})[lane] = asked[1]
        return bool(asked)

    for _ in range(_MOST_AT_ONCE):
        if not advance(_Lane(take_items)):
            break
    while waiting:
        answer_all = max(waiting, key=lambda each: len(waiting[each]))
        lanes = waiting.pop(answer_all)
        answers = answer_all(list(lanes.values())) if len(lanes) > 1 else None
        for lane, answer in zip(lanes, answers or [None] * len(lanes), strict=True):
            advance(lane, answer)
    return [results[index] for index in range(len(results))]


def in_a_batch(answer_all: AnswerAll[ItemT, ResultT], question: ItemT) -> ResultT | None:
    """Wait for other games to have questions too. None means that the caller must ask by itself."""
    lane = getcurrent()
    if not isinstance(lane, _Lane) or lane.parent is None:
        return None
    return cast("ResultT | None", lane.parent.switch((answer_all, question)))
