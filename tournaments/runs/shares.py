"""Sharing one worker's time between those who want it. It goes by the seconds used, and not by runs or batches."""

from collections.abc import Collection
from typing import Literal, NamedTuple


class Share(NamedTuple):
    """All of one user's runs; or all of their seasons' rounds; or the bots at a user's or a club's live tables."""

    of: Literal["user", "rounds", "live tables"]
    # The id of the user, or for live tables of their space.
    whose: int | None


# In users' shares. People wait for these bots, but a table of nothing but bots must not take half from a whole class.
_MOST_FOR_TABLES = 4


class Ledger:
    def __init__(self) -> None:
        self._leads: dict[Share, float] = {}

    def lead(self, share: Share) -> float:
        """How much more it has had than the one that has had least. A newcomer starts level with that one."""
        return self._leads.get(share, 0)

    def charge(self, share: Share, seconds: float, *, among: Collection[Share]) -> None:
        self._leads[share] = self.lead(share) + seconds / _weight(share, among)
        least = min(map(self.lead, among))
        self._leads = {each: lead - least for each, lead in self._leads.items() if lead > least}


def _weight(share: Share, among: Collection[Share]) -> float:
    """Rounds get at least half as much as all users, and live tables up to as much as those two together."""
    users, rounds, tables = (sum(each.of == kind for each in among) for kind in ("user", "rounds", "live tables"))
    of_rounds = max(rounds, users / 2) if rounds else 0
    if share.of == "live tables":
        return min(max(1, users + of_rounds) / tables, _MOST_FOR_TABLES)
    return of_rounds / rounds if share.of == "rounds" else 1
