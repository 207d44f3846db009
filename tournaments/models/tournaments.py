import hashlib
from datetime import timedelta

from django.db import models
from django.utils import timezone

from games.models import Player
from tournaments.models.setups import Schedule, Setup
from tournaments.scoring.pairing import Plan, plan


class Tournament(Setup):
    class Status(models.TextChoices):
        SCHEDULED = "scheduled"
        RUNNING = "running"
        FINISHED = "finished"
        CANCELLED = "cancelled"
        FAILED = "failed"

    status = models.CharField(max_length=10, choices=Status, default=Status.SCHEDULED)
    duplicate = models.BooleanField(default=True, help_text="False with a remote bot, which could remember the cards.")
    seed = models.CharField(max_length=200, blank=True, help_text="By default 128 secret bits.")
    salt = models.CharField(max_length=32)
    schedule = models.ForeignKey(Schedule, models.SET_NULL, null=True, blank=True, related_name="runs")
    occurrence = models.DateTimeField(
        null=True, blank=True, help_text="The time in its schedule that it is the run for."
    )

    starts_at = models.DateTimeField(blank=True, help_text="By default now.")
    started_at = models.DateTimeField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)
    worked_at = models.DateTimeField(null=True, blank=True, help_text="When a batch was last claimed or committed.")
    stage = models.PositiveSmallIntegerField(default=0)
    games_played = models.PositiveIntegerField(default=0)
    failure = models.TextField(blank=True)

    class Meta:
        indexes = (models.Index(fields=["status", "starts_at"], name="tournament_by_status"),)
        constraints = (models.UniqueConstraint(fields=["schedule", "occurrence"], name="occurrence_starts_once"),)

    @property
    def has_ended(self) -> bool:
        return self.status not in (self.Status.SCHEDULED, self.Status.RUNNING)

    @property
    def seed_hash(self) -> str:
        return hashlib.sha256(f"{self.salt}:{self.seed}".encode()).hexdigest()

    @property
    def time_left(self) -> timedelta | None:
        """At the pace so far."""
        if self.status != self.Status.RUNNING or not self.games_played or self.started_at is None:
            return None
        return (timezone.now() - self.started_at) * (self.games / self.games_played - 1)

    def plan(self) -> Plan:
        return plan(self.pairing, entrants=self.entrants.count(), table_size=self.table_size, games=self.games)


class Entrant(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entrants", db_index=False)
    number = models.PositiveSmallIntegerField()
    player = models.ForeignKey(Player, models.PROTECT, related_name="entries")
    copy = models.PositiveSmallIntegerField(help_text="2 for `random#2`.")
    version = models.PositiveIntegerField(
        null=True, blank=True, help_text="Of the bot, pinned when the tournament starts."
    )
    missed_since = models.DateTimeField(
        null=True, blank=True, help_text="When a remote bot first let its time run out, if it has not called since."
    )

    class Meta:
        ordering = ("tournament_id", "number")
        indexes = (
            models.Index(fields=["player"], name="entrant_missed", condition=models.Q(missed_since__isnull=False)),
        )
        constraints = (models.UniqueConstraint(fields=["tournament", "number"], name="entrant_once"),)

    def __str__(self) -> str:
        return f"Entrant {self.number} of tournament {self.tournament_id}"


class Group(models.Model):
    """A league within a tournament: all of it, or one table of a knockout's stage."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="groups", db_index=False)
    stage = models.PositiveSmallIntegerField()
    number = models.PositiveSmallIntegerField()
    members = models.JSONField(help_text="Entrant numbers.")
    table_size = models.PositiveSmallIntegerField()
    first_game = models.PositiveIntegerField()
    totals = models.JSONField(default=dict)

    class Meta:
        ordering = ("tournament_id", "stage", "number")
        constraints = (models.UniqueConstraint(fields=["tournament", "stage", "number"], name="group_once"),)

    def __str__(self) -> str:
        return f"Table {self.number} of stage {self.stage}"
