from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from games.clubs.models import is_organised_by
from games.common import limits
from games.site.models import ReasonField
from games.site.scopes import Reader, Scoped
from games.spaces.models import Space


class Action(Scoped):
    """One thing that somebody did in a space. Its text has blanks for a game and a member, so it stores neither."""

    space = models.ForeignKey(Space, models.CASCADE, related_name="+", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    kind = models.CharField(max_length=30)
    text = ReasonField()
    table_id = models.BigIntegerField(null=True)
    member = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    players = models.JSONField(default=list, help_text="The ids of those whose names it has.")
    undo = models.JSONField(null=True, help_text="What the undoer of its kind needs, for as long as it can be undone.")
    undone_at = models.DateTimeField(null=True)

    class Meta:
        indexes = (
            models.Index(fields=["space", "id"], name="action_by_space"),
            models.Index(fields=["at"], name="action_to_undo", condition=Q(undo__isnull=False)),
        )

    @classmethod
    def seen_by(cls, reader: Reader) -> Q:
        """It has the names of members who have left, and of games that are removed, so it is for organisers."""
        if reader.user_id is None:
            return Q(pk__in=())
        return Q(space=reader.own_space) | is_organised_by(reader)

    @property
    def can_undo(self) -> bool:
        return self.undo is not None and self.at > timezone.now() - limits.UNDO_LIFE
