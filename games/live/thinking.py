"""The workers' part at live tables: the moves of bots that were not done within the request that gave them the turn."""

from typing import Self

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from games.common.pausing import Pausable
from games.live import play
from games.players.models import Player
from games.site.db.outages import for_each
from games.tables.models import Table

WAITS_FOR_A_BOT_OF_OURS = Exists(Player.objects.unscoped().filter(pk=OuterRef("on_turn"), kind__in=Player.AUTOMATIC))


def is_awaited() -> bool:
    return _waiting().exists()


def awaited_in() -> list[int]:
    """The spaces that have such tables."""
    return list(_waiting().order_by().values_list("space", flat=True).distinct())


class Thinking:
    """About a second of moves at one table. It can take far longer, if a script must be given its views again."""

    def __init__(self, table: Table) -> None:
        self.moves = Pausable(lambda: for_each([table.pk], lambda _id: play.let_bots_think(table)))
        self._as_it_was = Table.objects.unscoped().filter(pk=table.pk, seq=table.seq, status=table.status)

    @classmethod
    def in_space(cls, space_id: int) -> Self | None:
        """At the table that has waited longest."""
        table = _waiting().filter(space=space_id).order_by("deadline").first()
        return cls(table) if table else None

    def is_wanted(self) -> bool:
        return self._as_it_was.exists()

    def renew_lease(self) -> None:
        self._as_it_was.update(deadline=timezone.now() + play.LEASE_TO_THINK)


def _waiting() -> QuerySet[Table]:
    playing = Table.objects.unscoped().filter(status=Table.Status.PLAYING, deadline__lte=timezone.now())
    return playing.filter(WAITS_FOR_A_BOT_OF_OURS)
