"""Who is away from a live table, and signs of life from beat, the workers and the web server."""

from django.db import models

from games.players.models import Player
from games.tables.models import Table


class Absence(models.Model):
    """A player at a live table who has let their time run out, or has left. It goes when they are back."""

    # After so many time-outs in a row a player is no longer waited for.
    MOST_MISSED = 2

    table = models.ForeignKey(Table, models.CASCADE, related_name="absences", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    missed = models.SmallIntegerField(default=0)
    left = models.BooleanField(default=False)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["table", "player"], name="absent_once"),)

    @property
    def is_away(self) -> bool:
        return self.left or self.missed >= self.MOST_MISSED


class Heartbeat(models.Model):
    """One row: when beat, which runs the clocks, was last alive."""

    at = models.DateTimeField()
    disk_full_at = models.DateTimeField(null=True, help_text="When a worker last had no room for its results.")


class WorkerHeartbeat(models.Model):
    """A worker process, when it was last busy or took a task."""

    name = models.CharField(max_length=300, unique=True, help_text="Its machine and process id.")
    seen_at = models.DateTimeField()
    batches = models.PositiveSmallIntegerField(help_text="How many it held.")


class WebHeartbeat(models.Model):
    """A web process, as the clocks see it. All the moves that reached it before `seen_at` are made, but for `held`."""

    seen_at = models.DateTimeField()
    held = models.JSONField(default=list, help_text="The ids of the tables whose move came in time, and is being made.")
    given_back_until = models.DateTimeField(null=True, help_text="The end of the last outage that it made up for.")
