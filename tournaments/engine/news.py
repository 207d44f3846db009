"""Telling the feed of tournaments that change after their end."""

from django.db.models import QuerySet

from games.models import Change, Player
from tournaments.models import Entrant, Tournament


def note_changed(tournaments: QuerySet[Tournament]) -> None:
    """One that is still going is left out, since it comes in the feed when it ends."""
    ended = tournaments.exclude(ended_at=None).order_by("pk")
    Change.objects.note(Change.Type.TOURNAMENT_CHANGED, list(ended.values_list("pk", flat=True)))


def follow_renaming(sender: object, player: Player, **_: object) -> bool:
    entries = Entrant.objects.filter(player=player)
    note_changed(Tournament.objects.filter(pk__in=entries.values("tournament")))
    return entries.exists()
