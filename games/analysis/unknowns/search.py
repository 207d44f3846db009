"""Settling each value of each `?` of one deal.

A value is possible once a whole deal has been played that has it and fits the record. It is ruled out once the rules
refuse it, or every way of filling in the rest has failed. One that is neither when the steps run out stays in doubt.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import product
from typing import Any

from games.analysis.unknowns.asking import rules_refuse
from games.analysis.unknowns.budget import Budget, OutOfStepsError
from games.analysis.unknowns.candidates import at_the_table
from games.analysis.unknowns.clues import Clues, Supposition, Unknown
from games.analysis.unknowns.picking import AtRandom, InTurn, Picker, Picks
from games.analysis.unknowns.swapping_trial import SwappingTrial
from games.analysis.unknowns.trial import Completion, Trial
from games.analysis.unknowns.trick_trial import TrickTrial
from games.rules.one_card.base import SwappingGame
from games.rules.state import State

# Whether the rest of the record can follow from the table after the deal.
LeadsOn = Callable[[State[Any]], bool]
# A guess is an earlier completion with one of these shares of its picks made anew.
_SHARES_CHANGED = (0.0, 0.0, 0.15, 0.3, 0.6, 1.0)
_FIRST_ROUND_STEPS = 30


def every_completion(clues: Clues, budget: Budget) -> Iterator[Completion]:
    """Raises OutOfStepsError."""
    picker = InTurn()
    while not picker.is_exhausted:
        if completion := _trial(clues, None, picker, budget).run(picker.next_start()):
            yield completion


def _trial(clues: Clues, supposed: Supposition | None, picker: Picker, budget: Budget) -> Trial:
    kind = SwappingTrial if isinstance(clues.table.game, SwappingGame) else TrickTrial
    return kind(clues, supposed, picker, budget)


class Search:
    """With no unknowns it only looks for one completion."""

    def __init__(
        self, clues: Clues, unknowns: Sequence[Unknown], budget: Budget, leads_on: LeadsOn | None = None
    ) -> None:
        self._clues, self._budget, self._leads_on = clues, budget, leads_on
        self._guesser = AtRandom()
        # Those that showed something new.
        self.completions: list[Completion] = []
        self.possible: set[Supposition] = set()
        # Each has its own search, so that a hard one does not hold up the rest. None supposes nothing.
        self._in_doubt: dict[Supposition | None, InTurn] = {None: InTurn()}
        self._in_doubt |= {(each, value): InTurn() for each in unknowns for value in at_the_table(each, clues)}
        with suppress(OutOfStepsError):
            self._settle()

    @property
    def in_doubt(self) -> set[Supposition]:
        return set(filter(None, self._in_doubt))

    @property
    def nothing_fits(self) -> bool:
        return not self.completions and None not in self._in_doubt

    def _settle(self) -> None:
        self._work_on(None, _FIRST_ROUND_STEPS)
        self._rule_out_cards_shown()
        steps, everything = _FIRST_ROUND_STEPS, InTurn()
        while self._in_doubt:
            self._try_everything(everything, steps * len(self._in_doubt))
            for supposed in list(self._in_doubt):
                self._work_on(supposed, steps)
            steps *= 2

    def _try_everything(self, picker: InTurn, steps: int) -> None:
        """Where a deal has few completions, one search through them all settles every value at once."""
        until = self._budget.left - steps
        while self._in_doubt and self._budget.left > until:
            self._take(_trial(self._clues, None, picker, self._budget).run(picker.next_start()))
            if picker.is_exhausted:
                self._in_doubt.clear()

    def _rule_out_cards_shown(self) -> None:
        """This comes early, since it is what can be told even of a deal that has too many plays to try."""
        clues = self._clues
        seats = sorted(clues.hands, key=clues.is_loser, reverse=True)
        for seat, card in product(seats, clues.spare):
            supposed = (Unknown("shown", seat), card)
            if supposed in self._in_doubt and self.completions:
                self._guess(supposed)
            marks = clues.marks._replace(shown={**clues.marks.shown, seat: card})
            if supposed in self._in_doubt and rules_refuse(clues.table, clues, marks, self._budget):
                del self._in_doubt[supposed]

    def _work_on(self, supposed: Supposition | None, steps: int) -> None:
        """About so many steps of guesses, which soon find what is possible, and as many of its own search."""
        for attempt in (self._guess, self._search_on):
            until = self._budget.left - steps
            while supposed in self._in_doubt and self._budget.left > until and attempt(supposed):
                pass

    def _guess(self, supposed: Supposition | None) -> bool:
        """False if nothing is left to chance, so that a further guess would be the same."""
        trial = _trial(self._clues, supposed, self._guesser, self._budget)
        self._take(trial.run(self._near_a_completion(supposed)))
        return len(trial.picks) > 1

    def _near_a_completion(self, supposed: Supposition | None) -> Picks:
        if not self.completions:
            return {}
        guesser = self._guesser
        earlier = self.completions[guesser.below(len(self.completions))]
        share = _SHARES_CHANGED[guesser.below(len(_SHARES_CHANGED))]
        kept = {place: value for place, value in earlier.picks.items() if guesser.chance() >= share}
        match supposed:
            case (Unknown("shown", int(seat)), card) if (place := earlier.held[seat]) in earlier.picks:
                kept.pop(place, None)
                return {place: card, **kept}
        return kept

    def _search_on(self, supposed: Supposition | None) -> bool:
        picker = self._in_doubt[supposed]
        self._take(_trial(self._clues, supposed, picker, self._budget).run(picker.next_start()))
        if supposed in self._in_doubt and picker.is_exhausted:
            del self._in_doubt[supposed]
            if supposed is None:
                self._in_doubt.clear()
        return True

    def _take(self, completion: Completion | None) -> None:
        if completion is None or (self._leads_on and not self._leads_on(completion.after)):
            return
        if not self.completions or not self.possible.issuperset(completion.bears_out):
            self.completions.append(completion)
        self.possible.update(completion.bears_out)
        for settled in (None, *completion.bears_out):
            self._in_doubt.pop(settled, None)
