from django.db import models

from tournaments.models.tournaments import Group, Tournament


class Batch(models.Model):
    """Blocks that are still to be played. The transaction that stores them deletes the row, so only one can."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="batches", db_index=False)
    group = models.ForeignKey(Group, models.CASCADE, related_name="batches")
    first_block = models.PositiveIntegerField()
    blocks = models.PositiveIntegerField()
    attempts = models.PositiveSmallIntegerField(default=0)
    leased_until = models.DateTimeField(null=True, blank=True)
    error = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "batches"
        indexes = (models.Index(fields=["tournament", "id"], name="batch_by_tournament"),)

    def __str__(self) -> str:
        return f"{self.blocks} blocks from block {self.first_block}"
