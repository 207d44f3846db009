"""The deal between two in sequence form, compiled by playing every line of it through the rules."""

from collections import Counter, defaultdict
from collections.abc import Callable
from enum import IntEnum
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from games.analysis.chances import Chances
from games.analysis.trial_deal import Outcome, TrialDeal
from games.bots.staged_deal import Layout
from games.rules.moves import Choice
from games.rules.one_card.moves import ACCEPT
from games.rules.one_card.views import SwapView
from games.rules.options import Rules

Array = NDArray[np.float64]

FIRST, DEALER = 0, 1
_MOST_MOVES = 3


class Ending(IntEnum):
    FIRST_WINS = 0
    DEALER_WINS = 1
    # Nobody goes out, and the deal passes to the other.
    TIE = 2
    HARLEQUIN_REDEAL = 3
    AGREED_REDEAL = 4


class Side:
    """One player's decisions. A strategy has a row for each, and a column for each legal move.

    A sequence is the last move that the player has made: 0 for none, and then the cells of a strategy from 1.
    """

    def __init__(self) -> None:
        self.views: list[Any] = []
        self._rows: dict[SwapView[Any], int] = {}
        self._parents: list[int] = []
        self._depths: list[int] = []

    def sequence(self, moves: list[tuple[SwapView[Any], Choice]]) -> int:
        """The sequence that these moves end in. Decisions are added as they are met."""
        sequence = 0
        for depth, (view, choice) in enumerate(moves):
            row = self._rows.setdefault(view, len(self.views))
            if row == len(self.views):
                self.views.append(view)
                self._parents.append(sequence)
                self._depths.append(depth)
            sequence = 1 + row * _MOST_MOVES + view.legal.index(choice)
        return sequence

    def close(self) -> None:
        self.legal = np.arange(_MOST_MOVES) < np.array([[len(view.legal)] for view in self.views])
        self.uniform: Array = self.legal / self.legal.sum(axis=1, keepdims=True)
        self.sequences = 1 + self.legal.size
        depths, parents = np.array(self._depths), np.array(self._parents)
        self._levels = [(np.flatnonzero(depths == depth), parents[depths == depth]) for depth in np.unique(depths)]

    def strategy_of(self, chances: Callable[[SwapView[Any]], Chances]) -> Array:
        strategy = np.zeros(self.legal.shape)
        for row, view in enumerate(self.views):
            for choice, chance in chances(view).items():
                strategy[row, view.legal.index(choice)] = chance
        return strategy

    def reach(self, strategy: Array) -> Array:
        """For each sequence, the chance that the player makes its moves when they come up."""
        reach = np.ones(self.sequences)
        cells = reach[1:].reshape(self.legal.shape)
        for rows, parents in self._levels:
            cells[rows] = reach[parents, None] * strategy[rows]
        return reach

    def move_values(self, payoffs: Array, strategy: Array | None = None) -> tuple[float, Array]:
        """The worth of the deal and of each move, when later moves are by `strategy`, or else the best."""
        values = payoffs.copy()
        cells = values[1:].reshape(self.legal.shape)
        for rows, parents in reversed(self._levels):
            if strategy is None:
                worth = np.where(self.legal[rows], cells[rows], -np.inf).max(axis=1)
            else:
                worth = (cells[rows] * strategy[rows]).sum(axis=1)
            values += np.bincount(parents, worth, self.sequences)
        return float(values[0]), cells


class DuelTree:
    def __init__(self, rules: Rules, proposals_accepted: int = 0) -> None:
        self.sides = (Side(), Side())
        trial = TrialDeal.of(rules, 2, proposals_accepted=proposals_accepted)
        leaves: defaultdict[tuple[int, int, Ending], float] = defaultdict(float)
        for dealt in product(dict.fromkeys(rules.pack.cards), repeat=2):
            pack, of_deal = Counter(rules.pack.cards), 1.0
            for card in dealt:
                of_deal *= pack[card] / pack.total()
                pack[card] -= 1
            if not of_deal:
                continue
            trial.deal(Layout(dealt))
            for chance, trail, outcome in trial.explore(pack, _every_move):
                first, dealer = (
                    side.sequence([move for move in trail if move[0].seat == seat])
                    for seat, side in enumerate(self.sides)
                )
                ending = _ending(outcome, agreed=bool(trail) and trail[-1][1] is ACCEPT)
                leaves[first, dealer, ending] += of_deal * chance
        for side in self.sides:
            side.close()
        *self._sequences, self._endings = np.array(list(leaves)).T
        self._chances = np.array(list(leaves.values()))

    def payoffs(self, seat: int, other: Array, worth: Array) -> Array:
        """What each of a seat's sequences collects against the other's strategy, given the worth of each Ending."""
        reach = self.sides[1 - seat].reach(other)[self._sequences[1 - seat]]
        collected = self._chances * reach * worth[self._endings]
        return np.bincount(self._sequences[seat], collected, self.sides[seat].sequences).astype(np.float64)


def _every_move(view: SwapView[Any]) -> Chances:
    return dict.fromkeys(view.legal, 1.0)


def _ending(outcome: Outcome, *, agreed: bool) -> Ending:
    if outcome.thrown_in:
        return Ending.AGREED_REDEAL if agreed else Ending.HARLEQUIN_REDEAL
    if not outcome.out:
        return Ending.TIE
    return Ending.DEALER_WINS if FIRST in outcome.out else Ending.FIRST_WINS
