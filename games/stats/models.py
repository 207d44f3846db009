"""Running counts, which serve statistics. All of them can be rebuilt from the log.

A key uses 0 and "" for "none", because a unique constraint tells all nulls apart. Counts are whole numbers of any
size, so they come out the same in whatever order they are added.
"""

from typing import Self

from django.db import models
from django.db.models import Q, QuerySet

from games.players.models import Player
from games.site.scopes import Reader, Scoped
from games.spaces.models import Space, is_published
from games.tables.models import Table
from games.variants.models import Ruleset

# In place of a space's id: the sum of all that is public, and that of all the rest. The site's own counts are public
# for good, so they are kept only in the first.
ALL_PUBLIC = Space.SITE
ALL_PRIVATE = -1


class OfASpace(Scoped):
    """Counts of one space's tables: those that it could publish, or those that it could not."""

    player_id = models.BigIntegerField()
    space_id = models.BigIntegerField()
    withheld = models.BooleanField(default=False)

    class Meta:
        abstract = True

    @classmethod
    def seen_by(cls, reader: Reader) -> Q:
        return _is_public() | _is_own(reader)

    @classmethod
    def in_space(cls, space_id: int) -> Q:
        return Q(space_id=space_id)


class Summed(OfASpace):
    """Beside each space's rows it has the two sums, so that a read of all that a reader sees takes few rows."""

    class Meta:
        abstract = True

    @classmethod
    def summed_for(cls, reader: Reader) -> QuerySet[Self]:
        """The rows that together count once each game that the reader sees."""
        rows = cls.objects.unscoped()
        if reader.sees_everything:
            return rows.filter(space_id__in=(ALL_PUBLIC, ALL_PRIVATE))
        return rows.filter(Q(space_id=ALL_PUBLIC) | _is_own(reader) & ~_is_public())


def _is_public() -> Q:
    return Q(withheld=False) & is_published("space_id")


def _is_own(reader: Reader) -> Q:
    """The counts of the reader's spaces, and those of their own players at other people's tables."""
    if reader.own_space is None:
        return Q(pk__in=())
    guests = Player.objects.of(reader.own_space).filter(Q(sat_at__isnull=False) | Q(kind=Player.Kind.REMOTE))
    # As a list, since with a subquery the database goes through the counts of every space.
    return Q(space_id__in=reader.spaces) | Q(
        player_id__in=list(guests.values_list("pk", flat=True)), space_id__gt=Space.SITE
    )


class Counted(models.Model):
    """For one kind of table: the counts of the tables themselves, or of one player there."""

    origin = models.CharField(max_length=10, choices=Table.Origin)
    ruleset = models.ForeignKey(Ruleset, models.PROTECT, related_name="+", db_index=False)
    size = models.SmallIntegerField()
    stake = models.SmallIntegerField()
    counts = models.JSONField(default=dict)

    class Meta:
        abstract = True


class Tally(Counted, OfASpace):
    """Of one day, in one tournament or changeset or in none."""

    tournament_id = models.BigIntegerField()
    changeset = models.BigIntegerField(default=0)
    day = models.CharField(max_length=21, blank=True, help_text="Or the earliest and latest, as `a/b`.")

    class Meta:
        verbose_name_plural = "tallies"
        indexes = (
            models.Index(fields=["space_id"], name="tally_by_space", condition=Q(space_id__gt=0)),
            models.Index(fields=["tournament_id"], name="tally_by_tournament", condition=Q(tournament_id__gt=0)),
            models.Index(fields=["changeset"], name="tally_by_changeset", condition=Q(changeset__gt=0)),
            models.Index(fields=["day"], name="tally_by_day"),
        )
        constraints = (
            models.UniqueConstraint(
                fields=[
                    "player_id", "tournament_id", "space_id", "withheld", "origin", "ruleset", "size", "stake",
                    "changeset", "day",
                ],
                name="tally_once",
            ),
        )  # fmt: skip


class Total(Counted, Summed):
    """The tallies of all days and tournaments, so that a read of all history does not grow with it."""

    class Meta:
        indexes = (models.Index(fields=["player_id", "space_id"], name="total_by_player"),)
        constraints = (
            models.UniqueConstraint(
                fields=["space_id", "player_id", "withheld", "origin", "ruleset", "size", "stake"], name="total_once"
            ),
        )


class Activity(Summed):
    """How much a player has played, which orders the pages of statistics."""

    games = models.BigIntegerField()
    deals = models.BigIntegerField()

    class Meta:
        verbose_name_plural = "activities"
        indexes = (models.Index(fields=["player_id", "space_id"], name="activity_by_player"),)
        constraints = (models.UniqueConstraint(fields=["space_id", "player_id", "withheld"], name="activity_once"),)


class QueuedCounts(models.Model):
    """The counts of one batch's tables, which are stored but in no tally yet. No statistic reads them."""

    tournament_id = models.BigIntegerField(db_index=True)
    changes = models.TextField(help_text="As JSON: the key of each tally, with what to add to it.")

    class Meta:
        verbose_name_plural = "queued counts"
