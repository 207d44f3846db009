"""A person's form: the share of their rivals that they have beaten lately."""

from collections import defaultdict, deque
from collections.abc import Iterable
from datetime import date
from statistics import fmean
from typing import NamedTuple

from games.common.finishes import leads
from games.stats.recent import Result

GAMES_IN_FORM = 20


class FormOnDay(NamedTuple):
    """`games` and `share` are that day's own."""

    day: date
    games: int
    share: float
    form: float


def form_by_day(player: int, games: Iterable[Result]) -> list[FormOnDay]:
    """For each day of play, the earliest first. A game with no sure day is left out.

    Form goes back by whole days until it has GAMES_IN_FORM games, since the order within a day is not known.
    """
    shares: defaultdict[date, list[float]] = defaultdict(list)
    for game in games:
        for finish, lead in zip(game.finishes, leads(game.finishes), strict=True):
            if game.day and finish.player == player:
                shares[game.day].append((1 + lead / (len(game.finishes) - 1)) / 2)
    found, lately = [], deque[list[float]]()
    for day, own in sorted(shares.items()):
        lately.append(own)
        while sum(map(len, lately)) - len(lately[0]) >= GAMES_IN_FORM:
            lately.popleft()
        found.append(FormOnDay(day, len(own), fmean(own), fmean(share for each in lately for share in each)))
    return found
