"""The workers' part at live tables: the moves of bots that were not done within the request that gave them the turn."""

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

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


def think_at_one_table(space_id: int) -> None:
    """For about a second, at the one of this space that has waited longest."""
    tables = {table.pk: table for table in _waiting().filter(space=space_id).order_by("deadline")[:1]}
    for_each(tables, lambda table_id: play.let_bots_think(tables[table_id]))


def _waiting() -> QuerySet[Table]:
    playing = Table.objects.unscoped().filter(status=Table.Status.PLAYING, deadline__lte=timezone.now())
    return playing.filter(WAITS_FOR_A_BOT_OF_OURS)
