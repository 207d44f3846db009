from collections.abc import Iterable, Mapping, Sequence
from typing import Any, cast

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from games.models import Entry, Player, Variant
from tournaments.scoring.evidence import Measure

MOST_KEPT_RUNS = 10_000


def lineup_of(entries: Iterable[Entry]) -> list[Any]:
    """Bots as JSON: a player's id, or for a named version [id, version]."""
    return [player.pk if version is None else [player.pk, version] for player, version in entries]


def ids_in(lineup: Iterable[Any]) -> list[int]:
    return [each if isinstance(each, int) else each[0] for each in lineup]


def entries_in(lineup: Sequence[Any], players: Mapping[int, Player] | None = None) -> list[Entry]:
    """`players` spares a query, for a caller that has them by id."""
    players = players or Player.objects.in_bulk(ids_in(lineup))
    return [Entry(players[each]) if isinstance(each, int) else Entry(players[each[0]], each[1]) for each in lineup]


class Setup(models.Model):
    """What a tournament and a schedule of tournaments have in common."""

    class Pairing(models.TextChoices):
        LEAGUE = "league"
        KNOCKOUT = "knockout"

    class RankBy(models.TextChoices):
        MEAN_NET = "mean_net"
        WIN_RATE = "win_rate"

    class Keep(models.TextChoices):
        GAMES = "games"
        TOTALS = "totals"

    name = models.CharField(max_length=200)
    variant = models.ForeignKey(Variant, models.PROTECT)
    pairing = models.CharField(max_length=10, choices=Pairing, default=Pairing.LEAGUE)
    table_size = models.PositiveSmallIntegerField(
        blank=True, help_text="By default the number of entrants where the game allows it, or else 6."
    )
    games = models.PositiveIntegerField(help_text="The number of tables in all, which is rounded up to whole blocks.")
    rank_by = models.CharField(max_length=10, choices=RankBy, default=RankBy.MEAN_NET)
    keep = models.CharField(
        max_length=10,
        choices=Keep,
        default=Keep.GAMES,
        help_text="With totals no game is stored, and any can be played again.",
    )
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
    lineup = models.JSONField(help_text="The entrants' player ids, in order. One in a named version is [id, version].")
    cron = models.CharField(
        max_length=200, help_text="Minute, hour, day of month, month and day of week, as in `30 2 * * *`."
    )
    timezone = models.CharField(max_length=64, default="UTC", help_text="An IANA name, such as Europe/Stockholm.")
    paused = models.BooleanField(default=False)
    keep_runs = models.PositiveIntegerField(
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(MOST_KEPT_RUNS)],
        help_text="How many of the latest runs keep their games. The others keep their standings. By default all.",
    )
    skip_while_running = models.BooleanField(
        default=False, help_text="Leave out a run that falls due while an earlier one has not ended."
    )
    next_run_at = models.DateTimeField(null=True, blank=True, db_index=True)

    @property
    def player_ids(self) -> list[int]:
        return ids_in(self.lineup)

    def entries(self, players: Mapping[int, Player] | None = None) -> list[Entry]:
        return entries_in(self.lineup, players)

    def set_entries(self, entries: Iterable[Entry]) -> None:
        self.lineup = lineup_of(entries)
