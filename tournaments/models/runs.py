from django.db import models

from games.db.outages import DISK_IS_FULL
from games.operations import disk


class Run(models.Model):
    """Games that workers play in batches: a tournament or an experiment."""

    class Status(models.TextChoices):
        SCHEDULED = "scheduled"
        RUNNING = "running"
        FINISHED = "finished"
        CANCELLED = "cancelled"
        FAILED = "failed"

    UNENDED = (Status.SCHEDULED, Status.RUNNING)

    status = models.CharField(max_length=10, choices=Status, default=Status.SCHEDULED)
    started_at = models.DateTimeField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)
    worked_at = models.DateTimeField(null=True, blank=True, help_text="When a batch was last claimed or committed.")
    games_played = models.PositiveIntegerField(default=0)
    failure = models.TextField(blank=True)

    class Meta:
        abstract = True

    @property
    def has_ended(self) -> bool:
        return self.status not in self.UNENDED

    @property
    def held_up(self) -> str | None:
        """Why it cannot go on just now."""
        return None if self.has_ended or not disk.is_full() else f"{DISK_IS_FULL} It goes on when there is room."
