"""The deals that the replay could not play, since the outcome of the first of them hangs on a `?`.

They tell on each other: the players, lives and re-entries of a later deal show how an earlier one ended. So each
table that they can lead to is followed forwards, and those from which the record cannot go on are then struck off.
"""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from msgspec import structs

from games.analysis.unknowns.budget import STEPS_FOR_A_DEAL, Budget, OutOfStepsError
from games.analysis.unknowns.clues import Clues, Progress, clues_of
from games.analysis.unknowns.search import LeadsOn, Search, every_completion
from games.records.record import RecordedDeal
from games.rules.state import State

STEPS_TO_READ = 10
# Tables between deals, by what they carry on to the next.
Tables = dict[Hashable, State[Any]]


@dataclass
class Setting:
    """All that the rest of the record says of one deal."""

    # The deal, as read for each table that it can have been dealt at. There are none if it fits no table.
    readings: list[Clues] = field(default_factory=list)
    leads_on: LeadsOn | None = None
    # False if `leads_on` may let through a table from which the record cannot go on.
    is_exact: bool = True


def progress_of(deal: RecordedDeal, *, is_last: bool) -> Progress:
    return "unfinished" if is_last and not (deal.marks.are_given or deal.shown or deal.ended) else "unplayed"


def settings_of(before: State[Any], deals: Sequence[RecordedDeal], budget: Budget) -> list[Setting]:
    """For as many of the deals as can be followed: up to one that nothing fits, or for which the steps run out."""
    deals = [_without_forgotten_marks(before, deals[0], budget), *deals[1:]]
    stages: list[dict[Clues, Tables]] = []
    tables: Tables = {before.carried: before}
    for number, deal in enumerate(deals, 1):
        is_last, share = number == len(deals), budget.part(STEPS_FOR_A_DEAL)
        progress = progress_of(deal, is_last=is_last)
        readings = [clues for table in tables.values() if (clues := clues_of(table, deal, progress))]
        stage = None
        # A scoresheet's deal gets its stock in turn order only as it is played, so a later one's may be in any order.
        if is_last or len(set(deals[number].stock)) < 2:
            with suppress(OutOfStepsError):
                share.spend(STEPS_TO_READ * len(tables))
                stage = {clues: _tables_after(clues, share, one_will_do=is_last) for clues in readings}
        if stage is None:
            last = Setting(readings) if is_last else Setting(readings, _seats(deals[number]), is_exact=False)
            return [*_struck_off(stages, readings, is_exact=False), last]
        if not (tables := {key: table for after in stage.values() for key, table in after.items()}):
            return [*_struck_off(stages, None, is_exact=True), Setting()]
        stages.append(stage)
    last = Setting([clues for clues, after in stages.pop().items() if after])
    return [*_struck_off(stages, last.readings, is_exact=True), last]


def _without_forgotten_marks(before: State[Any], deal: RecordedDeal, budget: Budget) -> RecordedDeal:
    """The replay also stops where nobody is marked as out and somebody must be. The scorer will have forgotten."""
    clues = clues_of(before, deal, "unplayed") if deal.out == frozenset() else None
    if clues and Search(clues, (), budget.part(STEPS_FOR_A_DEAL)).completions:
        return deal
    return structs.replace(deal, out=deal.out or None)


def _tables_after(clues: Clues, budget: Budget, *, one_will_do: bool) -> Tables:
    if one_will_do or _is_settled(clues):
        search = Search(clues, (), budget)
        if not search.completions and not search.nothing_fits:
            raise OutOfStepsError
        return {completion.after.carried: completion.after for completion in search.completions}
    return {completion.after.carried: completion.after for completion in every_completion(clues, budget)}


def _is_settled(clues: Clues) -> bool:
    """Whether every completion leaves the same players with the same lives."""
    marks, table = clues.marks, clues.table
    if not table.game.causes:
        return True
    if (lives := getattr(table.state, "lives", None)) is None:
        return bool(marks.out)
    is_told = all(seat in marks.lives or (marks.out and lives[seat] == 1) for seat in clues.hands)
    return is_told and any(map(clues.is_loser, clues.hands))


def _seats(deal: RecordedDeal) -> LeadsOn:
    return lambda table: clues_of(table, deal, "unplayed") is not None


def _among(readings: Sequence[Clues]) -> LeadsOn | None:
    # Where nobody goes out, only the money is carried on, and no card depends on that.
    if not readings[0].table.game.causes:
        return None
    keys = {clues.table.state.carried for clues in readings}
    return lambda table: table.carried in keys


def _struck_off(
    stages: Sequence[dict[Clues, Tables]], following: list[Clues] | None, *, is_exact: bool
) -> list[Setting]:
    """`following` are the readings of the deal after these stages, or None if that is to be disregarded."""
    settings: list[Setting] = []
    for stage in reversed(stages):
        leads_on = _among(following) if following else None
        # With one table left, it is that one whatever the later deals say.
        is_exact = is_exact or (following is not None and len(following) == 1)
        following = [clues for clues, after in stage.items() if any(map(leads_on or bool, after.values()))]
        settings.append(Setting(following, leads_on, is_exact))
    return settings[::-1]
