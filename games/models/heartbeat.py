"""Signs of life, from the workers and from the web server."""

from django.db import models


class Heartbeat(models.Model):
    """One row: when a worker last ran the clocks."""

    at = models.DateTimeField()
    disk_full_at = models.DateTimeField(null=True, help_text="When a worker last had no room for its results.")

    def __str__(self) -> str:
        return self.at.isoformat()


class Door(models.Model):
    """A web process, as the clocks see it. All the moves that reached it before `seen_at` are made, but for `held`."""

    seen_at = models.DateTimeField()
    held = models.JSONField(default=list, help_text="The ids of the tables whose move came in time, and is being made.")
    given_back_until = models.DateTimeField(null=True, help_text="The end of the last outage that it made up for.")

    def __str__(self) -> str:
        return f"Door {self.pk}"
