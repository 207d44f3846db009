"""The outbox that the feed is read from. A change is written in the transaction that makes it."""

import secrets
from collections.abc import Collection, Iterable
from itertools import islice

from django.db import connection, models, transaction
from django.db.models import F, Max, Q
from django.utils import timezone

from games.db import locks

MOST_IDS = 500
_NUMBERED_AT_ONCE = 5000


def new_token() -> str:
    return secrets.token_hex(4)


class ChangeManager(models.Manager["Change"]):
    def note(self, kind: "Change.Type", ids: Iterable[int], *, only_for: int | None = None) -> None:
        """With `only_for`, the id of a user, the others do not see it."""
        remaining = iter(ids)
        while some := list(islice(remaining, MOST_IDS)):
            self.create(type=kind, ids=some, only_for=only_for)
            # There the one writer's rows commit in order, and a reader should not have to wait for the write lock.
            if connection.vendor == "sqlite":
                self._number_some()

    def number(self) -> None:
        """Give a position to the rows that have committed since the last time.

        Ids are handed out before their transactions commit, so a reader who went by them would skip a slow one.
        """
        while self.filter(position=None).exists():
            self._number_some()

    def last_position(self) -> int:
        return int(self.aggregate(last=Max("position", default=0))["last"])

    @transaction.atomic(savepoint=False)
    def _number_some(self) -> None:
        locks.hold(locks.Lock.NUMBERING)
        if ids := list(self.filter(position=None).order_by("pk").values_list("pk", flat=True)[:_NUMBERED_AT_ONCE]):
            position = F("pk") - ids[0] + self.last_position() + 1
            # A backup may hold a row that has no position yet, and after a restore other rows may come before it.
            self.filter(pk__in=ids).update(position=position, token=new_token())


class Change(models.Model):
    class Type(models.TextChoices):
        TABLE_STORED = "table.stored", "table.stored"
        TABLE_REPLACED = "table.replaced", "table.replaced"
        TABLE_CHANGED = "table.changed", "table.changed"
        TABLE_REMOVED = "table.removed", "table.removed"
        PLAYER_CHANGED = "player.changed", "player.changed"
        PLAYER_REMOVED = "player.removed", "player.removed"
        TOURNAMENT_ENDED = "tournament.ended", "tournament.ended"
        TOURNAMENT_CHANGED = "tournament.changed", "tournament.changed"
        TOURNAMENT_REMOVED = "tournament.removed", "tournament.removed"
        ROUND_ENDED = "round.ended", "round.ended"
        ROUND_REMOVED = "round.removed", "round.removed"
        EXPERIMENT_ENDED = "experiment.ended", "experiment.ended"

    type = models.CharField(max_length=30)
    ids = models.JSONField()
    at = models.DateTimeField(default=timezone.now)
    only_for = models.BigIntegerField(null=True, blank=True, help_text="The id of the one user whom it concerns.")
    position = models.BigIntegerField(null=True, blank=True, unique=True, help_text="In the feed. It may have gaps.")
    token = models.CharField(
        max_length=8, default=new_token, help_text="Tells it from a row that had its position before a restore."
    )

    objects = ChangeManager()

    class Meta:
        indexes = (models.Index(fields=["id"], name="change_to_number", condition=Q(position=None)),)

    def __str__(self) -> str:
        return f"{self.type} at {self.at}"

    def is_among(self, types: Collection[str]) -> bool:
        """No types means all."""
        return not types or self.type in types
