"""Running counts, which serve statistics. All of them can be rebuilt from the log.

A key uses 0 and "" for "none", because a unique constraint tells all nulls apart. Counts are whole numbers of any
size, so they come out the same in whatever order they are added.
"""

from django.db import models
from django.db.models import Q

from games.models.tables import Table
from games.models.variants import Ruleset


class Counted(models.Model):
    """For one kind of table: the counts of the tables themselves, or of one player there."""

    player_id = models.BigIntegerField()
    origin = models.CharField(max_length=10, choices=Table.Origin)
    ruleset = models.ForeignKey(Ruleset, models.PROTECT, related_name="+", db_index=False)
    size = models.SmallIntegerField()
    stake = models.SmallIntegerField()
    counts = models.JSONField(default=dict)

    class Meta:
        abstract = True


class Tally(Counted):
    """Of one day, in one tournament or in none."""

    tournament_id = models.BigIntegerField()
    owner_id = models.BigIntegerField(help_text="Of the tables.")
    day = models.CharField(max_length=10, blank=True)

    class Meta:
        verbose_name_plural = "tallies"
        indexes = (
            models.Index(fields=["owner_id"], name="tally_by_owner", condition=Q(owner_id__gt=0)),
            models.Index(fields=["tournament_id"], name="tally_by_tournament", condition=Q(tournament_id__gt=0)),
            models.Index(fields=["day"], name="tally_by_day"),
        )
        constraints = (
            models.UniqueConstraint(
                fields=["player_id", "tournament_id", "owner_id", "origin", "ruleset", "size", "stake", "day"],
                name="tally_once",
            ),
        )

    def __str__(self) -> str:
        return f"Tally {self.pk}"


class Total(Counted):
    """The tallies of all days and tournaments, so that a read of all history does not grow with it."""

    EVERYBODY = 0

    owner_id = models.BigIntegerField(help_text="Of the tables, or 0 for all tables, whoever owns them.")

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["owner_id", "player_id", "origin", "ruleset", "size", "stake"], name="total_once"
            ),
        )

    def __str__(self) -> str:
        return f"Total {self.pk}"


class Activity(models.Model):
    """How much a player has played in all, which orders the pages of statistics."""

    player_id = models.BigIntegerField(primary_key=True)
    games = models.BigIntegerField()
    deals = models.BigIntegerField()

    class Meta:
        verbose_name_plural = "activities"
        indexes = (models.Index(fields=["games", "player_id"], name="activity_by_games"),)

    def __str__(self) -> str:
        return f"Activity of player {self.player_id}"
