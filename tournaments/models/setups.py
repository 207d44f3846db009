from typing import cast

from django.conf import settings
from django.db import models

from games.models import Player, Variant
from tournaments.scoring.evidence import Measure


class Setup(models.Model):
    """What a tournament and a schedule of tournaments have in common."""

    class Pairing(models.TextChoices):
        LEAGUE = "league"
        KNOCKOUT = "knockout"

    class RankBy(models.TextChoices):
        MEAN_NET = "mean_net"
        WIN_RATE = "win_rate"

    name = models.CharField(max_length=200)
    variant = models.ForeignKey(Variant, models.PROTECT)
    pairing = models.CharField(max_length=10, choices=Pairing, default=Pairing.LEAGUE)
    table_size = models.PositiveSmallIntegerField(
        blank=True, help_text="By default the number of entrants where the game allows it, or else 6."
    )
    games = models.PositiveIntegerField(help_text="The number of tables in all, which is rounded up to whole blocks.")
    rank_by = models.CharField(max_length=10, choices=RankBy, default=RankBy.MEAN_NET)
    move_seconds = models.PositiveIntegerField(default=10, help_text="How long a remote bot has for a move.")
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    @property
    def measure(self) -> Measure:
        return cast("Measure", str(self.rank_by))


class Schedule(Setup):
    lineup = models.JSONField(help_text="The entrants' player ids, in order.")
    cron = models.CharField(
        max_length=200, help_text="Minute, hour, day of month, month and day of week, as in `30 2 * * *`."
    )
    timezone = models.CharField(max_length=64, default="UTC", help_text="An IANA name, such as Europe/Stockholm.")
    paused = models.BooleanField(default=False)
    next_run_at = models.DateTimeField(null=True, blank=True, db_index=True)

    def players(self) -> list[Player]:
        players = Player.objects.in_bulk(self.lineup)
        return [players[player_id] for player_id in self.lineup]
