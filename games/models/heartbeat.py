from django.db import models


class Heartbeat(models.Model):
    """One row: when a worker last ran the clocks."""

    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.at.isoformat()
