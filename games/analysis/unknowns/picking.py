"""The two ways of filling in what is unknown: every way in turn, or at random."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, Literal, NamedTuple, Protocol


class Place(NamedTuple):
    """Something that a trial has to fill in, whether or not the record has a `?` for it.

    `dealt` is a card of a hand, `listed` one in the record's stock, and `unlisted` one that was drawn beyond those.
    `gap` says whether a draw is unlisted. `move` is a seat's move, by how many it has made.
    """

    kind: Literal["dealt", "listed", "unlisted", "gap", "move"]
    seat: int | None
    number: int

    @property
    def holds_a_card(self) -> bool:
        return self.kind not in ("gap", "move")


Pick = tuple[Place, Any]
Picks = Mapping[Place, Any]


class Picker(Protocol):
    # Whether every option that it passes over is tried later. Only then does it pay to rule some out beforehand.
    is_thorough: bool

    def pick(self, options: Sequence[Pick], so_far: Picks) -> Pick: ...


class InTurn:
    """A depth-first search. Each trial begins with `next_start()` and takes first options from there."""

    is_thorough = True

    def __init__(self) -> None:
        self._has_begun = False
        self._passed_over: list[tuple[Picks, list[Pick]]] = []

    @property
    def is_exhausted(self) -> bool:
        return self._has_begun and not self._passed_over

    def next_start(self) -> Picks:
        if not self._has_begun:
            self._has_begun = True
            return {}
        so_far, options = self._passed_over[-1]
        place, value = options.pop()
        if not options:
            self._passed_over.pop()
        return {**so_far, place: value}

    def pick(self, options: Sequence[Pick], so_far: Picks) -> Pick:
        if len(options) > 1:
            self._passed_over.append((dict(so_far), list(options[:0:-1])))
        return options[0]


class AtRandom:
    is_thorough = False

    def __init__(self) -> None:
        # Of a seeded generator's methods, only `random` is the same in every version of Python.
        self.chance = Random(0).random

    def pick(self, options: Sequence[Pick], so_far: Picks) -> Pick:
        return options[self.below(len(options))]

    def below(self, count: int) -> int:
        return int(self.chance() * count)
