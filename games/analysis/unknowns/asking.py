"""Asking the rules whether an outcome is possible at all, which can rule out many deals without playing them."""

from collections.abc import Collection

from games.analysis.unknowns.budget import Budget
from games.analysis.unknowns.clues import Clues
from games.rules.match import Match
from games.rules.refusals import ImpossibleOutcomeError, UnsettledOutcomeError
from games.rules.relatives.state import RelativeState
from games.rules.sources import Marks

# The rules try every set of those who may have had the lowest card. For more than this that is too slow.
_MOST_SUSPECTS = 6
_STEPS_TO_CONCLUDE = 5
# They may try this many seats even if those are noted to have lost nothing.
_ALWAYS_TRIED = 4
# Any of them may have had the Fool instead, which takes about this many times as long.
_WITH_A_FOOL = 6


def steps_to_judge(clues: Clues, unseen: Collection[int]) -> int | None:
    """What is charged for the rules' check of a showdown with these seats' cards unseen. None if it is too much."""
    ranks = len(clues.spare)
    if not isinstance(state := clues.table.state, RelativeState):
        return ranks * (1 + sum(map(clues.is_loser, unseen)) ** 2)
    marks = clues.marks
    cleared = [
        seat
        for seat in unseen
        if not clues.is_loser(seat) and (seat in marks.lives or (marks.out and state.lives[seat] == 1))
    ]
    suspects = min(len(unseen), max(_ALWAYS_TRIED, len(unseen) - len(cleared) + 2))
    if suspects > _MOST_SUSPECTS:
        return None
    return (ranks << suspects) * (_WITH_A_FOOL if state.rules.fool else 1)


def rules_refuse(match: Match, clues: Clues, marks: Marks, budget: Budget) -> bool:
    """Whether no play from here can end as marked. `Match.conclude` never refuses what some play leads to."""
    # Where lives can be lost in play, the rules try no cards in place of unseen ones.
    tries_cards = not (isinstance(match.state, RelativeState) and match.state.rules.most_lost_in_play)
    steps = steps_to_judge(clues, clues.hands.keys() - marks.shown.keys()) if tries_cards else _STEPS_TO_CONCLUDE
    if steps is None or not marks.are_given:
        return False
    budget.spend(steps)
    try:
        match.fork().conclude(marks._replace(stock=()))
    except ImpossibleOutcomeError:
        return True
    except UnsettledOutcomeError:
        # A concluded deal has all its marks. If the rules ask who won, somebody has knocked where nobody did.
        return clues.progress == "concluded"
    return False
